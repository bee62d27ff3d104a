// Shares a batch among threads, and the hash family's table.
#include <vector>

#include "backends/cpu/hash/forest.hpp"
#include "backends/entry.hpp"
#include "common/buffer.hpp"
#include "common/message_layout.hpp"

namespace lux::cpu::LUX_LEVEL {
namespace {

using math::kDigestBytes;

// The least work that is worth a thread, and what a call pays for waking the threads.
constexpr double kTaskNanoseconds = 25e3, kWakeNanoseconds = 35e3;
constexpr size_t kFewestTasks = 4;
// What one more thread adds, in cores, and the rate at which all of them can read memory.
constexpr double kThreadYield = 0.6, kMemoryBytesPerNanosecond = 40;
// For setting a lane up and storing its digest.
constexpr double kMessageNanoseconds = 7;

const Engine& engine_of(LuxHash hash) {
  if (hash == LUX_HASH_KECCAK256) return keccak256_engine();
  return hash == LUX_HASH_BLAKE3 ? blake3_engine() : sha256_engine();
}

// On one core with all lanes busy.
double nanoseconds(const Engine& engine, size_t count, uint64_t bytes) {
  const Kernel& kernel = engine.widest();
  const uint64_t padded =
      std::max<uint64_t>(bytes + count * engine.block_bytes / 2, count * engine.block_bytes);
  return static_cast<double>(count) * kMessageNanoseconds +
         static_cast<double>(padded) * kernel.nanoseconds /
             static_cast<double>(kernel.width * engine.block_bytes);
}

struct Batch {
  const Engine& engine;
  const uint8_t *data, *limit;
  MessageLayout layout;
  uint8_t* digests;

