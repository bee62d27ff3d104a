// The products of lux/gpu/fhe/ring.h.
#include "conformance/ring/fixture.hpp"

namespace lux::test::ring {
namespace {

Words pointwise(const Shape& shape, const Words& a, const Words& b, Words sum) {
  for (size_t i = 0; i < a.size(); ++i) {
    const uint64_t q = shape.modulus_at(i);
    sum[i] = plus(sum[i], times(a[i], b[i % b.size()], q), q);
  }
  return sum;
}

TEST_P(Rings, PointwiseProducts) {
  for (const size_t size : {1, 4, 8, 256}) {
    const Shape shape{size, edge_primes(2 * size)};
    const Ring ring = create(shape);
    for (uint32_t flags = 0; flags <= (LUX_RING_SHARED | LUX_RING_ACCUMULATE); ++flags) {
      // Residues, with a few larger words and a few of the largest residue.
      const auto operand = [&](size_t count) {
        Words words = shape.reduced(random_words(random, count * shape.element()));
        for (size_t i = 0; i < words.size(); i += 1 + random() % 20) words[i] = shape.modulus_at(i) - 1;
        for (size_t i = 0; i < words.size(); i += 1 + random() % 900) words[i] = ~(random() % 2 * random());
        return words;
      };
      const Words a = operand(5), b = operand((flags & LUX_RING_SHARED) != 0 ? 1 : 5);
      Words output = operand(5);
      const Words expected =
          pointwise(shape, a, b, (flags & LUX_RING_ACCUMULATE) != 0 ? output : Words(a.size()));
      ASSERT_OK(lux_ring_pointwise(gpu, ring.get(), host(a), host(b), 5, flags, host(output), nullptr));
      EXPECT_TRUE(same(output, expected)) << "flags " << flags << shape;
    }
  }
}

TEST_P(Rings, MultiplyIsTheSchoolbookProduct) {
  for (const auto& [size, count] : {std::pair<size_t, size_t>{1, 2}, {16, 3}, {1024, 45}, {1 << 13, 2}}) {
    for (const uint32_t flags : {0U, LUX_RING_SHARED, LUX_RING_VALUES, LUX_RING_SHARED | LUX_RING_VALUES}) {
      const Words moduli{prime_below(uint64_t{1} << 50, 2 * size),
                         prime_below(uint64_t{1} << (60 + flags % 2 * 3), 2 * size)};
      const Shape shape{size, moduli, kKinds[random() % 2], kOrders[random() % 2]};
      const Ring ring = create(shape);
      const size_t b_count = (flags & LUX_RING_SHARED) != 0 ? 1 : count;
      const Words a = random_words(random, count * shape.element()),
                  b = random_words(random, b_count * shape.element());
      const LuxBuffer given = place(LUX_MEMORY_HOST, b);
      Words output(a.size());
      if ((flags & LUX_RING_VALUES) != 0) {
        ASSERT_OK(lux_ring_forward(gpu, ring.get(), host(b), b_count, given, nullptr));
      }
      ASSERT_OK(lux_ring_multiply(gpu, ring.get(), host(a), given, count, flags, host(output), nullptr));
      for (const size_t i : spots(random, a.size(), 10)) {
        const uint64_t expected = product_at(shape.polynomial_at(a, i), shape.polynomial_at(b, i % b.size()),
                                             i % size, shape.modulus_at(i), shape.kind);
        ASSERT_EQ(output[i], expected) << "word " << i << " flags " << flags << shape;
      }
    }
  }
}

TEST_P(Rings, ProductsInAnyMemoryAndInPlace) {
  const Shape shape{512, {12289, prime_below(uint64_t{1} << 60, 1024)}};
  const Ring ring = create(shape);
  for (const auto& [call, flags] : {std::pair{&lux_ring_pointwise, 0U},
                                    {&lux_ring_multiply, 0U},
                                    {&lux_ring_multiply, LUX_RING_VALUES},
                                    {&lux_ring_multiply, LUX_RING_SHARED | LUX_RING_VALUES}}) {
    const size_t count = (flags & LUX_RING_SHARED) != 0 ? 1 : 3;
    const Words a = random_words(random, count * shape.element()), b = random_words(random, a.size());
    Words expected(a.size()), square(a.size());
    ASSERT_OK(call(gpu, ring.get(), host(a), host(b), count, flags, host(expected), nullptr));
    ASSERT_OK(call(gpu, ring.get(), host(a), host(Words(a)), count, flags, host(square), nullptr));
    for (const LuxMemory left : kMemories) {
      for (const LuxMemory right : kMemories) {
        for (size_t target = 0; target < 4; ++target) {
          const std::array buffers{place(left, a), place(right, b), place(LUX_MEMORY_HOST, a),
                                   place(LUX_MEMORY_DEVICE, a)};
          ASSERT_OK(call(gpu, ring.get(), buffers[0], buffers[1], count, flags, buffers[target], nullptr));
          for (size_t i = 0; i < 4; ++i) {
            EXPECT_TRUE(same(read(buffers[i]), i == target ? expected
                                               : i == 1    ? b
                                                           : a))
                << left << right << target << i;
          }
        }
      }
      const LuxBuffer all = place(left, a);
      ASSERT_OK(call(gpu, ring.get(), all, all, count, flags, all, nullptr));
      EXPECT_TRUE(same(read(all), square)) << left;
    }
  }
}

}  // namespace
}  // namespace lux::test::ring
