// The Machine of math/lattice for 32 threads of a GPU, less its prefetch() and pack(). Each thread holds two
// neighbouring lanes of a word, and so a polynomial stays in 8 registers a thread. Words 2 i and 2 i + 1 of a
// spectrum give each thread four coefficients in a row. It asks of a Warp:
//
//   thread()                             this one's place among the 32
//   of_partner(word, mask)               the word of the thread whose place differs in the bits of `mask`
//   or_of_all(value)
//   table<Table>()                       the address of a constant array, at a multiple of 16
//   read_two(values), read_four(values)  x, y, z and w, from an address that is aligned for them all
//   two_fields<Word>(bytes, bits, pair)  fields 2 `pair` and the next
#pragma once

#include <functional>

#include "math/lattice/product.hpp"

namespace lux::math::lattice {

inline constexpr unsigned kWarp = 32;

// Coefficients of Width bits, in 32.
template <int Width>
struct alignas(8) Neighbours {
  using N = Neighbours;
  static constexpr int kWidth = Width;

  int32_t even, odd;

  Neighbours() = default;
  LUX_INLINE Neighbours(int32_t first, int32_t second) : even(first), odd(second) {}
  LUX_INLINE explicit Neighbours(int32_t value) : even(value), odd(value) {}

  // On unsigned values, which may wrap.
  template <class Operation>
  static LUX_INLINE N each(N a, N b, const Operation& operation) {
    return {static_cast<int32_t>(operation(a.even, b.even)), static_cast<int32_t>(operation(a.odd, b.odd))};
  }

  friend LUX_INLINE N operator+(N a, N b) { return each(a, b, std::plus<uint32_t>()); }
  friend LUX_INLINE N operator-(N a, N b) { return each(a, b, std::minus<uint32_t>()); }
  friend LUX_INLINE N operator*(N a, N b) { return each(a, b, std::multiplies<uint32_t>()); }
  friend LUX_INLINE N operator&(N a, N b) { return {a.even & b.even, a.odd & b.odd}; }
  friend LUX_INLINE N operator|(N a, N b) { return {a.even | b.even, a.odd | b.odd}; }
  friend LUX_INLINE N operator^(N a, N b) { return {a.even ^ b.even, a.odd ^ b.odd}; }
  friend LUX_INLINE N operator<<(N a, uint32_t bits) { return {a.even << bits, a.odd << bits}; }
  friend LUX_INLINE N operator>>(N a, uint32_t bits) { return {a.even >> bits, a.odd >> bits}; }
  friend LUX_INLINE N min_unsigned(N a, N b) {
    return each(a, b, [](uint32_t x, uint32_t y) { return x < y ? x : y; });
  }
  friend LUX_INLINE N mul_high(N a, N b) {
    return Width == 32 ? N(high_half(a.even, b.even), high_half(a.odd, b.odd)) : a * b >> 16;
  }

 private:
  static LUX_INLINE int32_t high_half(int32_t a, int32_t b) {
#ifdef __CUDA_ARCH__
    return __mulhi(a, b);
#else
    return static_cast<int32_t>(int64_t{a} * b >> 32);
#endif
  }
};

template <class R, class Warp>
struct WarpMachine {
  using Ring = R;
  using Scalar = typename Ring::Scalar;
  static constexpr int kWidth = lattice::kWidth<Ring>;
  using Word = Neighbours<kWidth>;
  static constexpr size_t kLanes = 2 * kWarp, kSpacing = kWarp, kEntrySize = kDegree;
  using Polynomial = std::array<Word, kDegree / kLanes>;

  struct Sum {
    std::conditional_t<kWidth == 32, int64_t, int32_t> even, odd;
  };

