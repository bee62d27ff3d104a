// TFHE's definitions, as plainly as they can be written: schoolbook products and 128-bit remainders.
#pragma once

#include <cstdint>
#include <ostream>
#include <span>
#include <vector>

#include "support/bytes.hpp"

namespace lux::test::tfhe {

using Words = std::vector<uint64_t>;
using View = std::span<const uint64_t>;
using Wide = unsigned __int128;

// A key switch is from k N words to n.
struct Shape {
  uint32_t n, N, k, l, base_log;
  uint64_t q;

  Wide modulus() const { return q == 0 ? Wide{1} << 64 : q; }
  size_t acc_words() const { return size_t{k + 1} * N; }
  size_t bsk_words() const { return size_t{n} * (k + 1) * l * acc_words(); }
  size_t ksk_words() const { return size_t{k} * N * l * (n + 1); }
  uint64_t gadget(uint32_t level) const { return static_cast<uint64_t>(modulus() >> (level + 1) * base_log); }
};

std::ostream& operator<<(std::ostream& out, const Shape& shape);

Words random_words(Random& random, size_t count);

std::vector<int64_t> digits(const Shape& shape, uint64_t word);
// A ciphertext's words mod 2N.
Words plain_switch(const Shape& shape, View lwe);
Words centred_switch(const Shape& shape, View lwe);

// sum += a b mod X^N + 1
void add_product(const Shape& shape, View a, View b, std::span<uint64_t> sum);
Words blind_rotate(const Shape& shape, Words acc, View bsk, View switched);
Words bootstrap(const Shape& shape, View switched, View bsk, View table);
Words keyswitch(const Shape& shape, View lwe, View ksk);
uint64_t phase(const Shape& shape, View lwe, View key);

}  // namespace lux::test::tfhe
