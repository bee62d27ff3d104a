// Resident bases: ranges, batches, budgets and lifetime.
#include <algorithm>
#include <thread>

#include "fixture.hpp"

namespace lux::test {
namespace {

TEST_P(Msm, RangesAndBatchesOfBases) {
  struct Shape {
    size_t first, count, batch;
  };
  for (const LuxGroup id : kGroups) {
    const Group& group = Group::of(id);
    const size_t size = on_real_gpu() ? 20'000 : 300;
    std::vector<Shape> shapes{{1, size - 1, 1},        {size - 1, 1, 1}, {0, size, 2},
                              {size / 3, size / 2, 3}, {17, 1, 19},      {5, 33, 9}};
    if (on_real_gpu()) shapes.push_back({100, 4096, 64});
    Terms terms(Pool::in_subgroup(id), size);
    const Bases all_bases[] = {make_bases(terms, 0), make_bases(terms, kAmple)};
    for (const auto& [first, count, batch] : shapes) {
      SCOPED_TRACE(testing::Message() << group.name << ", " << batch << " of " << count << " from " << first);
      terms.scalars = random_scalars(count * batch);
      if (batch > 2) std::fill_n(&terms.scalars[count], count, Scalar{});  // one sum is infinity
      const Bytes scalars = terms.scalar_bytes(), expected = terms.sums(first, count, batch);
      const LuxBuffer resident = upload(LUX_MEMORY_DEVICE, scalars.data(), scalars.size());
      for (const Bases& bases : all_bases) {
        EXPECT_EQ(sums(group, bases, first, count, plain(host(scalars)), batch), to_hex(expected));
        const LuxBuffer results =
            upload(LUX_MEMORY_DEVICE, poisoned_results(group, batch).data(), expected.size());
        ASSERT_OK(lux_msm_bases(gpu, bases.get(), first, count, plain(resident), batch, results, nullptr));
        EXPECT_EQ(to_hex(download(results)), to_hex(expected));
      }
    }
  }
}

// More sums than a grid has rows.
TEST_P(Msm, AVeryLongBatch) {
  constexpr size_t kCount = 2, kDistinct = 7;
  const size_t batch = kDistinct * (on_real_gpu() ? 10'000 : sized(150, 20));
  Terms terms(Pool::in_subgroup(LUX_GROUP_BN254_G1), kCount);
  terms.scalars = random_scalars(kCount * kDistinct);
  const std::string period = to_hex(terms.sums(0, kCount, kDistinct));
  std::string expected;
  while (expected.size() < period.size() / kDistinct * batch) expected += period;
  while (terms.scalars.size() < kCount * batch) {
    terms.scalars.push_back(terms.scalars[terms.scalars.size() % (kCount * kDistinct)]);
  }
  const Bytes scalars = terms.scalar_bytes();
  for (const uint64_t budget : {uint64_t{0}, kAmple}) {
    EXPECT_TRUE(sums(terms.pool.group, make_bases(terms, budget), 0, kCount, plain(host(scalars)), batch) ==
                expected);
  }
}

TEST_P(Msm, EveryBudgetIsKept) {
  for (const LuxGroup id : kGroups) {
    for (const Pool* pool : {&Pool::in_subgroup(id), &Pool::on_curve(id)}) {
      const bool thorough = on_real_gpu() || id == LUX_GROUP_BN254_G1;
      const Terms terms(*pool, on_real_gpu() ? 3000 : sized(100, 30));
      const Bytes points = terms.points(), scalars = terms.scalar_bytes();
      const std::string expected = to_hex(terms.sum());
      const uint64_t least = lux_bases_memory(make_bases(terms, 0).get());
      ASSERT_GE(least, terms.size() * pool->group.coordinate_bytes());
      LuxBases* none = nullptr;
      EXPECT_TRUE(refused(lux_bases_create(gpu, id, affine(host(points)), terms.size(), least - 1,
                                           LUX_BASES_ANY_SUBGROUP, &none, nullptr),
                          "lux_bases_create", "memory_budget"));

      std::vector<uint64_t> budgets{least, 3 * least - 1, 7 * least, UINT64_MAX};
      for (uint64_t rows = 3; thorough && rows <= 40; ++rows) budgets.push_back(rows * least);
      for (const uint64_t budget : budgets) {
        const Bases bases = make_bases(terms, budget);
        EXPECT_GE(lux_bases_memory(bases.get()), least);
        EXPECT_LE(lux_bases_memory(bases.get()), budget);
        EXPECT_EQ(sums(pool->group, bases, 0, terms.size(), plain(host(scalars)), 1), expected)
            << pool->group.name << ", budget " << budget << " over " << least;
      }
    }
  }
  EXPECT_EQ(lux_bases_memory(nullptr), 0);
}

TEST_P(Msm, BasesOutliveTheirContextAndGiveTheirMemoryBack) {
  const Terms terms(Pool::in_subgroup(LUX_GROUP_BN254_G1), 2000);
  const auto in_use = [&] {
    LuxMemoryUsage usage{};
    EXPECT_EQ(lux_gpu_sync(gpu), LUX_OK);
    EXPECT_EQ(lux_gpu_memory_usage(gpu, &usage), LUX_OK);
    return usage.in_use;
  };
  LuxGPU* maker = lux_gpu_create_with_backend(backend());
  LuxBases* made = nullptr;
  ASSERT_OK(lux_bases_create(maker, LUX_GROUP_BN254_G1, affine(host(terms.points())), terms.size(), kAmple, 0,
                             &made, nullptr));
  Bases bases(made, lux_bases_destroy);
  lux_gpu_destroy(maker);
  EXPECT_EQ(sums(terms.pool.group, bases, 0, terms.size(), plain(host(terms.scalar_bytes())), 1),
            to_hex(terms.sum()));
  const uint64_t before = in_use(), held = lux_bases_memory(made);
  bases.reset();
  EXPECT_LE(in_use() + held, before);
  lux_bases_destroy(nullptr);
}

TEST_P(Msm, BasesServeEveryCpuLevel) {
  for (const LuxGroup id : kGroups) {
    const Terms terms(Pool::in_subgroup(id), 200);
    ASSERT_OK(lux_cpu_set_max_level(GetParam().level));
    const Bases bases = make_bases(terms, kAmple);
    for (const LuxCpuLevel level : {LUX_CPU_PORTABLE, LUX_CPU_AVX2, LUX_CPU_AVX512}) {
      ASSERT_OK(lux_cpu_set_max_level(level));
      EXPECT_EQ(sums(terms.pool.group, bases, 0, terms.size(), plain(host(terms.scalar_bytes())), 1),
                to_hex(terms.sum()))
          << terms.pool.group.name << " at level " << level;
    }
  }
}

TEST_P(Msm, ManyThreadsShareOneSetOfBases) {
  const Terms terms(Pool::in_subgroup(LUX_GROUP_BLS12_381_G1), on_real_gpu() ? 30'000 : 500);
  const Group& group = terms.pool.group;
  const Bases bases = make_bases(terms, kAmple);
  const Bytes scalars = terms.scalar_bytes(), points = terms.points();
  const auto work = [&](size_t index) {
    const size_t count = terms.size() - 50 * index;
    const std::shared_ptr<LuxStream> stream(index % 2 == 0 ? lux_stream_create(gpu) : nullptr,
                                            lux_stream_destroy);
    const Bytes expected = terms.sums(index, count, 1);
    for (int round = 0; round < 3; ++round) {
      const Bytes result = poisoned_results(group);
      ASSERT_OK(
          lux_msm_bases(gpu, bases.get(), index, count, plain(host(scalars)), 1, host(result), stream.get()));
      EXPECT_EQ(result, expected) << "thread " << index;
    }
    EXPECT_EQ(sum(group, plain(host(scalars)), affine(host(points)), count), to_hex(terms.sums(0, count, 1)));
  };
  std::vector<std::jthread> threads(8);
  for (size_t i = 0; i < threads.size(); ++i) threads[i] = std::jthread(work, i);
}

}  // namespace
}  // namespace lux::test
