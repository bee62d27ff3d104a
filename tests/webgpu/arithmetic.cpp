#include <bit>
#include <cmath>

#include "fixture.hpp"

namespace lux::test {

constexpr size_t kCases = 4096, kResults = 40;

template <class U, class S>
struct Integers {
  const uint64_t* in;
  uint64_t* out;

  void operator()(uint32_t item) const {
    constexpr unsigned kBits = 8 * sizeof(U);
    const auto a = static_cast<U>(in[2 * item]), b = static_cast<U>(in[2 * item + 1]);
    const auto x = static_cast<S>(a), y = static_cast<S>(b);
    const unsigned n = b % kBits;
    uint64_t* next = out + item * kResults;
    const auto put = [&](auto... results) { ((*next++ = static_cast<uint64_t>(+results)), ...); };
    put(U(a + b), U(a - b), U(uint64_t{a} * b), a & b, a | b, a ^ b, U(a << n), a >> n, x >> n);
    put(a < b, x<y, a >= b, x> y, a == b, std::min(a, b), std::max(x, y), x < 0 ? U(0 - a) : a);
    put(std::rotl(a, static_cast<int>(n)), std::rotr(a, static_cast<int>(n)), std::rotl(a, 7),
        std::rotr(a, 3));
    put(std::popcount(a), std::countl_zero(a), std::countr_zero(a), __builtin_bswap64(a) >> (64 - kBits));
    put(a > b ? a - b : 0, U(a + b) < a ? U(~U{0}) : U(a + b),
        static_cast<int>(x > y) - static_cast<int>(x < y));
  }
};

// NVIDIA's compiler fails on a kernel that has the 64-bit forms of both these and the rest.
template <class U, class S>
struct Divisions {
  const uint64_t* in;
  uint64_t* out;

  void operator()(uint32_t item) const {
    const auto a = static_cast<U>(in[2 * item]), b = static_cast<U>(in[2 * item + 1]);
    const auto x = static_cast<S>(a), y = static_cast<S>(b);
    uint64_t* next = out + item * kResults;
    const auto put = [&](auto... results) { ((*next++ = static_cast<uint64_t>(results)), ...); };
    put(a / 10, x % 7);
    if (b != 0 && y != -1) put(a / b, a % b, x / y, x % y);
  }
};

struct WideIntegers {
  const uint64_t* in;
  uint64_t* out;

  void operator()(uint32_t item) const {
    const uint64_t* words = in + 4 * item;
    const __uint128_t a = __uint128_t{words[0]} << 64 | words[1], b = __uint128_t{words[2]} << 64 | words[3];
    const auto x = static_cast<__int128_t>(a), y = static_cast<__int128_t>(b);
    const unsigned n = words[3] % 128;
    uint64_t* next = out + item * kResults;
    const auto put = [&](auto... results) {
      ((*next++ = static_cast<uint64_t>(results), *next++ = static_cast<__uint128_t>(results) >> 64), ...);
    };
    put(a + b, a - b, a * b, a << n, a >> n, x >> n, a < b, x < y, a == b, __uint128_t{words[0]} * words[2]);
    put(__int128_t{static_cast<int64_t>(words[0])} * static_cast<int64_t>(words[2]));
  }
};

// Only what WGSL defines exactly.
struct Floats {
  const uint64_t* in;
  uint64_t* out;

  void operator()(uint32_t item) const {
    const uint64_t word = in[2 * item];
    const auto a = std::bit_cast<float>(static_cast<uint32_t>(word)),
               b = static_cast<float>(in[2 * item + 1] % 999) - 500;
    uint64_t* next = out + item * kResults;
    const auto put = [&](auto... results) { ((*next++ = static_cast<uint64_t>(results)), ...); };
    const auto put_bits = [&](auto... results) { put(std::bit_cast<uint32_t>(results)...); };
    put(std::isnan(a), std::isinf(a), std::signbit(a), std::isnormal(a));
    put_bits(static_cast<float>(word), static_cast<float>(static_cast<int64_t>(word)),
             static_cast<float>(static_cast<int16_t>(word)), std::copysign(b, a), std::floor(b / 4),
             std::rint(b / 2));
    if (b != 0) put(a < b, a >= b, a != b, !(a > b));
    if (std::fabs(a) < 0x1p63F) put(static_cast<int64_t>(a), static_cast<uint64_t>(std::fabs(a)));
    if (std::fabs(a) < 0x1p31F) put(static_cast<int32_t>(a));
  }
};

namespace {

TEST_F(Shaders, IntegersOfEveryWidth) {
  const std::vector<uint64_t> in = awkward_words(4 * kCases), out(kCases * kResults);
  expect_same<Integers<uint8_t, int8_t>>(kCases, in, out);
  expect_same<Integers<uint16_t, int16_t>>(kCases, in, out);
  expect_same<Integers<uint32_t, int32_t>>(kCases, in, out);
  expect_same<Integers<uint64_t, int64_t>>(kCases, in, out);
  expect_same<WideIntegers>(kCases, in, out);
}

TEST_F(Shaders, DivisionsOfEveryWidth) {
  const std::vector<uint64_t> in = awkward_words(2 * kCases), out(kCases * kResults);
  expect_same<Divisions<uint8_t, int8_t>>(kCases, in, out);
  expect_same<Divisions<uint16_t, int16_t>>(kCases, in, out);
  expect_same<Divisions<uint32_t, int32_t>>(kCases, in, out);
  expect_same<Divisions<uint64_t, int64_t>>(kCases, in, out);
}

TEST_F(Shaders, FloatsAndTheirConversions) {
  expect_same<Floats>(kCases, awkward_words(2 * kCases), std::vector<uint64_t>(kCases * kResults));
}

}  // namespace
}  // namespace lux::test
