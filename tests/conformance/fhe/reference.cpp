#include "conformance/fhe/reference.hpp"

#include <algorithm>
#include <functional>

namespace lux::test::tfhe {
namespace {

uint64_t residue(const Shape& shape, __int128 value) {
  const auto q = static_cast<__int128>(shape.modulus());
  return static_cast<uint64_t>((value % q + q) % q);
}

uint64_t times(const Shape& shape, uint64_t a, uint64_t b) {
  return static_cast<uint64_t>(Wide{a} * b % shape.modulus());
}

// round(word scale / q) mod scale
Wide rounded(const Shape& shape, uint64_t word, Wide scale) {
  const Wide q = shape.modulus();
  return (word % q * scale + q / 2) / q % scale;
}

// X^power times a polynomial.
Words turned(const Shape& shape, View polynomial, uint64_t power) {
  Words result(shape.N);
  for (size_t i = 0; i < shape.N; ++i) {
    const __int128 sign = (i + power) / shape.N % 2 == 0 ? 1 : -1;
    result[(i + power) % shape.N] = residue(shape, sign * polynomial[i]);
  }
  return result;
}

}  // namespace

std::ostream& operator<<(std::ostream& out, const Shape& shape) {
  return out << "n " << shape.n << ", N " << shape.N << ", k " << shape.k << ", l " << shape.l
             << ", base_log " << shape.base_log << ", q " << shape.q;
}

Words random_words(Random& random, size_t count) {
  Words words(count);
  std::ranges::generate(words, std::ref(random));
  return words;
}

std::vector<int64_t> digits(const Shape& shape, uint64_t word) {
  const Wide base = Wide{1} << shape.base_log;
  Wide rest = rounded(shape, word, Wide{1} << shape.l * shape.base_log);
  std::vector<int64_t> result(shape.l);
  for (size_t level = shape.l; level-- > 0;) {
    const Wide digit = rest % base;
    const bool carries = digit >= base / 2;
    result[level] = static_cast<int64_t>(carries ? digit - base : digit);
    rest = rest / base + (carries ? 1 : 0);
  }
  return result;
}

Words plain_switch(const Shape& shape, View lwe) {
  Words switched;
  for (const uint64_t word : lwe) switched.push_back(rounded(shape, word, Wide{2} * shape.N));
  return switched;
}

Words centred_switch(const Shape& shape, View lwe) {
  const Wide step = shape.modulus() / 2 / shape.N;
  Words switched = plain_switch(shape, lwe);
  Wide twice_body = Wide{2} * lwe.back();
  for (const uint64_t word : lwe.first(shape.n)) twice_body += (word + step / 2) / step * step - word;
  switched.back() = twice_body / 2 / step % (Wide{2} * shape.N);
  return switched;
}

void add_product(const Shape& shape, View a, View b, std::span<uint64_t> sum) {
  const size_t N = shape.N;
  std::vector<Wide> product(2 * N);
  for (size_t i = 0; i < N; ++i) {
    const uint64_t factor = a[i];
    for (size_t j = 0; factor != 0 && j < N; ++j) {
      product[i + j] += shape.q == 0 ? factor * b[j] : times(shape, factor, b[j]);
    }
  }
  for (size_t i = 0; i < N; ++i)
    sum[i] = residue(shape, static_cast<__int128>(sum[i] + product[i] - product[N + i]));
}

Words blind_rotate(const Shape& shape, Words acc, View bsk, View switched) {
  const size_t N = shape.N;
  for (size_t i = 0; i < shape.n; ++i) {
    std::vector<Words> rows(size_t{shape.k + 1} * shape.l, Words(N));
    for (size_t c = 0; c <= shape.k; ++c) {
      const Words moved = turned(shape, View(acc).subspan(c * N, N), switched[i]);
      for (size_t x = 0; x < N; ++x) {
        const std::vector<int64_t> all = digits(shape, residue(shape, __int128{moved[x]} - acc[c * N + x]));
        for (size_t j = 0; j < shape.l; ++j) rows[c * shape.l + j][x] = residue(shape, all[j]);
      }
    }
    for (const Words& row : rows) {
      for (size_t c = 0; c <= shape.k; ++c, bsk = bsk.subspan(N))
        add_product(shape, row, bsk, {&acc[c * N], N});
    }
  }
  return acc;
}

Words bootstrap(const Shape& shape, View switched, View bsk, View table) {
  const size_t N = shape.N;
  Words acc(shape.k * N), out;
  for (const uint64_t word : turned(shape, table, 2 * N - switched.back())) acc.push_back(word);
  acc = blind_rotate(shape, acc, bsk, switched);
  for (size_t c = 0; c < shape.k; ++c) {
    out.push_back(acc[c * N]);
    for (size_t i = 1; i < N; ++i) out.push_back(residue(shape, -__int128{acc[c * N + N - i]}));
  }
  out.push_back(acc[shape.k * N]);
  return out;
}

Words keyswitch(const Shape& shape, View lwe, View ksk) {
  std::vector<__int128> sums(shape.n + 1);
  sums.back() = lwe.back();
  size_t at = 0;
  for (const uint64_t word : lwe.first(lwe.size() - 1)) {
    for (const int64_t digit : digits(shape, word)) {
      const uint64_t factor = residue(shape, digit);
      for (__int128& sum : sums) sum -= times(shape, factor, ksk[at++]);
    }
  }
  Words out;
  for (const __int128 sum : sums) out.push_back(residue(shape, sum));
  return out;
}

uint64_t phase(const Shape& shape, View lwe, View key) {
  __int128 sum = lwe.back();
  for (size_t i = 0; i < key.size(); ++i) sum -= __int128{lwe[i]} * key[i];
  return residue(shape, sum);
}

}  // namespace lux::test::tfhe
