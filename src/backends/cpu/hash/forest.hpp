// Hashes many small BLAKE3 trees at once, so that their chunks, and then their parents, fill the lanes.
#pragma once

#include "backends/cpu/hash/engine.hpp"
#include "math/hash/blake3.hpp"

namespace lux::cpu::LUX_LEVEL {

class Forest {
 public:
  // The most that add() takes: a power of two of chunks.
  static constexpr size_t kTreeBytes = 64 * math::blake3::kChunkBytes;

  // The buffer of the jobs' data ends at `limit`.
  explicit Forest(const uint8_t* limit) : limit_(limit) {}

  // A message, or a subtree that starts at chunk `tree.piece.chunk`. Its digest is written by finish() at the
  // latest.
  void add(const Job& tree);
  void finish();

  // Joins the `count` values of a message's subtrees, at least two, and overwrites them.
  static void join(uint8_t* values, size_t count, uint8_t* digest);

 private:
  struct Tree {
    uint8_t* values;
    size_t count;
    uint8_t* digest;
    bool root;
  };

  static void reduce(std::span<Tree> trees, std::span<Job, kMaxJobs> jobs, const uint8_t* limit);

  const uint8_t* limit_;
  size_t job_count_ = 0, tree_count_ = 0;
  std::array<Job, kMaxJobs> jobs_;
  std::array<Tree, kMaxJobs / 2> trees_;
  std::array<uint8_t, kMaxJobs * math::kDigestBytes> values_;  // one for each job
};

}  // namespace lux::cpu::LUX_LEVEL
