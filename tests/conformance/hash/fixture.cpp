#include "conformance/hash/fixture.hpp"

#include <algorithm>
#include <numeric>

#include "conformance/hash/reference.hpp"

namespace lux::test {

LUX_ON_EVERY_TARGET(Hashes);

Messages::Messages(const Lengths& sizes) : lengths(sizes) {
  std::partial_sum(sizes.begin(), sizes.end(), std::back_inserter(offsets));
  Random random(offsets.back());
  data = random_bytes(random, offsets.back());
}

void Messages::add(std::span<const uint8_t> message) {
  data.insert(data.end(), message.begin(), message.end());
  lengths.push_back(message.size());
  offsets.push_back(data.size());
}

const Bytes& Messages::expected(LuxHash hash) const {
  Bytes& digests = expected_[hash];
  for (size_t i = digests.size() / LUX_HASH_BYTES; i < count(); ++i) {
    const Bytes digest = reference_hash(hash, std::span(data).subspan(offsets[i], lengths[i]));
    digests.insert(digests.end(), digest.begin(), digest.end());
  }
  return digests;
}

Lengths mixed_lengths(size_t count, unsigned bits) {
  Random random(count);
  Lengths lengths(count);
  for (size_t& length : lengths) {
    const size_t bound = size_t{2} << (random() % bits);
    length = random() % bound;
  }
  return lengths;
}

testing::AssertionResult Hashes::right(LuxHash hash, const Messages& messages, const Bytes& digests) {
  const Bytes& expected = messages.expected(hash);
  if (digests == expected) return testing::AssertionSuccess();
  const size_t i = (std::ranges::mismatch(expected, digests).in1 - expected.begin()) / LUX_HASH_BYTES;
  return testing::AssertionFailure() << "hash " << hash << " is wrong for message " << i << " of "
                                     << messages.count() << ", which has " << messages.lengths.at(i)
                                     << " bytes";
}

Bytes Hashes::hash_in(LuxMemory memory, LuxHash hash, const Messages& messages) {
  Bytes digests(messages.count() * LUX_HASH_BYTES);
  const auto place = [&](const LuxBuffer& host) {
    return memory == LUX_MEMORY_HOST ? host : copy_to(memory, host);
  };
  const LuxBuffer out = place(lux_host_buffer(digests.data(), digests.size()));
  EXPECT_EQ(lux_hash_batch(gpu, hash, place(messages.data_buffer()), place(messages.offsets_buffer()),
                           messages.count(), out, nullptr),
            LUX_OK)
      << message();
  EXPECT_EQ(lux_gpu_last_backend(gpu), backend());
  return download(out);
}

Bytes Hashes::hash_by_lengths(LuxHash hash, const Messages& messages) {
  Bytes digests(messages.count() * LUX_HASH_BYTES);
  const auto call = hash == LUX_HASH_BLAKE3 ? lux_blake3_hash : lux_gpu_keccak256_batch;
  EXPECT_EQ(call(gpu, messages.data.data(), digests.data(), messages.lengths.data(), messages.count()),
            LUX_OK)
      << message();
  return digests;
}

void Hashes::expect_right_everywhere(const Messages& messages) {
  for (const LuxHash hash : kHashes) {
    EXPECT_TRUE(right(hash, messages, hash_in(LUX_MEMORY_HOST, hash, messages))) << "in host memory";
    EXPECT_TRUE(right(hash, messages, hash_in(LUX_MEMORY_DEVICE, hash, messages))) << "in device memory";
  }
}

}  // namespace lux::test
