// How a transform is cut into passes over memory, for any element and backend.
//
// Write the input's index in digits, highest first, and the output's in digits of the same sizes, lowest
// first. A pass turns one digit of the first into one of the second: that digit is the row, and all the
// others and the place in the batch make the column. Each column is multiplied by its twists, and transformed
// in fast memory, from natural order to bit-reversed. A new digit takes the place of the old, which reverses
// the order of the whole. Where the caller wants one order on both sides, the first pass also moves the
// columns.
#pragma once

#include <algorithm>
#include <vector>

#include "common/host.hpp"
#include "math/polynomial/roots.hpp"

namespace lux {

// The low `bits` bits of `value`, reversed.
LUX_INLINE uint32_t reverse_bits(uint32_t value, uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __funnelshift_rc(__brev(value), 0, 32 - bits);
#else
  value = __builtin_bswap32(value);
  value = (value & 0x0F0F0F0F) << 4 | (value >> 4 & 0x0F0F0F0F);
  value = (value & 0x33333333) << 2 | (value >> 2 & 0x33333333);
  value = (value & 0x55555555) << 1 | (value >> 1 & 0x55555555);
  return static_cast<uint32_t>(uint64_t{value} << bits >> 32);
#endif
}

LUX_INLINE uint32_t low_mask(uint32_t bits) { return (uint32_t{1} << bits) - 1; }

// `value` with `bits` zeros put in at bit `place`.
LUX_INLINE uint32_t spread(uint32_t value, uint32_t place, uint32_t bits) {
  return (value & low_mask(place)) | (value & ~low_mask(place)) << bits;
}

// Where a pass reads or writes. An element's index is its row's offset plus its column's, and fits 32 bits.
struct NttSide {
  uint32_t row_bits, row_place;
  bool reverses_rows;
  uint32_t reversed_column_bits;

  LUX_INLINE uint32_t row_offset(uint32_t row) const {
    return (reverses_rows ? reverse_bits(row, row_bits) : row) << row_place;
  }

  LUX_INLINE uint32_t column_offset(uint32_t column) const {
    const uint32_t moved =
        (column & ~low_mask(reversed_column_bits)) | reverse_bits(column, reversed_column_bits);
    return spread(moved, row_place, row_bits);
  }
};

// A table with a factor for each row, and for each value of some bits of the column.
struct NttTwist {
  uint32_t first;  // its place among the plan's twists, a multiple of kTwistAlignment
  uint32_t column_place, column_bits;

  LUX_INLINE uint32_t first_of(uint32_t column, uint32_t row_bits) const {
    return first + ((column >> column_place & low_mask(column_bits)) << row_bits);
  }
};
inline constexpr uint32_t kTwistAlignment = 32;

struct NttTwists {
  uint32_t count;
  NttTwist tables[2];
};

struct NttPass {
  uint32_t row_bits;
  NttSide from, to;
  NttTwists before, after;
};

// A table whose entry c 2^row_bits + r is scale column_base^c (row_base cross^c)^r, once r and c are reversed
// as it says.
template <class F>
struct PowerTable {
  uint32_t first, row_bits, column_bits;
  bool reverses_rows, reverses_columns;
  F scale, column_base, row_base, cross;

  LUX_INLINE uint32_t size() const { return uint32_t{1} << (row_bits + column_bits); }

  // The entry for r = 0, and the ratio between the rows' entries.
  LUX_FORMULA std::array<F, 2> progression(uint32_t column) const {
    const uint32_t c = reverses_columns ? reverse_bits(column, column_bits) : column;
    return {scale * math::power_var(column_base, c), row_base * math::power_var(cross, c)};
  }

  LUX_INLINE uint32_t row(uint32_t r) const { return reverses_rows ? reverse_bits(r, row_bits) : r; }
};

struct NttShape {
  uint32_t bits;
  bool inverse, coset, reversed_input, reversed_output;
};

// It takes no field arithmetic, so each call can make its own.
class NttPasses {
 public:
  // The bits are shared evenly among `count` passes.
  NttPasses(const NttShape& shape, uint32_t count) : shape_(shape) {
    for (uint32_t done = 0; count > 0; --count) {
      const auto row_bits = static_cast<uint32_t>(divide_up(shape.bits - done, count));
      add_pass(done, row_bits, done + row_bits > kWholeTwistBits ? done / 2 : 0);
      done += row_bits;
    }
  }

