// The entries of LuxRingOps, and the layout of a transform's tables.
#pragma once

#include <lux/gpu/plugin/ring.h>

#include "common/buffer.hpp"
#include "common/host.hpp"
#include "math/ring/prime.hpp"

namespace lux::cpu::LUX_LEVEL {

using math::ring::Prime;

// The primes' constants, then for each prime the values of its nodes' factors, and their companions.
class RingTables {
 public:
  explicit RingTables(const LuxRingTransform& transform)
      : base_(bytes_of(transform.tables)),
        count_(transform.prime_count),
        nodes_(std::max<size_t>((size_t{1} << transform.bits) / (transform.negacyclic ? 1 : 2), 1)) {}

  size_t nodes() const { return nodes_; }
  size_t size() const { return offset(2 * count_); }
  Prime* primes() const { return reinterpret_cast<Prime*>(base_); }
  uint64_t* values(size_t prime) const { return reinterpret_cast<uint64_t*>(base_ + offset(2 * prime)); }
  uint64_t* companions(size_t prime) const {
    return reinterpret_cast<uint64_t*>(base_ + offset(2 * prime + 1));
  }

 private:
  size_t offset(size_t array) const { return round_up(count_ * sizeof(Prime), 64) + 8 * array * nodes_; }

  uint8_t* base_;
  size_t count_, nodes_;
};

inline uint64_t* words_of(const LuxBuffer& buffer) { return static_cast<uint64_t*>(buffer.data); }

void plan_ring(LuxQueue*, LuxRingTransform* transform);
void fill_ring(LuxQueue*, const LuxRingTransform* transform);
void transform_ring(LuxQueue*, const LuxRingTransform* transform, bool natural, LuxBuffer input,
                    LuxBuffer output);
void transform_each(LuxQueue*, const LuxRingTransform* transform, uint64_t* const* elements, size_t count);
void multiply_values(LuxQueue*, const LuxRingTransform* transform, const LuxRingSum* sum);
void split_words(LuxQueue*, const LuxRingTransform* transform, uint64_t modulus, LuxBuffer words,
                 LuxBuffer elements);
void join_words(LuxQueue*, const LuxRingTransform* transform, uint64_t modulus, bool accumulate,
                LuxBuffer elements, LuxBuffer words);

}  // namespace lux::cpu::LUX_LEVEL
