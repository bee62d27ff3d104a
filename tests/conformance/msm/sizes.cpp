// Random sums of every size that takes its own path.
#include <blst.h>

#include "fixture.hpp"

namespace lux::test {
namespace {

TEST_P(Msm, CommonSizes) {
  for (const LuxGroup id : kGroups) {
    for (const size_t count : {0, 1, 256, 1023, 4096, 24'000, 65'536}) {
      if (count <= sized(SIZE_MAX, 1023)) expect_sum(Terms(Pool::in_subgroup(id), count));
    }
  }
  EXPECT_EQ(lux_gpu_last_backend(gpu), backend());
}

// A window's width grows with the logarithm of the size, so steps of 3/2 meet every one.
TEST_P(Msm, EveryWindowWidth) {
  for (const LuxGroup id : kGroups) {
    const size_t most = on_real_gpu() || long_tests() ? 300'000
                        : id == LUX_GROUP_BN254_G1    ? sized(100'000, 10'000)
                                                      : sized(1500, 100);
    for (size_t count = 2; count <= most; count += count / 2) expect_sum(Terms(Pool::in_subgroup(id), count));
  }
}

TEST_P(Msm, EveryWindowWidthOfBases) {
  for (const LuxGroup id : kGroups) {
    const size_t most = on_real_gpu() || long_tests() ? 140'000
                        : id == LUX_GROUP_BN254_G1    ? sized(5000, 1100)
                                                      : sized(300, 40);
    for (size_t count = 1; count <= most; count = 2 * count + 1) {
      expect_sum_of_bases(Terms(Pool::in_subgroup(id), count));
    }
  }
}

TEST_P(Msm, AnyNumberOfThreads) {
  for (const int threads : {1, 3, 16}) {
    ASSERT_OK(lux_cpu_set_max_threads(threads));
    for (const size_t count : {5, 700})
      expect_sum_every_way(Terms(Pool::in_subgroup(LUX_GROUP_BN254_G1), count));
    expect_sum(Terms(Pool::in_subgroup(LUX_GROUP_BN254_G1), sized(10'000, 1000)));
  }
}

// The CPU takes these in the long form only.
TEST_P(Msm, MillionsOfTerms) {
  const size_t million = on_real_gpu() || long_tests() ? size_t{1} << 20 : 0;
  if (million == 0) GTEST_SKIP() << "without a real GPU it needs LUX_LONG_TESTS";
  for (const LuxGroup id : kGroups) {
    const Terms terms(Pool::in_subgroup(id), million);
    on_real_gpu() ? expect_sum_every_way(terms) : expect_sum(terms);
  }
  if (!on_real_gpu()) return;
  for (const LuxGroup id : {LUX_GROUP_BLS12_381_G1, LUX_GROUP_BN254_G1}) {
    expect_sum_every_way(Terms(Pool::in_subgroup(id), 4 * million + 12'345));
    if (long_tests()) expect_sum_every_way(Terms(Pool::in_subgroup(id), 16 * million));
  }
}

// Points that are all different, in the arrays that blst itself takes.
template <class Jacobian, class Affine>
struct Blst {
  const Jacobian* (*generator)();
  void (*add)(Jacobian*, const Jacobian*, const Jacobian*);
  void (*to_affine)(Affine*, const Jacobian* const*, size_t);
  void (*from_affine)(Jacobian*, const Affine*);
  size_t (*scratch_size)(size_t);
  void (*multiply)(Jacobian*, const Affine* const*, size_t, const byte* const*, size_t, limb_t*);

  std::vector<Affine> normalised(const std::vector<Jacobian>& points) const {
    std::vector<Affine> result(points.size());
    to_affine(result.data(), std::array<const Jacobian*, 2>{points.data()}.data(), points.size());
    return result;
  }

  std::vector<Affine> points(size_t count) const {
    Random random(count);
    std::vector<Jacobian> walk(count, *generator());
    for (size_t i = 1; i < count; ++i) add(&walk[i], &walk[i - 1], &walk[random() % i]);
    return normalised(walk);
  }

  std::string sum(const std::vector<Affine>& points, const Bytes& scalars) const {
    std::vector<limb_t> scratch(scratch_size(points.size()) / sizeof(limb_t));
    Jacobian result;
    multiply(&result, std::array<const Affine*, 2>{points.data()}.data(), points.size(),
             std::array<const byte*, 2>{scalars.data()}.data(), 256, scratch.data());
    from_affine(&result, normalised({result}).data());
    return to_hex({reinterpret_cast<const uint8_t*>(&result), sizeof result});
  }
};

TEST_P(Msm, AgreesWithBlst) {
  const auto compare = [&](LuxGroup id, const auto& blst, size_t count) {
    Random random(count);
    const auto points = blst.points(count);
    const Bytes scalars = random_bytes(random, count * LUX_SCALAR_BYTES);
    const LuxPoints xy{lux_host_buffer(points.data(), count * sizeof points[0]), LUX_POINTS_XY, 0};
    const std::string expected = blst.sum(points, scalars);
    const Group& group = Group::of(id);
    EXPECT_EQ(sum(group, plain(host(scalars)), xy, count), expected);
    EXPECT_EQ(sums(group, make_bases(group, xy, count, 0), 0, count, plain(host(scalars)), 1), expected);
  };
  const size_t count = on_real_gpu() || long_tests() ? 50'000 : 3000;
  compare(LUX_GROUP_BLS12_381_G1,
          Blst<blst_p1, blst_p1_affine>{blst_p1_generator, blst_p1_add_or_double, blst_p1s_to_affine,
                                        blst_p1_from_affine, blst_p1s_mult_pippenger_scratch_sizeof,
                                        blst_p1s_mult_pippenger},
          count);
  compare(LUX_GROUP_BLS12_381_G2,
          Blst<blst_p2, blst_p2_affine>{blst_p2_generator, blst_p2_add_or_double, blst_p2s_to_affine,
                                        blst_p2_from_affine, blst_p2s_mult_pippenger_scratch_sizeof,
                                        blst_p2s_mult_pippenger},
          count / 3);
}

}  // namespace
}  // namespace lux::test
