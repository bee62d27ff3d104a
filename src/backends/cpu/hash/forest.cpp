#include "backends/cpu/hash/forest.hpp"

#include "common/host.hpp"

namespace lux::cpu::LUX_LEVEL {

using math::kDigestBytes;
using math::blake3::kChunkBytes;

void Forest::add(const Job& tree) {
  const math::Piece& piece = tree.piece;
  const size_t chunks = std::max<size_t>(divide_up(piece.length, kChunkBytes), 1);
  if (job_count_ + chunks > kMaxJobs) finish();
  if (chunks == 1) {
    jobs_[job_count_++] = tree;
    return;
  }
  uint8_t* values = &values_[job_count_ * kDigestBytes];
  trees_[tree_count_++] = {values, chunks, tree.digest, piece.root};
  for (size_t i = 0; i < chunks; ++i) {
    const uint64_t length = std::min<uint64_t>(kChunkBytes, piece.length - i * kChunkBytes);
    jobs_[job_count_++] = {tree.data + i * kChunkBytes, values + i * kDigestBytes,
                           math::blake3::subtree((piece.chunk + i) * kChunkBytes, length)};
  }
}

void Forest::finish() {
  run_jobs(blake3_engine(), {jobs_.data(), job_count_}, limit_);
  reduce({trees_.data(), tree_count_}, jobs_, values_.data() + values_.size());
  job_count_ = tree_count_ = 0;
}

void Forest::join(uint8_t* values, size_t count, uint8_t* digest) {
  Tree tree{values, count, digest, true};
  std::array<Job, kMaxJobs> jobs;
  reduce({&tree, 1}, jobs, values + count * kDigestBytes);
}

// In place: parent i replaces value i, which an earlier parent or itself has read.
void Forest::reduce(std::span<Tree> trees, std::span<Job, kMaxJobs> jobs, const uint8_t* limit) {
  while (!trees.empty()) {
    size_t queued = 0, unfinished = 0;
    const auto run_queued = [&] { run_jobs(blake3_engine(), jobs.first(std::exchange(queued, 0)), limit); };
    for (const Tree& tree : trees) {
      const bool top = tree.count == 2;
      for (size_t i = 0; i < tree.count / 2; ++i) {
        if (queued == jobs.size()) run_queued();
        jobs[queued++] = {tree.values + 2 * i * kDigestBytes,
                          top ? tree.digest : tree.values + i * kDigestBytes,
                          math::blake3::parent(top && tree.root)};
      }
    }
    run_queued();
    for (Tree tree : trees) {
      if (tree.count % 2 != 0) {
        std::memcpy(tree.values + tree.count / 2 * kDigestBytes,
                    tree.values + (tree.count - 1) * kDigestBytes, kDigestBytes);
      }
      tree.count = divide_up(tree.count, 2);
      if (tree.count > 1) trees[unfinished++] = tree;
    }
    trees = trees.first(unfinished);
  }
}

}  // namespace lux::cpu::LUX_LEVEL
