#include "conformance/ring/reference.hpp"

#include <algorithm>
#include <numeric>
#include <ostream>

namespace lux::test::ring {
namespace {

// Trial division and Fermat's test, which no composite near the tests' limits passes.
bool seems_prime(uint64_t q) {
  for (uint64_t divisor = 3; divisor < 2000 && divisor * divisor <= q; divisor += 2) {
    if (q % divisor == 0) return false;
  }
  return power(2, q - 1, q) == 1;
}

}  // namespace

uint64_t times(uint64_t a, uint64_t b, uint64_t q) { return q == 0 ? a * b : __uint128_t{a} * b % q; }
uint64_t plus(uint64_t a, uint64_t b, uint64_t q) { return q == 0 ? a + b : (__uint128_t{a} + b) % q; }

uint64_t power(uint64_t base, uint64_t exponent, uint64_t q) {
  if (exponent == 0) return 1;
  return times(power(times(base, base, q), exponent / 2, q), exponent % 2 != 0 ? base : 1, q);
}

uint64_t prime_below(uint64_t limit, uint64_t order) {
  uint64_t q = (limit - 2) / order * order + 1;
  while (!seems_prime(q)) q -= order;
  return q;
}

uint64_t prime_above(uint64_t limit, uint64_t order) {
  uint64_t q = (limit + order - 1) / order * order + 1;
  while (!seems_prime(q)) q += order;
  return q;
}

uint64_t default_root(uint64_t q, uint64_t order) {
  uint64_t g = 3;
  while (order > 1 && power(g, (q - 1) / 2, q) != q - 1) ++g;
  return order == 1 ? 1 : power(g, (q - 1) / order, q);
}

uint64_t evaluate(std::span<const uint64_t> coefficients, uint64_t x, uint64_t q) {
  uint64_t value = 0;
  for (size_t i = coefficients.size(); i-- > 0;) value = (__uint128_t{value} * x + coefficients[i]) % q;
  return value;
}

uint64_t product_at(std::span<const uint64_t> a, std::span<const uint64_t> b, size_t index, uint64_t q,
                    LuxRingKind kind) {
  uint64_t sum = 0;
  for (size_t i = 0; i < a.size(); ++i) {
    const uint64_t term = times(a[i], b[(index - i) % a.size()], q);
    sum = plus(sum, i > index && kind == LUX_RING_NEGACYCLIC ? q - term : term, q);
  }
  return sum;
}

Words random_words(Random& random, size_t count, uint64_t q) {
  Words words(count);
  for (uint64_t& word : words) word = q == 0 ? random() : random() % q;
  return words;
}

std::vector<size_t> spots(Random& random, size_t size, size_t count) {
  std::vector<size_t> indices(size <= 256 ? size : count + 2);
  std::iota(indices.begin(), indices.end(), 0);
  for (size_t i = 1; size > 256 && i < indices.size(); ++i) indices[i] = i == 1 ? size - 1 : random() % size;
  return indices;
}

LuxRingOptions Shape::options() const {
  return {size, moduli.data(), moduli.size(), kind, order, roots.empty() ? nullptr : roots.data()};
}

std::span<const uint64_t> Shape::polynomial_at(const Words& words, size_t word) const {
  return std::span(words).subspan(word - word % size, size);
}

Words Shape::reduced(Words words) const {
  for (size_t i = 0; i < words.size(); ++i) words[i] %= modulus_at(i);
  return words;
}

uint64_t Shape::value_at(const Words& coefficients, size_t word) const {
  const uint64_t q = modulus_at(word);
  const bool cyclic = kind == LUX_RING_CYCLIC;
  const uint64_t root =
      roots.empty() ? default_root(q, cyclic ? size : 2 * size) : roots[word / size % roots.size()];
  size_t i = order == LUX_RING_NATURAL ? word % size : 0;
  for (size_t bit = 1; order != LUX_RING_NATURAL && bit < size; bit *= 2) i = 2 * i + word / bit % 2;
  return evaluate(polynomial_at(coefficients, word), power(root, cyclic ? i : 2 * i + 1, q), q);
}

std::ostream& operator<<(std::ostream& out, const Shape& shape) {
  out << " size " << shape.size << " kind " << shape.kind << " order " << shape.order << " mod";
  for (const uint64_t q : shape.moduli) out << ' ' << q;
  return out;
}

}  // namespace lux::test::ring
