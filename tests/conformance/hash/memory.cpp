// Where the buffers lie: kinds of memory, alignment, overlap, the ends of a buffer, and streams.
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <thread>

#include "conformance/hash/fixture.hpp"

namespace lux::test {
namespace {

constexpr LuxMemory kMemories[] = {LUX_MEMORY_HOST, LUX_MEMORY_PINNED, LUX_MEMORY_DEVICE};

TEST_P(Hashes, InputsAndDigestsInAnyMemory) {
  for (const Messages& messages : {Messages(mixed_lengths(300, 12)), Messages(mixed_lengths(40, 18))}) {
    for (const LuxMemory in : kMemories) {
      const LuxBuffer data = copy_to(in, messages.data_buffer()),
                      offsets = copy_to(in, messages.offsets_buffer());
      for (const LuxMemory out : kMemories) {
        const LuxBuffer digests = allocate(out, messages.count() * LUX_HASH_BYTES);
        for (const LuxHash hash : kHashes) {
          ASSERT_OK(lux_hash_batch(gpu, hash, data, offsets, messages.count(), digests, nullptr));
          EXPECT_TRUE(right(hash, messages, download(digests))) << "from memory " << in << " to " << out;
        }
      }
    }
  }
}

TEST_P(Hashes, AnyAlignmentWithGuardBytesKept) {
  constexpr size_t kCount = 19, kSize = kCount * LUX_HASH_BYTES;
  constexpr uint8_t kGuard = 0xA5;
  for (const Lengths& lengths : {Lengths(kCount, 64), Lengths(kCount, 1100), mixed_lengths(kCount, 11)}) {
    const Messages messages(lengths);
    for (size_t skew = 1; skew <= 16; ++skew) {
      Bytes skewed(skew, kGuard);
      skewed.insert(skewed.end(), messages.data.begin(), messages.data.end());
      std::vector<uint64_t> starts = messages.offsets;
      for (uint64_t& start : starts) start += skew;
      for (const LuxMemory memory : {LUX_MEMORY_HOST, LUX_MEMORY_DEVICE}) {
        const LuxBuffer data = upload(memory, skewed.data(), skewed.size());
        const LuxBuffer offsets = upload(memory, starts.data(), starts.size() * sizeof(uint64_t));
        for (const LuxHash hash : kHashes) {
          Bytes expected(kSize + 64, kGuard);
          const LuxBuffer out = upload(memory, expected.data(), expected.size());
          ASSERT_OK(lux_hash_batch(gpu, hash, data, offsets, kCount, lux_buffer_slice(out, skew, kSize + 32),
                                   nullptr));
          std::ranges::copy(messages.expected(hash), &expected[skew]);
          ASSERT_TRUE(download(out) == expected)
              << "hash " << hash << ", memory " << memory << ", skew " << skew;
        }
      }
    }
  }
}

TEST_P(Hashes, NothingIsReadOutsideTheData) {
  const size_t page = sysconf(_SC_PAGESIZE), room = 16 * page;
  auto* pages =
      static_cast<uint8_t*>(mmap(nullptr, room + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  ASSERT_EQ(mprotect(pages + page, room, PROT_READ | PROT_WRITE), 0);
  for (const size_t length : {1, 33, 64, 100, 136, 200, 1025}) {
    for (const size_t count : {1, 5, 32}) {
      const Messages messages(Lengths(count, length));
      Bytes digests(count * LUX_HASH_BYTES);
      for (uint8_t* data : {pages + page, pages + page + room - messages.data.size()}) {
        std::ranges::copy(messages.data, data);
        for (const LuxHash hash : kHashes) {
          ASSERT_OK(lux_hash_uniform(gpu, hash, lux_host_buffer(data, messages.data.size()), length, count,
                                     lux_host_buffer(digests.data(), digests.size()), nullptr));
          EXPECT_TRUE(right(hash, messages, digests));
        }
      }
    }
  }
  munmap(pages, room + 2 * page);
}

TEST_P(Hashes, DigestsMayReplaceTheData) {
  // The early messages are short, so their digests fall on later ones.
  constexpr size_t kCount = 20'000;
  Lengths uneven(kCount, 1);
  std::fill(uneven.begin() + kCount / 2, uneven.end(), 63);
  static const Messages batches[] = {Messages(Lengths(kCount, 32)), Messages(uneven)};
  for (const Messages& messages : batches) {
    for (const LuxMemory memory : kMemories) {
      const LuxBuffer offsets = copy_to(memory, messages.offsets_buffer());
      for (const LuxHash hash : kHashes) {
        const LuxBuffer both = copy_to(memory, messages.data_buffer());
        ASSERT_OK(lux_hash_batch(gpu, hash, both, offsets, kCount, both, nullptr));
        EXPECT_TRUE(right(hash, messages, download(both))) << "in memory " << memory;
      }
    }
  }
}

TEST_P(Hashes, CallsOnAStreamRunInOrder) {
  constexpr size_t kCount = 640, kLength = 3000, kJoined = 64;
  const Messages leaves(Lengths(kCount, kLength));
  const LuxBuffer data = copy_to(LUX_MEMORY_DEVICE, leaves.data_buffer());
  const LuxBuffer middle = allocate(LUX_MEMORY_DEVICE, kCount * LUX_HASH_BYTES);
  LuxStream* stream = lux_stream_create(gpu);
  for (const LuxHash hash : kHashes) {
    Messages parents;
    for (size_t at = 0; at < middle.size; at += kJoined)
      parents.add(std::span(leaves.expected(hash)).subspan(at, kJoined));
    Bytes digests(parents.count() * LUX_HASH_BYTES);
    ASSERT_OK(lux_hash_uniform(gpu, hash, data, kLength, kCount, middle, stream));
    ASSERT_OK(lux_hash_uniform(gpu, hash, middle, kJoined, parents.count(),
                               lux_host_buffer(digests.data(), digests.size()), stream));
    EXPECT_TRUE(right(hash, parents, digests));
  }
  lux_stream_destroy(stream);
}

TEST_P(Hashes, ManyThreadsShareAContext) {
  const Messages messages(mixed_lengths(3000, 13));
  std::vector<Bytes> results(6);
  std::vector<std::jthread> threads;
  const auto hash_of = [](size_t i) { return i % 2 == 0 ? LUX_HASH_KECCAK256 : LUX_HASH_BLAKE3; };
  threads.reserve(results.size());
  for (size_t i = 0; i < results.size(); ++i) {
    threads.emplace_back([&, i] { results[i] = hash_by_lengths(hash_of(i), messages); });
  }
  threads.clear();
  for (size_t i = 0; i < results.size(); ++i) EXPECT_TRUE(right(hash_of(i), messages, results[i]));
}

}  // namespace
}  // namespace lux::test
