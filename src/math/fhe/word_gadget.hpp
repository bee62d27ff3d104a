#pragma once

#include <cstdint>
#include <type_traits>

#include "math/portability.hpp"

namespace lux::math::fhe {

// The digits of a word for q = 2^W, where Word has W bits. One addition does the rounding and all the
// carries.
template <class Word>
class WordGadget {
 public:
  static constexpr uint32_t kBits = 8 * sizeof(Word);

  // levels * base_log is at most W.
  LUX_INLINE constexpr WordGadget(uint32_t levels, uint32_t base_log) : base_log_(base_log) {
    for (uint32_t level = 0; level <= levels && level * base_log < kBits; ++level) {
      offset_ += Word{1} << (kBits - 1 - level * base_log);
    }
  }

  // Digit j, plus B/2, is the base_log bits of word + offset() from shift(j) up.
  LUX_INLINE Word offset() const { return offset_; }
  LUX_INLINE uint32_t shift(uint32_t level) const { return kBits - (level + 1) * base_log_; }

  // In [-B/2, B/2). Level 0 is the most significant.
  LUX_INLINE int64_t digit(Word word, uint32_t level) const {
    const Word carried = word + (offset_ & ((Word{1} << shift(level)) - 1));
    return static_cast<std::make_signed_t<Word>>(carried << level * base_log_) >> (kBits - base_log_);
  }

 private:
  uint32_t base_log_;
  Word offset_ = 0;
};

}  // namespace lux::math::fhe
