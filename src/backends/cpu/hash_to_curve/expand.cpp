// expand_message_xmd. The input of each hash is laid out whole, for the hash family's kernels.
#include "backends/cpu/hash/engine.hpp"
#include "backends/cpu/hash_to_curve/steps.hpp"
#include "backends/cpu/runtime/memory.hpp"
#include "backends/xmd_suffix.hpp"
#include "common/buffer.hpp"
#include "common/host.hpp"
#include "common/message_layout.hpp"

namespace lux::cpu::LUX_LEVEL {
namespace {

using math::kDigestBytes;

constexpr size_t kZeroBytes = 64;  // before the message
constexpr size_t kMostAtOnce = 64, kMostCopiedBytes = size_t{4} << 20;

// Messages [first, first + count), with up to kMostAtOnce of them.
void expand_some(const LuxExpandTask& task, const MessageLayout& layout, size_t first, size_t count) {
  const XmdSuffix suffix(task);
  const size_t message_bytes = layout.start(first + count) - layout.start(first);
  // Kernels read fastest with a block to spare.
  const Scratch<uint8_t> room(message_bytes + count * (kZeroBytes + suffix.size) + kZeroBytes);
  std::array<std::array<uint8_t, kDigestBytes>, kMostAtOnce> seeds;
  std::array<Job, kMostAtOnce> jobs;
  const auto run = [&] { run_jobs(sha256_engine(), {jobs.data(), count}, room.data() + room.size()); };

  uint8_t* next = room.data();
  for (size_t i = 0; i < count; ++i) {
    const size_t length = layout.length(first + i);
    jobs[i] = {next, seeds[i].data(), math::message(kZeroBytes + length + suffix.size)};
    next = std::fill_n(next, kZeroBytes, 0);
    next = std::copy_n(bytes_of(task.data) + layout.start(first + i), length, next);
    next = std::copy_n(suffix.bytes.data(), suffix.size, next);
  }
  run();

  const size_t tail = suffix.size - XmdSuffix::kCounterAt, size = kDigestBytes + tail;
  const size_t out_bytes = size_t{task.integers} * LUX_MAP_INTEGER_BYTES;
  for (size_t round = 0; round < out_bytes / kDigestBytes; ++round) {
    for (size_t i = 0; i < count; ++i) {
      uint8_t* input = &room[i * size];
      std::array<uint8_t, kDigestBytes> mixed = seeds[i];
      if (round == 0) {
        std::copy_n(&suffix.bytes[XmdSuffix::kCounterAt], tail, input + kDigestBytes);
      } else {
        const uint8_t* last = jobs[i].digest;
        for (size_t j = 0; j < kDigestBytes; ++j) mixed[j] ^= last[j];
      }
      std::ranges::copy(mixed, input);
      input[kDigestBytes] = round + 1;
      jobs[i] = {input, bytes_of(task.out) + (first + i) * out_bytes + round * kDigestBytes,
                 math::message(size)};
    }
    run();
  }
}

}  // namespace

void expand_messages(LuxQueue*, const LuxExpandTask* task) {
  const MessageLayout layout{task->offsets, task->each, task->count};
  // Ranges of like weight, so that long messages spread over the threads.
  constexpr size_t kOverhead = 1024;
  parallel_ranges(layout.weight(task->count, kOverhead), kMostAtOnce * kOverhead,
                  [&](size_t from, size_t to) {
                    const size_t end = layout.reaching(to, kOverhead);
                    for (size_t first = layout.reaching(from, kOverhead); first < end;) {
                      const size_t fitting = layout.reaching(layout.weight(first, 1) + kMostCopiedBytes, 1);
                      const size_t last = std::min({end, first + kMostAtOnce, fitting});
                      expand_some(*task, layout, first, last - first);
                      first = last;
                    }
                  });
}

}  // namespace lux::cpu::LUX_LEVEL
