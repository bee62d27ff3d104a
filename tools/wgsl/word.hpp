// The Words that print WGSL where the others compute. The fields of src/math take Word as their Limb.
#pragma once

#include <array>
#include <ostream>
#include <span>

#include "wgsl/shader.hpp"

namespace lux::wgsl {

// A u32 variable. Each C++ object is a variable of its own, so assignments in a loop's body carry over.
class Word {
 public:
  using Scalar = uint32_t;

  Word() : Word(0) {}
  explicit Word(uint32_t value) : Word(concat(value, 'u')) {}
  explicit Word(const std::string& expression) : id_(Shader::current().fresh_id()) {
    Shader::current().line("var ", *this, ": u32 = ", expression, ';');
  }
  Word(const Word& other) : Word(concat(other)) {}

  Word& operator=(const Word& other) {  // NOLINT(bugprone-unhandled-self-assignment): v = v is valid WGSL.
    Shader::current().line(*this, " = ", other, ';');
    return *this;
  }

  friend std::ostream& operator<<(std::ostream& out, const Word& word) { return out << 'v' << word.id_; }

  friend Word operator^(const Word& a, const Word& b) { return Word(concat(a, " ^ ", b)); }
  friend Word operator&(const Word& a, const Word& b) { return Word(concat(a, " & ", b)); }
  friend Word operator|(const Word& a, const Word& b) { return Word(concat(a, " | ", b)); }
  friend Word operator+(const Word& a, const Word& b) { return Word(concat(a, " + ", b)); }
  friend Word operator-(const Word& a, const Word& b) { return Word(concat(a, " - ", b)); }
  friend Word operator*(const Word& a, const Word& b) { return Word(concat(a, " * ", b)); }
  friend Word operator~(const Word& a) { return Word(concat('~', a)); }
  friend Word is_zero(const Word& a) { return Word(concat("0u - u32(", a, " == 0u)")); }
  friend Word below(const Word& a, const Word& b) { return Word(concat("u32(", a, " < ", b, ')')); }

 private:
  uint32_t id_;
};

template <int Bits>
Word shl(const Word& a) {
  return Bits < 32 ? Word(concat(a, " << ", Bits, 'u')) : Word(0);
}

template <int Bits>
Word shr(const Word& a) {
  return Bits < 32 ? Word(concat(a, " >> ", Bits, 'u')) : Word(0);
}

template <int Bits>
Word rotl(const Word& a) {
  return shl<Bits>(a) | shr<32 - Bits>(a);
}

// WGSL has no wide product, so it is made of halves.
inline std::array<Word, 2> wide_product(const Word& a, const Word& b) {
  const Word half(0xFFFF), a0 = a & half, a1 = shr<16>(a), b0 = b & half, b1 = shr<16>(b);
  const Word middle = a1 * b0 + shr<16>(a0 * b0), rest = a0 * b1 + (middle & half);
  return {a * b, a1 * b1 + shr<16>(middle) + shr<16>(rest)};
}

// A 64-bit Word for hashes, without addition. It needs no 64-bit integers in the adapter.
struct Word64 {
  using Scalar = uint64_t;

  Word low, high;

  Word64() = default;
  Word64(const Word& low_half, const Word& high_half) : low(low_half), high(high_half) {}
  explicit Word64(uint64_t value)
      : low(static_cast<uint32_t>(value)), high(static_cast<uint32_t>(value >> 32)) {}

  friend Word64 operator^(const Word64& a, const Word64& b) { return {a.low ^ b.low, a.high ^ b.high}; }
  friend Word64 operator&(const Word64& a, const Word64& b) { return {a.low & b.low, a.high & b.high}; }
  friend Word64 operator|(const Word64& a, const Word64& b) { return {a.low | b.low, a.high | b.high}; }
  friend Word64 operator~(const Word64& a) { return {~a.low, ~a.high}; }
};

template <int Bits>
Word64 rotl(const Word64& a) {
  if constexpr (Bits >= 32) {
    return rotl<Bits - 32>(Word64{a.high, a.low});
  } else {
    return {shl<Bits>(a.low) | shr<32 - Bits>(a.high), shl<Bits>(a.high) | shr<32 - Bits>(a.low)};
  }
}

// The Words that `item` consists of. It is a struct or an array of nothing else.
template <class Item>
auto words_of(Item& item) {
  using Element = std::conditional_t<std::is_const_v<Item>, const Word, Word>;
  return std::span<Element, sizeof(Item) / sizeof(Word)>(reinterpret_cast<Element*>(&item),
                                                         sizeof(Item) / sizeof(Word));
}

// The Item at array[first], array[first + 1], ...
template <class Item>
Item load(const std::string& array, const std::string& first) {
  Item item;
  size_t i = 0;
  for (Word& word : words_of(item)) Shader::current().line(word, " = ", array, '[', first, " + ", i++, "u];");
  return item;
}

template <class Item>
void store(const std::string& array, const std::string& first, const Item& item) {
  size_t i = 0;
  for (const Word& word : words_of(item))
    Shader::current().line(array, '[', first, " + ", i++, "u] = ", word, ';');
}

}  // namespace lux::wgsl
