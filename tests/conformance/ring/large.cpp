// Work that a GPU cuts into pieces. WebGPU binds 128 MiB at a time under its default limits, and less than 2
// GiB under any.
#include <set>

#include "conformance/ring/fixture.hpp"

namespace lux::test::ring {
namespace {

class LargeRingBatches : public Rings {};
LUX_ON_GPUS(LargeRingBatches);

TEST_P(LargeRingBatches, RunInPieces) {
  for (const uint32_t bits : {9, 17}) {
    const size_t size = size_t{1} << bits;
    const Shape shape{size,
                      {prime_below(uint64_t{1} << 60, 2 * size), 998244353, 2013265921},
                      LUX_RING_NEGACYCLIC,
                      LUX_RING_NATURAL};
    const size_t count = (sized(on_wgpu() ? 140 : 270, 12) << 20) / 8 / shape.element();
    const Ring ring = create(shape);
    const Words input = random_words(random, count * shape.element());
    Words values(input.size());
    ASSERT_OK(lux_ring_forward(gpu, ring.get(), host(input), count, host(values), nullptr));
    for (const size_t word : spots(random, input.size(), 8))
      EXPECT_EQ(values[word], shape.value_at(input, word));
    const LuxBuffer data = place(LUX_MEMORY_DEVICE, input);
    ASSERT_OK(lux_ring_forward(gpu, ring.get(), data, count, data, nullptr));
    EXPECT_TRUE(same(read(data), values)) << bits;

    ASSERT_OK(lux_ring_pointwise(gpu, ring.get(), data, data, count, 0, data, nullptr));
    const Words squares = read(data);
    for (const size_t i : spots(random, input.size(), 1000))
      ASSERT_EQ(squares[i], times(values[i], values[i], shape.modulus_at(i))) << i;
  }
}

TEST_P(LargeRingBatches, AnElementOfManyPrimesIsLargerThanABinding) {
  Shape shape{sized(1 << 20, 1 << 10), {prime_below(0, 1 << 21)}, LUX_RING_NEGACYCLIC, LUX_RING_NATURAL};
  while (shape.moduli.size() < 17) shape.moduli.push_back(prime_below(shape.moduli.back(), 1 << 21));
  const Words words = random_words(random, shape.element());
  check_transforms(shape, words, 6);

  const LuxBuffer data = place(LUX_MEMORY_DEVICE, words);
  ASSERT_OK(lux_ring_pointwise(gpu, create(shape).get(), data, data, 1, LUX_RING_ACCUMULATE, data, nullptr));
  const Words sums = read(data);
  for (const size_t i : spots(random, words.size(), 1000)) {
    const uint64_t q = shape.modulus_at(i);
    ASSERT_EQ(sums[i], plus(words[i], times(words[i], words[i], q), q)) << i;
  }
}

// With few terms, a value is quick to compute.
TEST_P(LargeRingBatches, APolynomialIsLargerThanABinding) {
  const size_t n = sized(1 << 28, 1 << 25);
  if (!long_tests()) GTEST_SKIP() << "a long test";
  if (!has_buffers_of(9 * n)) GTEST_SKIP() << kNoSuchBuffer;
  const uint64_t root = default_root(kGoldilocks, n);
  const std::vector<size_t> terms = spots(random, n, 30);
  Words data(n);
  for (const size_t j : terms) data[j] = j + 1;
  const Words input = data;
  ASSERT_OK(lux_ntt_forward(gpu, data.data(), n, kGoldilocks));
  for (const size_t i : spots(random, n, 300)) {
    uint64_t value = 0;
    for (const size_t j : std::set(terms.begin(), terms.end()))
      value = plus(value, times(input[j], power(root, i * j, kGoldilocks), kGoldilocks), kGoldilocks);
    ASSERT_EQ(data[i], value) << i;
  }
  ASSERT_OK(lux_ntt_inverse(gpu, data.data(), n, kGoldilocks));
  EXPECT_TRUE(same(data, input));
}

TEST_P(LargeRingBatches, AProductsResiduesAreLargerThanABinding) {
  const size_t n = sized(1 << 26, 1 << 23), shift = n / 3;
  if (!long_tests()) GTEST_SKIP() << "a long test";
  if (!has_buffers_of(100 * n)) GTEST_SKIP() << kNoSuchBuffer;
  const Words a = random_words(random, n);
  Words b(n);
  const uint64_t factor = b[shift] = random();
  ASSERT_OK(lux_poly_mul(gpu, a.data(), b.data(), b.data(), n, 0));
  size_t wrong = 0;
  for (size_t i = 0; i < n; ++i) wrong += b[i] != (i < shift ? -factor : factor) * a[(i - shift) % n] ? 1 : 0;
  EXPECT_EQ(wrong, 0U);
}

}  // namespace
}  // namespace lux::test::ring
