// Samples the keys' matrices, with a thread for each entry.
#pragma once

#include "backends/lattice_steps.hpp"
#include "backends/webgpu/lattice/machine.hpp"
#include "backends/webgpu/runtime/rounds.hpp"
#include "math/lattice/thread_hasher.hpp"

namespace lux::webgpu::lattice {

using Hasher = ThreadHasher<uint64_t>;

// A sink for one entry. Registers cannot be indexed, so the thread gathers coefficients in its own row of
// workgroup memory, and writes them out 16 bytes at a time.
template <class Ring>
class EntrySampler {
 public:
  using Scalar = typename Ring::Scalar;

  explicit EntrySampler(Scalar* entry) : entry_(entry) {}

  bool operator()(const uint64_t* block) {
    uint32_t* row = workgroup<std::array<Row, kWarp>>()[Warp::thread()].data();
    held_ += keep_candidates<Ring>(block, row + held_);
    const uint32_t* next = row;
    LUX_NO_UNROLL
    for (; held_ >= kQuad && written_ < kDegree; held_ -= kQuad, written_ += kQuad, next += kQuad) {
      store_aligned(entry_ + written_, math::make_array<4>([&](size_t i) {
                      return kQuad == 4 ? next[i] : next[2 * i] | next[2 * i + 1] << 16;
                    }));
    }
    if (written_ == kDegree) return true;
    for (uint32_t i = 0; i < held_; ++i) row[i] = next[i];
    return false;
  }

 private:
  static constexpr uint32_t kQuad = 16 / sizeof(Scalar);
  using Row = std::array<uint32_t, kCandidates<Ring> + kQuad - 1>;  // an odd number of banks

  Scalar* entry_;
  uint32_t held_ = 0, written_ = 0;
};

// sample_matrix() is the scheme's, and takes a Key.
template <class Ring, class Set, class Key>
struct SampleEntry {
  static constexpr uint32_t kThreads = kWarp;

  DeviceItems keys;
  typename Ring::Scalar* matrices;
  Set set;

  void operator()(uint32_t index) const {
    Hasher hasher;
    const uint8_t* bytes = keys.at(index / set.entries());
    const EntrySampler<Ring> sink(matrices + index * kDegree);
    if constexpr (std::is_pointer_v<Key>) {
      sample_matrix(hasher, set, bytes, index % set.entries(), sink);
    } else {
      sample_matrix(hasher, set, Key(set, bytes), index % set.entries(), sink);
    }
  }
};

template <class Ring, class Key, class Set>
Scratch<typename Ring::Scalar> sample_matrices(Device& device, const Set& set, const DeviceItems& keys,
                                               size_t count) {
  Scratch<typename Ring::Scalar> matrices(device, count * set.entries() * kDegree);
  for_each(device, count * set.entries(), SampleEntry<Ring, Set, Key>{keys, matrices.data(), set},
           5 * kBlockCost);
  return matrices;
}

// A chunk's scratch memory, most of which holds a matrix for each key, is bounded.
template <class Ring, class Set>
ItemPlan plan_for(const Device& device, const Set& set, const LuxItems& keys, size_t work_bytes) {
  constexpr size_t kMostScratch = size_t{512} << 20;
  const size_t each =
      work_bytes + (is_shared(keys) ? 0 : set.entries() * kDegree * sizeof(typename Ring::Scalar));
  return {std::min(kMostScratch / each, device.most_items(each))};
}

}  // namespace lux::webgpu::lattice
