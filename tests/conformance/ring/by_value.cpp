// The calls of lux/gpu.h.
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <thread>

#include "conformance/ring/fixture.hpp"
#include "support/fork.hpp"
#include "support/small_stack.hpp"

namespace lux::test::ring {
namespace {

Shape cyclic(size_t n, uint64_t q) { return {n, {q}, LUX_RING_CYCLIC, LUX_RING_NATURAL}; }

void check_dft(LuxGPU* gpu, Random& random, size_t n, uint64_t q, size_t checks = 8) {
  const Shape shape = cyclic(n, q);
  const Words input = random_words(random, n, random() % 2 == 0 ? q : 0);
  Words data = input;
  ASSERT_EQ(lux_ntt_forward(gpu, data.data(), n, q), LUX_OK) << lux_gpu_error(gpu);
  for (const size_t i : spots(random, n, checks)) ASSERT_EQ(data[i], shape.value_at(input, i)) << i << shape;
  ASSERT_EQ(lux_ntt_inverse(gpu, data.data(), n, q), LUX_OK) << lux_gpu_error(gpu);
  ASSERT_TRUE(same(data, shape.reduced(input))) << shape;
}

void check_product(LuxGPU* gpu, Random& random, const Words& a, const Words& b, uint64_t q) {
  Words result(a.size());
  ASSERT_EQ(lux_poly_mul(gpu, a.data(), b.data(), result.data(), a.size(), q), LUX_OK) << lux_gpu_error(gpu);
  for (const size_t i : spots(random, a.size(), 6)) {
    ASSERT_EQ(result[i], product_at(a, b, i, q)) << "word " << i << " of " << a.size() << " mod " << q;
  }
}

TEST_P(Rings, KnownAnswers) {
  Words data{1, 2, 3, 4};
  ASSERT_OK(lux_ntt_forward(gpu, data.data(), 4, 998244353));
  EXPECT_EQ(data, (Words{10, 173167434, 998244351, 825076915}));
  // Mod 3 the non-residue is 5, and mod 5 it is 3 and not 2.
  data = {0, 1, 0, 0};
  ASSERT_OK(lux_ntt_forward(gpu, data.data(), 4, 5));
  EXPECT_EQ(data, (Words{1, 3, 4, 2}));
  data = {0, 1};
  ASSERT_OK(lux_ntt_forward(gpu, data.data(), 2, 3));
  EXPECT_EQ(data, (Words{1, 2}));

  for (const size_t n : {1, 2, 1024}) {
    Words a(n), expected(n);
    a[0] = 0x6e63593a;
    expected[0] = 364272609;
    ASSERT_OK(lux_poly_mul(gpu, a.data(), a.data(), a.data(), n, 0x7fe01001));
    EXPECT_TRUE(same(a, expected));
  }
}

TEST_P(Rings, NttIsTheDftForEverySizeThatAPrimeAllows) {
  for (const uint64_t q : {2, 3, 5, 7, 17, 257, 7681, 12289, 8380417, 2013265921}) {
    for (size_t n = 1; (q - 1) % n == 0 && n <= 1 << 14; n *= 2) check_dft(gpu, random, n, q);
  }
  for (const size_t n : {1, 2, 64, 2048}) {
    for (const uint64_t q : edge_primes(n)) check_dft(gpu, random, n, q);
  }
}

TEST_P(Rings, LargeNtts) {
  check_dft(gpu, random, 1 << 18, prime_below(0, 1 << 18), 2);
  if (on_gpu() || long_tests()) check_dft(gpu, random, sized(1 << 24, 1 << 19), kGoldilocks, 2);
}

TEST_P(Rings, NttBatchIsEachForward) {
  for (const auto& [n, count] : {std::pair<size_t, size_t>{1, 3}, {8, 9000}, {4096, 37}, {1 << 19, 2}}) {
    const uint64_t q = prime_below(uint64_t{1} << 50, 2 * n);
    std::vector<Words> polys(count);
    std::vector<uint64_t*> pointers(count);
    for (size_t i = 0; i < count; ++i) pointers[i] = (polys[i] = random_words(random, n)).data();
    std::vector<Words> expected = polys;
    std::ranges::shuffle(pointers, random);
    ASSERT_OK(lux_ntt_batch(gpu, pointers.data(), count, n, q));
    for (size_t i = 0; i < count; i += i < 50 || i + 150 > count ? 1 : 97) {
      ASSERT_OK(lux_ntt_forward(gpu, expected[i].data(), n, q));
      ASSERT_TRUE(same(polys[i], expected[i])) << n << ' ' << i;
    }
  }
}

TEST_P(Rings, PolyMulIsTheSchoolbookProduct) {
  // Among them composites that are 1 mod 2n, one of which fools the first nine bases of Miller and Rabin's
  // test.
  const Words moduli{0,
                     2,
                     3,
                     4,
                     12289,
                     12289 * 12289,
                     uint64_t{1} << 32,
                     (uint64_t{1} << 32) + 1,
                     3825123056546413051,
                     uint64_t{1} << 63,
                     kGoldilocks,
                     ~uint64_t{0},
                     0x3ffc000000001};
  for (const size_t n : {1, 2, 4, 32, 128, 2048}) {
    for (const uint64_t q : moduli)
      check_product(gpu, random, random_words(random, n), random_words(random, n), q);
  }
  for (int round = 0; round < (long_tests() ? 5000 : 100); ++round) {
    const size_t n = size_t{1} << random() % 13;
    uint64_t q = std::max<uint64_t>(random() >> random() % 64, 2);
    if (round % 3 == 0) q = prime_above(q / 2 + 1, 2 * n);
    check_product(gpu, random, random_words(random, n, round % 2 * q), random_words(random, n, q), q);
  }
  check_product(gpu, random, random_words(random, 1 << 17), random_words(random, 1 << 17), 0);
}

TEST_P(Rings, PolyMulWithFourPrimes) {
  if ((!on_gpu() || on_lavapipe()) && !long_tests()) GTEST_SKIP() << "a long test";
  const size_t n = 1 << 23;
  if (!has_buffers_of(100 * n)) GTEST_SKIP() << kNoSuchBuffer;
  check_product(gpu, random, random_words(random, n), random_words(random, n), ~uint64_t{0});
}

// The integers are as large as they can be, at each width of the modulus: so also where one more prime is
// needed.
TEST_P(Rings, PolyMulHoldsTheLargestSums) {
  for (const size_t n : {512, 1024}) {
    for (int bits = 1; bits <= 64; ++bits) {
      const uint64_t half = uint64_t{1} << (bits - 1), q = 2 * half;
      check_product(gpu, random, Words(n, half), Words(n, half), q);
      check_product(gpu, random, Words(n, half), Words(n, half - 1), q);
      check_product(gpu, random, Words(n, half), Words(n, half + 1), q + 1 == 1 ? q - 1 : q + 1);
    }
  }
}

TEST_P(Rings, PolyMulMayOverwriteAnOperand) {
  for (const uint64_t q : {0, 12289}) {
    const Words a = random_words(random, 512), b = random_words(random, 512);
    Words expected(512), left = a, right = b;
    ASSERT_OK(lux_poly_mul(gpu, a.data(), b.data(), expected.data(), 512, q));
    ASSERT_OK(lux_poly_mul(gpu, left.data(), b.data(), left.data(), 512, q));
    ASSERT_OK(lux_poly_mul(gpu, a.data(), right.data(), right.data(), 512, q));
    EXPECT_TRUE(same(left, expected));
    EXPECT_TRUE(same(right, expected));
  }
}

TEST_P(Rings, ThreadsShareABoundedCache) {
  const auto work = [&](uint64_t seed) {
    Random own(seed);
    uint64_t q = 1 << 20;
    for (int i = 0; i < 150; ++i) check_dft(gpu, own, 16, q = prime_above(q + 1, 16));
  };
  const auto in_use_after = [&](uint64_t limit) {
    for (int i = 0; i < 150; ++i) check_dft(gpu, random, 16, limit = prime_above(limit + 1, 16));
    LuxMemoryUsage usage{};
    EXPECT_EQ(lux_gpu_memory_usage(gpu, &usage), LUX_OK);
    return usage.in_use;
  };
  const uint64_t before = in_use_after(1 << 21);
  {
    const std::jthread threads[] = {std::jthread(work, 1), std::jthread(work, 2), std::jthread(work, 3)};
  }
  EXPECT_EQ(in_use_after(1 << 22), before);
}

TEST_P(Rings, AForkedChildHasItsOwnCache) {
  if (on_gpu()) GTEST_SKIP() << "a child cannot use its parent's GPU";
  const std::jthread busy([&](const std::stop_token& stop) {
    Words data(4);
    while (!stop.stop_requested()) lux_ntt_forward(gpu, data.data(), 4, 998244353);
  });
  for (int round = 0; round < 8; ++round) {
    const pid_t child = fork_child();
    if (child == 0) {
      alarm(60);
      Words data{1, 2, 3, 4};
      _exit(lux_ntt_forward(gpu, data.data(), 4, 998244353) == LUX_OK && data[1] == 173167434 ? 0 : 1);
    }
    int status = -1;
    ASSERT_EQ(waitpid(child, &status, 0), child);
    EXPECT_EQ(status, 0);
  }
}

TEST_P(Rings, FitASmallStack) {
  run_on_small_stack([&] {
    check_dft(gpu, random, 1 << 15, kGoldilocks);
    check_product(gpu, random, random_words(random, 1 << 14), random_words(random, 1 << 14), 0);
  });
}

}  // namespace
}  // namespace lux::test::ring
