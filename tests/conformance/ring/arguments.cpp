#include "conformance/ring/fixture.hpp"

namespace lux::test::ring {
namespace {

constexpr uint64_t kPrime = 12289;

TEST_P(Rings, NttRefusesBadArguments) {
  const Words original = random_words(random, 8192);
  Words data = original;
  uint64_t* polys[] = {data.data(), data.data() + 4};
  struct Bad {
    size_t n;
    uint64_t modulus;
    const char* argument;
  };
  // The composites are a square, a Carmichael number, and strong pseudoprimes to the first 4 and 9 prime
  // bases.
  for (const auto& [n, q, argument] : {Bad{0, kPrime, "n"},
                                       {3, kPrime, "n"},
                                       {size_t{1} << 63, kPrime, "n"},
                                       {8192, kPrime, "n"},
                                       {2, 2, "n"},
                                       {4, 0, "modulus"},
                                       {1, 0, "modulus"},
                                       {4, 1, "modulus"},
                                       {1, 4, "modulus"},
                                       {4, kPrime * kPrime, "modulus"},
                                       {4, 561, "modulus"},
                                       {2, 3215031751, "modulus"},
                                       {2, 3825123056546413051, "modulus"},
                                       {2, ~uint64_t{0}, "modulus"}}) {
    EXPECT_TRUE(refused(lux_ntt_forward(gpu, data.data(), n, q), "lux_ntt_forward", argument))
        << n << ' ' << q;
    EXPECT_TRUE(refused(lux_ntt_inverse(gpu, data.data(), n, q), "lux_ntt_inverse", argument));
    EXPECT_TRUE(refused(lux_ntt_batch(gpu, polys, 1, n, q), "lux_ntt_batch", argument));
  }
  EXPECT_TRUE(refused(lux_ntt_forward(gpu, nullptr, 4, kPrime), "lux_ntt_forward", "data"));
  EXPECT_EQ(lux_ntt_forward(nullptr, data.data(), 4, kPrime), LUX_ERROR_INVALID_ARGUMENT);
  EXPECT_TRUE(refused(lux_ntt_batch(gpu, nullptr, 1, 4, kPrime), "lux_ntt_batch", "polys"));
  EXPECT_TRUE(refused(lux_ntt_batch(gpu, polys, SIZE_MAX / 8, 4, kPrime), "lux_ntt_batch", "count"));
  EXPECT_TRUE(refused(lux_ntt_batch(gpu, polys, 2, 8, kPrime), "lux_ntt_batch", "polys"));
  polys[1] = nullptr;
  EXPECT_TRUE(refused(lux_ntt_batch(gpu, polys, 2, 4, kPrime), "lux_ntt_batch", "polys[1]"));
  ASSERT_OK(lux_ntt_batch(gpu, nullptr, 0, 4, kPrime));

  const uint64_t* in = original.data();
  EXPECT_TRUE(refused(lux_poly_mul(gpu, nullptr, in, data.data(), 4, 0), "lux_poly_mul", "a"));
  EXPECT_TRUE(refused(lux_poly_mul(gpu, in, nullptr, data.data(), 4, 0), "lux_poly_mul", "b"));
  EXPECT_TRUE(refused(lux_poly_mul(gpu, in, in, nullptr, 4, 0), "lux_poly_mul", "result"));
  EXPECT_TRUE(refused(lux_poly_mul(gpu, in, in, data.data(), 4, 1), "lux_poly_mul", "modulus"));
  for (const size_t n : {size_t{0}, size_t{6}, size_t{1} << 62}) {
    EXPECT_TRUE(refused(lux_poly_mul(gpu, in, in, data.data(), n, 0), "lux_poly_mul", "n"));
  }
  EXPECT_TRUE(same(data, original));
}

TEST_P(Rings, CreateRefusesBadOptions) {
  LuxRing* ring = nullptr;
  const auto refuses = [&](const LuxRingOptions& options, const char* argument) {
    return refused(lux_ring_create(gpu, &options, &ring), "lux_ring_create", argument);
  };
  const uint64_t root = default_root(kPrime, 16);
  EXPECT_TRUE(refuses(Shape{0, {kPrime}}.options(), "size"));
  EXPECT_TRUE(refuses(Shape{12, {kPrime}}.options(), "size"));
  EXPECT_TRUE(refuses(Shape{8, {}}.options(), "modulus_count"));
  EXPECT_TRUE(refuses({8, nullptr, 1, {}, {}, nullptr}, "moduli"));
  EXPECT_TRUE(refuses(Shape{4096, {kPrime}}.options(), "moduli[0]"));
  for (const uint64_t q : {0, 1, 2, 33})
    EXPECT_TRUE(refuses(Shape{1, {kPrime, q}, LUX_RING_CYCLIC}.options(), "moduli[1]"));
  EXPECT_TRUE(refuses(Shape{8, {kPrime}, static_cast<LuxRingKind>(2)}.options(), "kind"));
  EXPECT_TRUE(refuses(Shape{8, {kPrime}, {}, static_cast<LuxRingOrder>(2)}.options(), "order"));
  for (const uint64_t bad : {uint64_t{0}, uint64_t{1}, times(root, root, kPrime), root + kPrime}) {
    EXPECT_TRUE(refuses(Shape{8, {kPrime}, {}, {}, {bad}}.options(), "roots[0]"));
  }
  EXPECT_TRUE(refuses(Shape{8, {kPrime}, LUX_RING_CYCLIC, {}, {root}}.options(), "roots[0]"));
  EXPECT_TRUE(refused(lux_ring_create(gpu, nullptr, &ring), "lux_ring_create", "options"));
  EXPECT_EQ(ring, nullptr);
  const LuxRingOptions good{8, &kPrime, 1, {}, {}, nullptr};
  EXPECT_TRUE(refused(lux_ring_create(gpu, &good, nullptr), "lux_ring_create", "ring"));
  lux_ring_destroy(nullptr);
  EXPECT_EQ(lux_ring_memory(nullptr), 0U);

  uint64_t found = 7;
  for (const auto& [q, order] : {std::pair<uint64_t, uint64_t>{kPrime, 0},
                                 {kPrime, 3},
                                 {kPrime, 8192},
                                 {33, 2},
                                 {kGoldilocks, 1 << 30}}) {
    EXPECT_EQ(lux_ring_smallest_root(q, order, &found), LUX_ERROR_INVALID_ARGUMENT);
  }
  EXPECT_EQ(lux_ring_smallest_root(kPrime, 2, nullptr), LUX_ERROR_INVALID_ARGUMENT);
  EXPECT_EQ(found, 7U);
}

TEST_P(Rings, CallsRefuseBadBuffers) {
  const Ring owned = create({8, {kPrime}});
  const LuxRing* ring = owned.get();
  const Words original = random_words(random, 40);
  const LuxBuffer all = place(LUX_MEMORY_DEVICE, original);
  const LuxBuffer two = lux_buffer_slice(all, 0, 128), later = lux_buffer_slice(all, 64, 128);
  const LuxBuffer apart = lux_buffer_slice(all, 128, 128), odd = lux_buffer_slice(all, 129, 128);
  for (const auto& [call, name] :
       {std::pair{&lux_ring_forward, "lux_ring_forward"}, {&lux_ring_inverse, "lux_ring_inverse"}}) {
    EXPECT_TRUE(refused(call(gpu, nullptr, two, 2, two, nullptr), name, "ring"));
    EXPECT_TRUE(refused(call(gpu, ring, {}, 2, two, nullptr), name, "input"));
    EXPECT_TRUE(refused(call(gpu, ring, all, 3, two, nullptr), name, "output"));
    EXPECT_TRUE(refused(call(gpu, ring, odd, 2, two, nullptr), name, "input"));
    EXPECT_TRUE(refused(call(gpu, ring, later, 2, two, nullptr), name, "output"));
    EXPECT_TRUE(refused(call(gpu, ring, two, SIZE_MAX / 8, two, nullptr), name, "count"));
    ASSERT_OK(call(gpu, ring, {}, 0, {}, nullptr));
  }
  for (const auto& [call, name] :
       {std::pair{&lux_ring_pointwise, "lux_ring_pointwise"}, {&lux_ring_multiply, "lux_ring_multiply"}}) {
    const uint32_t foreign = call == lux_ring_pointwise ? LUX_RING_VALUES : LUX_RING_ACCUMULATE;
    EXPECT_TRUE(refused(call(gpu, ring, two, two, 2, foreign, two, nullptr), name, "flags"));
    EXPECT_TRUE(refused(call(gpu, ring, {}, apart, 2, 0, two, nullptr), name, "a"));
    EXPECT_TRUE(refused(call(gpu, ring, apart, later, 2, 0, two, nullptr), name, "b"));
    EXPECT_TRUE(refused(call(gpu, ring, apart, two, 2, LUX_RING_SHARED, two, nullptr), name, "b"));
    EXPECT_TRUE(refused(call(gpu, ring, two, two, 2, 0, odd, nullptr), name, "output"));
    ASSERT_OK(call(gpu, ring, {}, {}, 0, LUX_RING_SHARED, {}, nullptr));
  }
  EXPECT_TRUE(same(read(all), original));

  if (!on_gpu()) return;
  ASSERT_OK(lux_gpu_set_backend(gpu, LUX_BACKEND_CPU));
  EXPECT_TRUE(refused(lux_ring_forward(gpu, ring, host(original), 1, host(original), nullptr),
                      "lux_ring_forward", "ring"));
}

}  // namespace
}  // namespace lux::test::ring