  static LUX_INLINE Sum zero_sum() { return {}; }
  static LUX_INLINE Sum add_products(const Sum& sum, Word a, Word b) {
    return {sum.even + int64_t{a.even} * b.even, sum.odd + int64_t{a.odd} * b.odd};
  }
  static LUX_INLINE Sum add_pairs(const Sum& sum, Word a, Word even, Word odd) {
    return {sum.even + a.even * even.even + a.odd * even.odd, sum.odd + a.even * odd.even + a.odd * odd.odd};
  }
  static LUX_INLINE Word low_halves(const Sum& sum) {
    return {static_cast<int32_t>(sum.even), static_cast<int32_t>(sum.odd)};
  }
  static LUX_INLINE Word high_halves(const Sum& sum) {
    return low_halves({sum.even >> kWidth, sum.odd >> kWidth});
  }
  static LUX_INLINE Word wrapped(Word a) { return {static_cast<Scalar>(a.even), static_cast<Scalar>(a.odd)}; }
  static LUX_INLINE Word swapped(Word a) { return {a.odd, a.even}; }
  static LUX_INLINE int32_t or_of_lanes(Word a) { return Warp::or_of_all(a.even | a.odd); }

  template <const auto& Table>
  static LUX_INLINE const auto* table() {
    return Warp::template table<Table>();
  }

  static LUX_INLINE Word load(const Scalar* spectrum, size_t w) {
    const auto four = Warp::read_four(spectrum + 4 * (Warp::thread() + w / 2 * kWarp));
    return w % 2 == 0 ? Word(four.x, four.y) : Word(four.z, four.w);
  }

  template <const auto& Table>
  static LUX_INLINE Multiplier<Word> root(size_t i) {
    return {Word(stored<Table>()[i].value), Word(stored<Table>()[i].quotient)};
  }

  template <const auto& Table, size_t Distance>
  static LUX_INLINE Multiplier<Word> lane_roots(size_t pair) {
    const auto* roots = table<kWidened<Table>>() + (kDegree / 2 + pair * kLanes) / Distance;
    if constexpr (Distance == 1) {
      const auto two = Warp::read_four(&roots[2 * Warp::thread()].value);
      return {{two.x, two.z}, {two.y, two.w}};
    } else {
      const auto one = Warp::read_two(&roots[2 * Warp::thread() / Distance].value);
      return {Word(one.x), Word(one.y)};
    }
  }

  template <size_t Distance>
  static LUX_INLINE void exchange(Word& a, Word& b) {
    if constexpr (Distance == 1) {
      const int32_t moved = a.odd;
      a.odd = b.even;
      b.even = moved;
    } else {
      const bool upper = (Warp::thread() & Distance / 2) != 0;
      const auto either = [&](Word if_upper, Word if_lower) LUX_INLINE_LAMBDA {
        return Word(upper ? if_upper.even : if_lower.even, upper ? if_upper.odd : if_lower.odd);
      };
      const Word received = Warp::of_partner(either(a, b), Distance / 2);
      a = either(received, a);
      b = either(b, received);
    }
  }

  static LUX_INLINE void to_spectrum(Word& a, Word& b) {
    if constexpr (Ring::kLeaf == 1) exchange<1>(a, b);
  }
  static LUX_INLINE void from_spectrum(Word& a, Word& b) { to_spectrum(a, b); }

  static LUX_INLINE Polynomial unpack(const uint8_t* fields, uint32_t bits) {
    Polynomial p;
    LUX_UNROLL
    for (uint32_t w = 0; w < p.size(); ++w)
      p[w] = Warp::template two_fields<Word>(fields + 8 * bits * w, bits, Warp::thread());
    return p;
  }

  template <uint32_t Bits>
  static LUX_INLINE Word unpack_word(const uint8_t* fields, size_t w) {
    static_assert(Bits % 4 == 0);
    return Warp::template two_fields<Word>(fields + 16 * Bits * (w / 2) + Warp::thread() * (Bits / 2), Bits,
                                           w % 2);
  }

 private:
  template <const auto& Table>
  static constexpr auto kWidened = [] {
    std::array<Multiplier<int32_t>, Table.size()> wide{};
    for (size_t i = 0; i < wide.size(); ++i) wide[i] = {Table[i].value, Table[i].quotient};
    return wide;
  }();
};

}  // namespace lux::math::lattice
