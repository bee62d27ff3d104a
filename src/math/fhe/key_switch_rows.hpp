// A key switch as a product of small integers: each row pairs one signed byte of a digit with a row of the
// key.
#pragma once

#include <lux/gpu/plugin/fhe_keys.h>

#include <cstddef>

#include "math/fhe/word_gadget.hpp"

namespace lux::math::fhe {

// A digit wider than a byte is cut into pieces, whose rows are the key's, shifted. The inputs go in runs of
// kRun, padded with zeros, and a step is the kRun rows of one run, level and piece.
class SwitchRows {
 public:
  static constexpr uint32_t kRun = 64;

  // Within these bounds, rows and columns can be counted in an int.
  static constexpr bool fits(const LuxSwitchKey& key) {
    return key.n_in <= 1U << 24 && key.n_out <= 1U << 20;
  }

  explicit constexpr SwitchRows(const LuxSwitchKey& key)
      : gadget_(key.levels, key.base_log),
        inputs_(key.n_in),
        columns_(key.n_out + 1),
        levels_(key.levels),
        pieces_(key.base_log <= 8 ? 1 : (key.base_log + kPieceBits - 2) / kPieceBits) {}

  LUX_INLINE uint32_t inputs() const { return inputs_; }
  LUX_INLINE uint32_t columns() const { return columns_; }
  LUX_INLINE uint32_t runs() const { return (inputs_ + kRun - 1) / kRun; }
  LUX_INLINE uint32_t steps() const { return runs() * levels_ * pieces_; }

  // visit(step, factor) for each step of a run, where factor(word) is an input's byte in that step.
  template <class Visit>
  LUX_INLINE void for_each_step(uint32_t run, const Visit& visit) const {
    uint32_t step = run * levels_ * pieces_;
    for (uint32_t level = 0; level < levels_; ++level) {
      for (uint32_t piece = 0; piece < pieces_; ++piece) {
        const int64_t mask = piece + 1 < pieces_ ? (1 << kPieceBits) - 1 : -1;
        visit(step++, [gadget = gadget_, level, piece, mask](uint64_t word) {
          return static_cast<int8_t>(gadget.digit(word, level) >> piece * kPieceBits & mask);
        });
      }
    }
  }

  // What a factor of 1 in `row` adds to a column of the output. `key` is [n_in][levels][n_out + 1].
  LUX_INLINE uint64_t word(const uint64_t* key, uint32_t row, uint32_t column) const {
    const uint32_t step = row / kRun, piece = step % pieces_, level = step / pieces_ % levels_;
    const uint32_t input = step / pieces_ / levels_ * kRun + row % kRun;
    if (input >= inputs_ || column >= columns_) return 0;
    return -key[(size_t{input} * levels_ + level) * columns_ + column] << piece * kPieceBits;
  }

 private:
  // Of each piece but the highest, which has the sign too.
  static constexpr uint32_t kPieceBits = 7;

  WordGadget<uint64_t> gadget_;
  uint32_t inputs_, columns_, levels_, pieces_;
};

}  // namespace lux::math::fhe
