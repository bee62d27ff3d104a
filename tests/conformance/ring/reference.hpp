// The definitions, in plain 128-bit arithmetic that shares nothing with the library.
#pragma once

#include <lux/gpu/fhe/ring.h>

#include "support/bytes.hpp"

namespace lux::test::ring {

using Words = std::vector<uint64_t>;

inline constexpr uint64_t kGoldilocks = 0xFFFFFFFF00000001;

// A modulus of 0 is 2^64.
uint64_t times(uint64_t a, uint64_t b, uint64_t q);
uint64_t plus(uint64_t a, uint64_t b, uint64_t q);
uint64_t power(uint64_t base, uint64_t exponent, uint64_t q);

// The nearest prime that is 1 mod `order`, below `limit` (0 for 2^64) or above it.
uint64_t prime_below(uint64_t limit, uint64_t order);
uint64_t prime_above(uint64_t limit, uint64_t order);
uint64_t default_root(uint64_t q, uint64_t order);

uint64_t evaluate(std::span<const uint64_t> coefficients, uint64_t x, uint64_t q);
// Coefficient `index` of a b mod X^n + 1, or X^n - 1.
uint64_t product_at(std::span<const uint64_t> a, std::span<const uint64_t> b, size_t index, uint64_t q,
                    LuxRingKind kind = LUX_RING_NEGACYCLIC);

// With q = 0, any words.
Words random_words(Random& random, size_t count, uint64_t q = 0);
// Every index below a small size; otherwise the first, the last and `count` more.
std::vector<size_t> spots(Random& random, size_t size, size_t count);

// A ring as a test describes it.
struct Shape {
  size_t size;
  Words moduli;
  LuxRingKind kind = LUX_RING_NEGACYCLIC;
  LuxRingOrder order = LUX_RING_BIT_REVERSED;
  Words roots{};

  LuxRingOptions options() const;
  size_t element() const { return size * moduli.size(); }
  // The prime of a word of some elements, and where that word's polynomial starts.
  uint64_t modulus_at(size_t word) const { return moduli[word / size % moduli.size()]; }
  std::span<const uint64_t> polynomial_at(const Words& words, size_t word) const;

  Words reduced(Words words) const;
  uint64_t value_at(const Words& coefficients, size_t word) const;
};

std::ostream& operator<<(std::ostream& out, const Shape& shape);

}  // namespace lux::test::ring