  Job job(size_t i) const {
    return {data + layout.start(i), digests + i * kDigestBytes, math::message(layout.length(i))};
  }
};

// Runs body(begin, end) over ranges of messages of about equal work.
template <class Body>
void share(const Batch& batch, const Body& body) {
  constexpr size_t kTasksPerThread = 8;
  const MessageLayout& layout = batch.layout;
  const size_t width = batch.engine.widest().width, overhead = batch.engine.block_bytes;
  const double lanes_in_use = static_cast<double>(std::min(layout.count, width)) / static_cast<double>(width);
  const auto worthwhile =
      static_cast<size_t>(nanoseconds(batch.engine, layout.count, layout.weight(layout.count, 0)) /
                          (lanes_in_use * kTaskNanoseconds));
  const size_t threads = worthwhile >= kFewestTasks ? thread_count() : 1;
  if (threads == 1) return body(0, layout.count);
  // A few long messages are better spread over threads than over lanes.
  const size_t groups = layout.count / width, multiple = groups >= threads ? width : 1;
  const size_t tasks =
      std::min({worthwhile, layout.count, std::clamp(groups, threads, threads * kTasksPerThread)});
  const uint64_t step = divide_up(layout.weight(layout.count, overhead), tasks);
  const auto boundary = [&](size_t task) {
    return std::min(round_up(layout.reaching(task * step, overhead), multiple), layout.count);
  };
  parallel_for(tasks, [&](size_t task) { body(boundary(task), boundary(task + 1)); });
}

// Each message is one job.
void hash_whole(const Batch& batch) {
  if (batch.layout.count == 1) {
    const Job job = batch.job(0);
    return batch.engine.single().run(&job, batch.limit);
  }
  share(batch, [&](size_t begin, size_t end) {
    std::array<Job, kMaxJobs> jobs;
    for (; begin < end; begin += jobs.size()) {
      const size_t count = std::min(jobs.size(), end - begin);
      for (size_t i = 0; i < count; ++i) jobs[i] = batch.job(begin + i);
      run_jobs(batch.engine, {jobs.data(), count}, batch.limit);
    }
  });
}

// The BLAKE3 messages that are too long for a Forest, whose subtrees any thread may take.
void hash_long_trees(const Batch& batch) {
  constexpr size_t kTreeBytes = Forest::kTreeBytes;
  struct Long {
    Job message;
    size_t first, subtrees;
  };
  std::vector<Long> longs;
  size_t total = 0;
  for (size_t i = 0; i < batch.layout.count; ++i) {
    const size_t subtrees = divide_up(batch.layout.length(i), kTreeBytes);
    if (subtrees > 1) longs.push_back({batch.job(i), std::exchange(total, total + subtrees), subtrees});
  }
  std::vector<uint8_t> values(total * kDigestBytes);
  parallel_ranges(total, 4, [&](size_t begin, size_t end) {
    Forest forest(batch.limit);
    auto owner = std::ranges::upper_bound(longs, begin, {}, &Long::first) - 1;
    for (size_t subtree = begin; subtree < end; ++subtree) {
      if (subtree == owner->first + owner->subtrees) ++owner;
      const uint64_t offset = (subtree - owner->first) * kTreeBytes;
      const uint64_t length = std::min<uint64_t>(kTreeBytes, owner->message.piece.length - offset);
      forest.add({owner->message.data + offset, &values[subtree * kDigestBytes],
                  math::blake3::subtree(offset, length)});
    }
    forest.finish();
  });
  parallel_ranges(longs.size(), 256, [&](size_t begin, size_t end) {
    for (const auto& [message, first, subtrees] : std::span(longs).subspan(begin, end - begin)) {
      Forest::join(&values[first * kDigestBytes], subtrees, message.digest);
    }
  });
}

void hash_trees(const Batch& batch) {
  if (batch.layout.longest > Forest::kTreeBytes) {
    hash_long_trees(batch);
    if (batch.layout.offsets == nullptr) return;
  }
  share(batch, [&](size_t begin, size_t end) {
    Forest forest(batch.limit);
    for (size_t i = begin; i < end; ++i) {
      if (batch.layout.length(i) <= Forest::kTreeBytes) forest.add(batch.job(i));
    }
    forest.finish();
  });
}

void hash_batch(LuxQueue*, LuxHash hash, const LuxMessages* messages, LuxBuffer digests) {
  const uint8_t* data = bytes_of(messages->data);
  Batch batch{engine_of(hash), data, data + messages->data.size, MessageLayout::of(*messages),
              bytes_of(digests)};
  if (on_device(messages->offsets)) {
    const OffsetSurvey survey = OffsetSurvey::of(batch.layout.offsets, messages->count);
    survey.require_valid(messages->data.size);
    batch.layout.longest = survey.longest;
  }
  const bool trees = hash == LUX_HASH_BLAKE3 && batch.layout.longest > math::blake3::kChunkBytes;
  trees ? hash_trees(batch) : hash_whole(batch);
}

double hash_seconds(LuxQueue*, LuxHash hash, size_t count, uint64_t bytes, uint64_t longest) {
  const Engine& engine = engine_of(hash);
  const double one_core = nanoseconds(engine, count, bytes);
  const double cores = 1 + kThreadYield * static_cast<double>(thread_count() - 1);
  const double shared = std::max(one_core / cores, static_cast<double>(bytes) / kMemoryBytesPerNanosecond);
  const bool stays_alone = cores == 1 || one_core < kFewestTasks * kTaskNanoseconds;
  const uint64_t serial =
      hash == LUX_HASH_BLAKE3 ? std::min<uint64_t>(longest, math::blake3::kChunkBytes) : longest;
  const uint64_t serial_blocks = serial / engine.block_bytes + 1;
  return 1e-9 * std::max(stays_alone ? one_core : kWakeNanoseconds + shared,
                         static_cast<double>(serial_blocks) * engine.single().nanoseconds);
}

}  // namespace

extern constinit const LuxHashOps hash_ops{sizeof(LuxHashOps), entry<hash_batch>, hash_seconds};

}  // namespace lux::cpu::LUX_LEVEL
