// The transforms of lux/gpu/fhe/ring.h.
#include <cfenv>
#include <thread>

#include "conformance/ring/fixture.hpp"

namespace lux::test::ring {
namespace {

uint64_t order_of(size_t size, LuxRingKind kind) { return kind == LUX_RING_CYCLIC ? size : 2 * size; }

TEST_P(Rings, EverySizeKindAndOrder) {
  const uint32_t most = long_tests() ? 25 : on_gpu() ? sized(21, 17) : 16;
  for (uint32_t bits = 0; bits <= most; ++bits) {
    const size_t size = size_t{1} << bits, count = bits < 15 ? 3 : 1;
    const Words primes{prime_below(uint64_t{1} << 60, 2 * size), kGoldilocks,
                       prime_below(uint64_t{1} << 50, 2 * size), prime_below(0, 2 * size)};
    for (size_t form = 0; form < 4; ++form) {
      // The largest sizes take one prime for each form.
      for (size_t i = 0; i < (bits <= 13 ? primes.size() : 1); ++i) {
        const Shape shape{size, {primes[(form + bits + i) % 4]}, kKinds[form % 2], kOrders[form / 2]};
        check_transforms(shape, random_words(random, count * size), bits <= 13 ? 12 : 3);
      }
    }
  }
}

// Lazy sums are largest for the largest words and the largest residues.
TEST_P(Rings, ExtremeWordsAtEveryEdgePrime) {
  for (const size_t size : {16, 128, 8192}) {
    for (const uint64_t q : edge_primes(2 * size)) {
      const Shape shape{size, {q}, kKinds[random() % 2], kOrders[random() % 2]};
      Words input(4 * size, ~uint64_t{0});
      std::fill_n(input.begin(), size, q - 1);
      for (size_t i = size; i < 2 * size; ++i) input[i] = random() % 2 * (q - 1);
      for (size_t i = 2 * size; i < 3 * size; ++i) input[i] = random() % q;
      check_transforms(shape, input, 8);

      Words values(size, q - 1), expected(size);
      expected[0] = q - 1;
      ASSERT_OK(lux_ring_inverse(gpu, create(shape).get(), host(values), 1, host(values), nullptr));
      EXPECT_TRUE(same(values, expected)) << shape;
    }
  }
}

TEST_P(Rings, ManyPrimesWithTheCallersRoots) {
  for (const size_t size : {1, 8, 512, 1 << 13}) {
    for (const uint64_t limit : {uint64_t{1} << 60, ~uint64_t{0}}) {
      for (const LuxRingKind kind : kKinds) {
        Shape shape{size, edge_primes(2 * size), kind, kOrders[random() % 2]};
        std::erase_if(shape.moduli, [&](uint64_t q) { return q > limit; });
        for (const uint64_t q : shape.moduli) {
          shape.roots.push_back(power(default_root(q, order_of(size, kind)), random() | 1, q));
        }
        check_transforms(shape, random_words(random, 3 * shape.element()), 40);
      }
    }
  }
}

TEST_P(Rings, TheSmallestRoot) {
  for (const auto& [q, order] :
       {std::pair<uint64_t, uint64_t>{3, 1}, {3, 2}, {7681, 512}, {12289, 2048}, {12289, 4}}) {
    uint64_t expected = 1, root = 0;
    while (order > 1 && power(expected, order / 2, q) != q - 1) ++expected;
    ASSERT_OK(lux_ring_smallest_root(q, order, &root));
    EXPECT_EQ(root, expected);
  }
  uint64_t zeta = 0;
  ASSERT_OK(lux_ring_smallest_root(8380417, 512, &zeta));
  EXPECT_EQ(zeta, 1753U) << "FIPS 204's root";
}

TEST_P(Rings, TransformsInAnyMemory) {
  for (const size_t size : {4, 1 << 13}) {
    const Shape shape{
        size, {prime_below(uint64_t{1} << 60, 2 * size), 65537}, LUX_RING_NEGACYCLIC, LUX_RING_NATURAL};
    const Ring ring = create(shape);
    const Words input = shape.reduced(random_words(random, 3 * shape.element()));
    Words values(input.size());
    ASSERT_OK(lux_ring_forward(gpu, ring.get(), host(input), 3, host(values), nullptr));
    for (const LuxMemory from : kMemories) {
      const LuxBuffer first = place(from, input);
      for (const LuxMemory to : kMemories) {
        const LuxBuffer second = place(to, Words(input.size()));
        ASSERT_OK(lux_ring_forward(gpu, ring.get(), first, 3, second, nullptr));
        EXPECT_TRUE(same(read(first), input));
        ASSERT_OK(lux_ring_inverse(gpu, ring.get(), second, 3, first, nullptr));
        EXPECT_TRUE(same(read(second), values)) << from << ' ' << to;
      }
      ASSERT_OK(lux_ring_forward(gpu, ring.get(), first, 3, first, nullptr));
      EXPECT_TRUE(same(read(first), values)) << from;
      ASSERT_OK(lux_ring_inverse(gpu, ring.get(), first, 3, first, nullptr));
      EXPECT_TRUE(same(read(first), input)) << from;
    }
  }
}

TEST_P(Rings, AnyNumberOfThreads) {
  for (const int threads : {1, 2, 5}) {
    ASSERT_OK(lux_cpu_set_max_threads(threads));
    for (const auto& [bits, count] : {std::pair{9, 131}, {15, 3}, {17, 1}}) {
      const size_t size = size_t{1} << bits;
      const Shape shape{
          size, {prime_below(uint64_t{1} << 50, 2 * size)}, kKinds[threads % 2], LUX_RING_NATURAL};
      check_transforms(shape, random_words(random, count * size), 2);
    }
  }
}

TEST_P(Rings, IgnoreTheCallersRoundingMode) {
  const Shape shape{1 << 15, {prime_below(uint64_t{1} << 50, 1 << 16)}};
  ASSERT_EQ(std::fesetround(FE_UPWARD), 0);
  check_transforms(shape, random_words(random, 3 * shape.size, shape.moduli[0]), 2);
  EXPECT_EQ(std::fegetround(), FE_UPWARD);
  std::fesetround(FE_TONEAREST);
}

TEST_P(Rings, ARingOutlivesItsContextAndItsCpuLevel) {
  const Shape shape{1024, edge_primes(2048)};
  const LuxRingOptions options = shape.options();
  ASSERT_OK(lux_cpu_set_max_level(GetParam().level == LUX_CPU_AVX512 ? LUX_CPU_PORTABLE : LUX_CPU_AVX512));
  LuxGPU* maker = lux_gpu_create_with_backend(backend());
  LuxRing* made = nullptr;
  ASSERT_OK(lux_ring_create(maker, &options, &made));
  const Ring ring(made, lux_ring_destroy);
  lux_gpu_destroy(maker);
  ASSERT_OK(lux_cpu_set_max_level(GetParam().level));
  EXPECT_GE(lux_ring_memory(made), 16 * shape.element());

  const Words input = random_words(random, shape.element());
  const std::array buffers{place(LUX_MEMORY_DEVICE, input), place(LUX_MEMORY_HOST, input),
                           place(LUX_MEMORY_DEVICE, input)};
  const auto work = [&](LuxBuffer data) {
    LuxStream* stream = lux_stream_create(gpu);
    EXPECT_EQ(lux_ring_forward(gpu, made, data, 1, data, stream), LUX_OK);
    const Words values = read(data, stream);
    for (size_t word = 5; word < values.size(); word += 701)
      EXPECT_EQ(values[word], shape.value_at(input, word));
    lux_stream_destroy(stream);
  };
  const std::jthread threads[] = {std::jthread(work, buffers[0]), std::jthread(work, buffers[1]),
                                  std::jthread(work, buffers[2])};
}

}  // namespace
}  // namespace lux::test::ring
