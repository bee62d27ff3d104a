// The integer side of a blind rotation: a polynomial of the accumulator, its digits, and the way back from
// doubles.
#pragma once

#include <algorithm>

#include "backends/cpu/fhe/rotation_points.hpp"
#include "math/fhe/word_gadget.hpp"

namespace lux::cpu::LUX_LEVEL {

// A digit is kept in the top bits of an int32_t, which spares a shift. The key is scaled down to match.
inline constexpr uint32_t kDigitBits = 32;

// A view of N coefficients, as the top bits of each that a Word holds. Room for kSpare more follows
// them, so that a vector can be read across X^N = -1.
template <class Word>
class RotatingPolynomial {
 public:
  static constexpr size_t kSpare = 2 * kBlockSide;

  RotatingPolynomial(Word* words, size_t N) : words_(words), N_(N) {}

  void read(const uint64_t* from) const {
    constexpr uint64_t kHalf = (uint64_t{1} << kDropped) / 2;
    for (size_t j = 0; j < N_; ++j) words_[j] = static_cast<Word>((from[j] + kHalf) >> kDropped);
    wrap();
  }

  void write(uint64_t* to) const {
    for (size_t j = 0; j < N_; ++j) to[j] = uint64_t{words_[j]} << kDropped;
  }

  // One level's digits of (X^rotation - 1) times the polynomial.
  void digits(size_t rotation, const math::fhe::WordGadget<Word>& gadget, uint32_t level, uint32_t base_log,
              int32_t* out) const {
    // Adding B/2 again takes the bias off this level's digit. It carries only into higher levels.
    const Word offset = gadget.offset() + (Word{1} << (gadget.shift(level) + base_log - 1));
    const int above = static_cast<int>(level * base_log);
    const auto mask = hn::Set(Narrow{}, ~uint32_t{0} << (kDigitBits - base_log));
    const Word* words = words_;
    const auto run = [&](const auto& top_aligned) LUX_INLINE_LAMBDA {
      for (size_t j = 0; j < N_;) {
        const size_t source = (j - rotation) & (2 * N_ - 1), first = source & (N_ - 1);
        const Word sign = source < N_ ? 0 : ~Word{0};
        const Words flip(sign), addend(static_cast<Word>(offset - sign));
        const Word* rotated = words + first;
        for (const size_t end = std::min(N_, j + N_ - first); j < end; j += kStep, rotated += kStep) {
          const auto difference = [&](size_t i) LUX_INLINE_LAMBDA {
            return top_aligned((Words::load(rotated + i) ^ flip) + addend - Words::load(words + j + i));
          };
          const auto digits = hn::And(halves<true>(difference), mask);
          hn::Store(digits, Narrow{}, reinterpret_cast<uint32_t*>(out + j));
        }
      }
    };
    if (level == 0) return run([](Words x) LUX_INLINE_LAMBDA { return x; });
    run([above](Words x) LUX_INLINE_LAMBDA { return shifted(x, above); });
  }

  // Adds the fractions of folded values below 2^51, as multiples of the modulus.
  void add_fractions(const double* folded) const {
    // Near kUnits, a double's last bit is 1. Near kFraction, its lowest 32 or 51 bits are the fraction.
    constexpr double kFraction = kDropped != 0 ? 0x1.8p20 : 3;
    add(folded, [](Reals x) LUX_INLINE_LAMBDA {
      const auto bits = bits_of(x - (x + Reals(kUnits) - Reals(kUnits + kFraction)));
      return kDropped != 0 ? bits : Bits(hn::ShiftLeft<13>(bits.v));
    });
  }

  // Adds the integers nearest to folded values below 2^51, times 2^shift.
  void add_integers(const double* folded, int shift) const {
    add(folded, [shift](Reals x) LUX_INLINE_LAMBDA {
      return shifted(bits_of(x + Reals(kUnits)) - bits_of(Reals(kUnits)), shift);
    });
  }

 private:
  using Words = Lanes<Word>;
  using Bits = Lanes<uint64_t>;
  using Narrow = Lanes<uint32_t>::Tag;
  static constexpr uint32_t kDropped = 64 - 8 * sizeof(Word);
  static constexpr size_t kStep = 2 * kWidth;
  static constexpr double kUnits = 0x1.8p52;

  static LUX_INLINE Bits bits_of(Reals x) { return hn::BitCast(Bits::Tag{}, x.v); }

  // Where there is one, a shift by a count in each lane takes fewer operations.
  template <class T>
  static LUX_INLINE Lanes<T> shifted(Lanes<T> x, int bits) {
    return kWidth > 2 ? hn::Shl(x.v, Lanes<T>(static_cast<T>(bits)).v) : hn::ShiftLeftSame(x.v, bits);
  }

  // The high or low 32 bits of kStep values, of which values(i) gives a vector from the i-th on.
  template <bool High, class Values>
  static LUX_INLINE auto halves(const Values& values) {
    const auto first = values(0);
    if constexpr (first.kCount == kStep) {
      return first.v;
    } else {
      const auto low = hn::BitCast(Narrow{}, first.v), high = hn::BitCast(Narrow{}, values(kWidth).v);
      return High == HWY_IS_LITTLE_ENDIAN ? hn::ConcatOdd(Narrow{}, high, low)
                                          : hn::ConcatEven(Narrow{}, high, low);
    }
  }

  // convert() gives 64-bit lanes whose low bits are the Word.
  template <class Convert>
  LUX_INLINE void add(const double* folded, const Convert& convert) const {
    Word* words = words_;
    for (size_t j = 0, half = N_ / 2; j < half; j += Words::kCount) {
      LUX_UNROLL
      for (size_t part = 0; part < 2; ++part) {
        const auto terms = [&](size_t i) LUX_INLINE_LAMBDA {
          return convert(Reals::load(folded + 2 * (j + i) + part * kWidth));
        };
        Word* at = words + part * half + j;
        if constexpr (kDropped != 0) {
          (Words::load(at) + halves<false>(terms)).store(at);
        } else {
          (Words::load(at) + terms(0)).store(at);
        }
      }
    }
    wrap();
  }

  LUX_INLINE void wrap() const {
    for (size_t j = 0; j < kStep; j += Words::kCount)
      (Words(Word{0}) - Words::load(words_ + j)).store(words_ + N_ + j);
  }

  Word* words_;
  size_t N_;
};

}  // namespace lux::cpu::LUX_LEVEL
