// A plan's tables in a GPU's memory: the steps' factors, and then the twists.
#pragma once

#include "backends/fields.hpp"
#include "common/buffer.hpp"
#include "math/field/fixed_factor.hpp"

namespace lux {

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
#ifdef __CUDACC__
  using Piece = uint4;
#else
  struct alignas(16) Piece {
    uint32_t words[4];
  };
#endif
  static constexpr uint32_t kGroup = kTwistAlignment, kPieces = sizeof(Factor) / sizeof(Piece);

  Piece* data;

  static size_t bytes(size_t count) { return round_up(count, kGroup) * sizeof(Factor); }

  // The entry `groups` groups after `index`.
  LUX_INLINE Factor get(uint32_t index, uint32_t groups = 0) const {
    const Piece* first = first_piece(index) + groups * kGroup * kPieces;
    const auto pieces = math::make_array<kPieces>([&](uint32_t i) {
#ifdef __CUDA_ARCH__
      return __ldg(&first[i * kGroup]);
#else
      return first[i * kGroup];
#endif
    });
    return load_aligned<Factor>(&pieces);
  }

  LUX_INLINE void put(uint32_t index, const typename Factor::Field& factor) const {
    Piece pieces[kPieces];
    store_aligned(pieces, Factor::of(factor));
    math::unrolled<kPieces>([&](uint32_t i) { first_piece(index)[i * kGroup] = pieces[i]; });
  }

 private:
  LUX_INLINE Piece* first_piece(uint32_t index) const {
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

  LUX_INLINE StepFactor<F> get(uint32_t block, uint32_t quarter) const {
    return table.get(place(block), quarter);
  }

  // `index` is that of NttPasses::steps().
  LUX_INLINE void put(uint32_t index, const F& factor) const {
    table.put(place(index & low_mask(block_bits)) + (index >> block_bits) * Table::kGroup, factor);
  }

 private:
  static LUX_INLINE uint32_t place(uint32_t block) {
    return block / Table::kGroup * 4 * Table::kGroup + block % Table::kGroup;
  }
};

// Puts entry `i` of `powers`, if it has one, into either kind of table.
template <class F, class Table>
LUX_INLINE void fill_power(const PowerTable<F>& powers, const Table& table, uint32_t i) {
  if (i >= powers.size()) return;
  const auto [start, ratio] = powers.progression(i >> powers.row_bits);
  table.put(powers.first + i, start * math::power_var(ratio, powers.row(i & low_mask(powers.row_bits))));
}

template <class Prime>
struct NttTables {
  using F = math::MontgomeryField<Prime, uint32_t>;
  using Steps = StepTable<F>;
  using Twists = FactorTable<TwistFactor<F>>;

  NttTables(const LuxTransform& transform, uint32_t most_row_bits)
      : passes(shape_of(transform), std::max<size_t>(1, divide_up(transform.bits, most_row_bits))),
        data_(bytes_of(transform.tables)) {}

  size_t bytes() const { return step_bytes() + Twists::bytes(passes.twist_count()); }
  Steps steps() const {
    return {{reinterpret_cast<typename Steps::Table::Piece*>(data_)}, passes.step_bits()};
  }
  Twists twists() const { return {reinterpret_cast<typename Twists::Piece*>(data_ + step_bytes())}; }

  TurnFactor<F> turn(const LuxTransform& transform) const {
    return TurnFactor<F>::of(std::bit_cast<F>(passes.fourth_root(load<HostField<Prime>>(transform.root))));
  }

  // fill(powers, table) for each PowerTable.
  template <class Fill>
  void for_each_part(const LuxTransform& transform, const Fill& fill) const {
    const F root = load<F>(transform.root), shift = load<F>(transform.shift);
    fill(passes.steps(root), steps());
    for (const PowerTable<F>& twist : passes.twists(root, shift)) fill(twist, twists());
  }

  const NttPasses passes;

 private:
  size_t step_bytes() const { return Steps::bytes(passes.step_bits()); }

  uint8_t* data_;
};

}  // namespace lux
