// A plan's tables in device memory: the steps' factors, and then the twists.
#pragma once

#include "backends/cuda/polynomial/ntt_tile.cuh"
#include "math/field/fixed_factor.hpp"

namespace lux::cuda {

// More parts save multiply-adds and cost loads. The steps' factors stay in L1, the twists in L2, and the
// fourth root among the kernel's arguments.
template <class F>
using StepFactor = math::FixedFactor<F, 4>;
template <class F>
using TwistFactor = math::FixedFactor<F, 2>;
template <class F>
using TurnFactor = math::FixedFactor<F, 8>;

// Groups of entries, with their 16-byte pieces interleaved, so that a warp reads whole lines.
template <class Factor>
struct FactorTable {
  static constexpr uint32_t kGroup = kTwistAlignment, kPieces = sizeof(Factor) / sizeof(uint4);

  uint4* data;

  static size_t bytes(size_t count) { return round_up(count, kGroup) * sizeof(Factor); }

  // The entry `groups` groups after `index`.
  __device__ __forceinline__ Factor get(uint32_t index, uint32_t groups = 0) const {
    const uint4* first = first_piece(index) + groups * kGroup * kPieces;
    const auto pieces = math::make_array<kPieces>([&](uint32_t i) { return __ldg(&first[i * kGroup]); });
    return load_aligned<Factor>(&pieces);
  }

  __device__ __forceinline__ void put(uint32_t index, const typename Factor::Field& factor) const {
    uint4 pieces[kPieces];
    store_aligned(pieces, Factor::of(factor));
    math::unrolled<kPieces>([&](uint32_t i) { first_piece(index)[i * kGroup] = pieces[i]; });
  }

 private:
  __device__ __forceinline__ uint4* first_piece(uint32_t index) const {
    return data + (index / kGroup * (kGroup * kPieces) + index % kGroup);
  }
};

// The factors of a block's four quarters lie a group apart.
template <class F>
struct StepTable {
  using Table = FactorTable<StepFactor<F>>;

  Table table;
  uint32_t block_bits;

  static size_t bytes(uint32_t block_bits) { return 4 * Table::bytes(size_t{1} << block_bits); }

  __device__ __forceinline__ StepFactor<F> get(uint32_t block, uint32_t quarter) const {
    return table.get(place(block), quarter);
  }

  // `index` is that of NttPasses::steps().
  __device__ __forceinline__ void put(uint32_t index, const F& factor) const {
    table.put(place(index & low_mask(block_bits)) + (index >> block_bits) * Table::kGroup, factor);
  }

 private:
  static __device__ __forceinline__ uint32_t place(uint32_t block) {
    return block / Table::kGroup * 4 * Table::kGroup + block % Table::kGroup;
  }
};

template <class Prime>
struct NttTables {
  using F = math::MontgomeryField<Prime, uint32_t>;
  using Steps = StepTable<F>;
  using Twists = FactorTable<TwistFactor<F>>;

  explicit NttTables(const LuxTransform& transform)
      : passes(shape_of(transform), std::max<size_t>(1, divide_up(transform.bits, kMostTileBits))),
        data_(static_cast<uint4*>(transform.tables.data)) {}

  size_t bytes() const { return step_bytes() + Twists::bytes(passes.twist_count()); }
  Steps steps() const { return {{data_}, passes.step_bits()}; }
  Twists twists() const { return {data_ + step_bytes() / sizeof(uint4)}; }

  const NttPasses passes;

 private:
  size_t step_bytes() const { return Steps::bytes(passes.step_bits()); }

  uint4* data_;
};

}  // namespace lux::cuda