  const std::vector<NttPass>& list() const { return passes_; }
  // If so, the first pass cannot run in place.
  bool moves_columns() const { return passes_.size() > 1 && shape_.reversed_input == shape_.reversed_output; }
  uint32_t twist_count() const { return twist_count_; }

  // A column is transformed in steps of radix 4, after one of radix 2 if its bits are odd. In each step,
  // quarter q of block b is multiplied by entry q 2^step_bits() + b of steps().
  uint32_t step_bits() const { return std::max(passes_[0].row_bits, 2U) - 2; }

  // These take the forward transform's root and shift.
  template <class F>
  PowerTable<F> steps(const F& root) const {
    const F one = F::template constant<math::kOne>();
    const F cross = math::squared(directed(root), shape_.bits - passes_[0].row_bits);
    return {0, step_bits(), 2, true, false, one, one, one, cross};
  }

  // The factor that a step of radix 4 has besides.
  template <class F>
  F fourth_root(const F& root) const {
    const F forward = math::squared(root, std::max(shape_.bits, 2U) - 2);
    return shape_.inverse ? -forward : forward;
  }

  template <class F>
  std::vector<PowerTable<F>> twists(const F& root, const F& shift) const {
    using math::squared;
    const F one = F::template constant<math::kOne>(), w = directed(root), g = directed(shift);
    const F inverse_size = math::power_var(half(one), shape_.bits);
    std::vector<PowerTable<F>> tables;
    for (const Recipe& recipe : recipes_) {
      PowerTable<F> table{recipe.twist.first,
                          recipe.row_bits,
                          recipe.twist.column_bits,
                          recipe.after,
                          shape_.reversed_output,
                          one,
                          one,
                          one,
                          squared(w, recipe.rest + recipe.weight)};
      if (!shape_.inverse && recipe.weight == 0) table.row_base = squared(g, recipe.rest);
      if (shape_.inverse && recipe.rest == 0) {
        (recipe.after ? table.row_base : table.column_base) = squared(g, recipe.weight);
        if (&recipe == &recipes_.back()) table.scale = inverse_size;
      }
      tables.push_back(table);
    }
    return tables;
  }

 private:
  // A twist with more entries would leave the cache, and is kept as two factors.
  static constexpr uint32_t kWholeTwistBits = 18;

  // The row is the input's digit of weight 2^rest. The table's column is the output's digits from 2^weight
  // up; after the transform, its row is.
  struct Recipe {
    NttTwist twist;
    uint32_t row_bits, rest, weight;
    bool after;
  };

  template <class F>
  F directed(const F& value) const {
    return shape_.inverse ? inverse_var(value) : value;
  }

  // The output's low `done` bits are known. The top `high_bits` of those get a twist of their own.
  void add_pass(uint32_t done, uint32_t row_bits, uint32_t high_bits) {
    const uint32_t rest = shape_.bits - done - row_bits;
    const bool natural = !shape_.reversed_output;
    const NttSide side{row_bits, natural ? done : rest, natural, 0};
    NttPass pass{row_bits, side, side, {}, {}};
    if (passes_.empty() && shape_.reversed_input == shape_.reversed_output) {
      pass.from = {row_bits, natural ? rest : 0, !natural, 0};
      (natural ? pass.to : pass.from).reversed_column_bits = rest;
    }
    const auto add_twist = [&](uint32_t weight, uint32_t bits, bool after) {
      NttTwists& twists = after ? pass.after : pass.before;
      const NttTwist twist{twist_count_, natural ? weight : rest + done - weight - bits, bits};
      twists.tables[twists.count++] = twist;
      recipes_.push_back({twist, row_bits, rest, weight, after});
      twist_count_ += std::max(uint32_t{1} << (row_bits + bits), kTwistAlignment);
    };
    // The shift and 1 / size ride on the twists, except for the shift's power of the first or last digit.
    if (done > 0 || (shape_.inverse ? !shape_.coset && rest == 0 : shape_.coset))
      add_twist(0, done - high_bits, false);
    if (high_bits > 0) add_twist(done - high_bits, high_bits, false);
    if (shape_.inverse && shape_.coset && rest == 0) add_twist(done, 0, true);
    passes_.push_back(pass);
  }

  NttShape shape_;
  std::vector<NttPass> passes_;
  std::vector<Recipe> recipes_;
  uint32_t twist_count_ = 0;
};

}  // namespace lux
