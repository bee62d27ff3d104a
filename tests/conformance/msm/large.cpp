// What only a GPU does, and only with millions of terms: shared inversions, and pieces that fit its memory.
#include "fixture.hpp"

namespace lux::test {
namespace {

constexpr size_t kMillion = size_t{1} << 20;

class LargeMsm : public Msm {
 protected:
  static size_t millions() { return sized(4 * kMillion, 1000); }

  // With the scalars on the device all terms are one piece, whose buckets are long enough to share
  // inversions.
  void expect_resident_sum(const Terms& terms, uint64_t budget) {
    const Group& group = terms.pool.group;
    const Bytes points = terms.points(), scalars = terms.scalar_bytes();
    const LuxScalars resident = plain(upload(LUX_MEMORY_DEVICE, scalars.data(), scalars.size()));
    const Bases bases = make_bases(group, affine(host(points)), terms.size(), budget, LUX_BASES_ANY_SUBGROUP);
    EXPECT_EQ(sums(group, bases, 0, terms.size(), resident, 1), to_hex(terms.sum()))
        << group.id << ", budget " << budget;
  }

  // Leaves about `bytes` of the device's memory free for the rest of the test.
  void leave_free(uint64_t bytes) {
    LuxMemoryUsage usage{};
    LuxDeviceInfo device{};
    ASSERT_OK(lux_gpu_memory_usage(gpu, &usage));
    ASSERT_OK(lux_gpu_set_cache_limit(gpu, 0));
    ASSERT_OK(lux_gpu_device_info(gpu, &device));
    ASSERT_OK(lux_gpu_set_cache_limit(gpu, usage.cache_limit));
    if (device.memory_available > bytes) allocate(LUX_MEMORY_DEVICE, device.memory_available - bytes);
  }
};
LUX_ON_GPUS(LargeMsm);

// A pool is small, so equal and opposite points meet in many buckets even at random.
TEST_P(LargeMsm, LongBucketsAndSpecialPointsAmongRandomOnes) {
  for (const LuxGroup id : {LUX_GROUP_BLS12_381_G1, LUX_GROUP_BLS12_381_G2, LUX_GROUP_BN254_G2}) {
    Terms terms(Pool::on_curve(id), millions() + 77);
    const Scalar common = terms.scalars[0];
    for (size_t i = 0; i < terms.size(); ++i) {
      if (i % 11 == 0) terms.scalars[i] = i % 2 == 0 ? common : Scalar{1};
      if (i % 13 == 0) terms.picks[i] = Pool::kInfinity;
    }
    for (const uint64_t budget : {uint64_t{0}, kAmple}) expect_resident_sum(terms, budget);
  }
}

// Every bucket's sum walks through infinity, and through the point that is to be added.
TEST_P(LargeMsm, OnePointAndItsOpposite) {
  for (const LuxGroup id : {LUX_GROUP_BLS12_381_G1, LUX_GROUP_BLS12_381_G2, LUX_GROUP_BN254_G2}) {
    Terms terms(Pool::in_subgroup(id), millions());
    for (uint32_t& pick : terms.picks) pick = Pool::kFirstRandom + pick % 2;
    expect_resident_sum(terms, 0);
  }
}

TEST_P(LargeMsm, ASumLargerThanTheFreeMemoryRunsInPieces) {
  const Terms terms(Pool::in_subgroup(LUX_GROUP_BLS12_381_G1), millions());  // 544 MiB
  expect_sum(terms);  // This loads the kernels and makes the staging memory.
  ASSERT_NO_FATAL_FAILURE(leave_free(uint64_t{256} << 20));
  expect_sum(terms);
}

}  // namespace
}  // namespace lux::test
