// How and where the operands may lie.
#include "fixture.hpp"
#include "support/small_stack.hpp"

namespace lux::test {
namespace {

// `bytes` after `offset` marked bytes, and before one more.
Bytes between_guards(Bytes bytes, size_t offset) {
  bytes.insert(bytes.begin(), offset, kPoison);
  bytes.push_back(kPoison);
  return bytes;
}

TEST_P(Msm, EveryFormFormatAndStride) {
  for (const LuxGroup id : kGroups) {
    const Group& group = Group::of(id);
    const Terms terms(Pool::in_subgroup(id), on_real_gpu() ? 40'001 : 101);
    const std::string expected = to_hex(terms.sum());
    for (const LuxScalarForm form : {LUX_SCALARS_PLAIN, LUX_SCALARS_MONTGOMERY}) {
      const Bytes scalars = terms.scalar_bytes(form);
      // Ed25519 has one format.
      const LuxPointFormat format =
          form == LUX_SCALARS_PLAIN || group.is_edwards() ? LUX_POINTS_AFFINE : LUX_POINTS_XY;
      const size_t size = Terms(terms.pool, 1).points(format).size();
      for (const size_t stride : {size_t{0}, size, size + 1, size + 8, size_t{512}}) {
        SCOPED_TRACE(testing::Message() << group.name << ", form " << form << ", stride " << stride);
        const Bytes bytes = terms.points(format, stride);
        const LuxPoints in_host{host(bytes), format, stride};
        const LuxPoints in_device{upload(LUX_MEMORY_DEVICE, bytes.data(), bytes.size()), format, stride};
        EXPECT_EQ(sum(group, {host(scalars), form}, in_host, terms.size()), expected);
        EXPECT_EQ(sum(group, {host(scalars), form}, in_device, terms.size()), expected);
        const Bases bases = make_bases(group, stride % 16 == 0 ? in_host : in_device, terms.size(), 0);
        EXPECT_EQ(sums(group, bases, 0, terms.size(), {host(scalars), form}, 1), expected);
      }
    }
  }
}

// Outside the subgroup it shows whether a scalar in Montgomery form comes out below the order.
TEST_P(Msm, MontgomeryScalarsAreReduced) {
  for (const LuxGroup id : kGroups) {
    const Group& group = Group::of(id);
    Terms terms(Pool::on_curve(id), 100);
    for (Scalar& k : terms.scalars) k = (Number::from_limbs(k) % group.order).limbs<Scalar>();
    terms.scalars[0] = {};
    const Bytes scalars = terms.scalar_bytes(LUX_SCALARS_MONTGOMERY);
    EXPECT_EQ(sum(group, {host(scalars), LUX_SCALARS_MONTGOMERY}, affine(host(terms.points())), terms.size()),
              to_hex(terms.sum()))
        << group.name;
  }
}

TEST_P(Msm, EveryMixOfUnalignedMemoryOnAStream) {
  constexpr LuxMemory kMemories[] = {LUX_MEMORY_HOST, LUX_MEMORY_PINNED, LUX_MEMORY_DEVICE};
  const std::shared_ptr<LuxStream> owner(lux_stream_create(gpu), lux_stream_destroy);
  LuxStream* stream = owner.get();
  for (const LuxGroup id : {LUX_GROUP_BLS12_381_G1, LUX_GROUP_ED25519, LUX_GROUP_BN254_G2}) {
    const Terms terms(Pool::in_subgroup(id), on_real_gpu() ? 9001 : 37);
    const Bytes scalar_bytes = terms.scalar_bytes(), point_bytes = terms.points(), expected = terms.sum();
    for (size_t mix = 0; mix < 27; ++mix) {
      SCOPED_TRACE(testing::Message() << terms.pool.group.name << ", mix " << mix);
      const size_t offset = size_t{1} << mix % 4;
      const auto place = [&](LuxMemory memory, const Bytes& bytes) {
        const Bytes guarded = between_guards(bytes, offset);
        return upload(memory, guarded.data(), guarded.size());
      };
      const auto inside = [&](LuxBuffer buffer) {
        return lux_buffer_slice(buffer, offset, buffer.size - offset);
      };
      const LuxScalars scalars = plain(inside(place(kMemories[mix % 3], scalar_bytes)));
      const LuxPoints points = affine(inside(place(kMemories[mix / 3 % 3], point_bytes)));

      LuxBuffer result = place(kMemories[mix / 9], poisoned_results(terms.pool.group));
      ASSERT_OK(lux_msm_points(gpu, id, scalars, points, terms.size(), inside(result), stream));
      EXPECT_EQ(download(result, stream), between_guards(expected, offset));

      LuxBases* made = nullptr;
      ASSERT_OK(lux_bases_create(gpu, id, points, terms.size(), mix % 2 * kAmple, 0, &made, stream));
      const Bases bases(made, lux_bases_destroy);
      result = place(kMemories[mix / 9], poisoned_results(terms.pool.group));
      ASSERT_OK(lux_msm_bases(gpu, made, 0, terms.size(), scalars, 1, inside(result), stream));
      EXPECT_EQ(download(result, stream), between_guards(expected, offset));
    }
  }
}

TEST_P(Msm, AStackOf128KiBIsEnough) {
  run_on_small_stack([&] {
    for (const LuxGroup id : kGroups) expect_sum_every_way(Terms(Pool::in_subgroup(id), 200));
  });
}

TEST_P(Msm, EmptySumsAreTheIdentity) {
  for (const LuxGroup id : kGroups) {
    const Group& group = Group::of(id);
    const Terms terms(Pool::in_subgroup(id), 3);
    const Bytes poison = poisoned_results(group, 2);
    const Bases none = make_bases(group, {}, 0, kAmple), some = make_bases(terms, 0);
    EXPECT_EQ(lux_bases_memory(none.get()), 0);
    for (const LuxMemory memory : {LUX_MEMORY_HOST, LUX_MEMORY_DEVICE}) {
      LuxBuffer results = upload(memory, poison.data(), poison.size() / 2);
      ASSERT_OK(lux_msm_points(gpu, id, {}, {}, 0, results, nullptr));
      EXPECT_EQ(download(results), group.bytes(group.identity(), LUX_POINTS_JACOBIAN));
      for (const auto& [bases, first] : {std::pair{none.get(), 0}, {some.get(), 3}}) {
        results = upload(memory, poison.data(), poison.size());
        ASSERT_OK(lux_msm_bases(gpu, bases, first, 0, {}, 2, results, nullptr));
        EXPECT_EQ(download(results), terms.sums(0, 0, 2));
      }
    }
    ASSERT_OK(lux_msm_bases(gpu, some.get(), 0, 3, {}, 0, {}, nullptr));
  }
  ASSERT_OK(lux_msm(gpu, nullptr, nullptr, nullptr, 0, LUX_CURVE_BN254));
}

TEST_P(Msm, AnEd25519ResultMayReplaceItsPoint) {
  const Terms terms(Pool::in_subgroup(LUX_GROUP_ED25519), {Pool::kFirstRandom}, {12'345});
  const Bytes point = terms.points(), scalar = terms.scalar_bytes();
  for (const LuxMemory memory : {LUX_MEMORY_HOST, LUX_MEMORY_DEVICE}) {
    const LuxBuffer both = upload(memory, point.data(), point.size());
    ASSERT_OK(lux_msm_points(gpu, LUX_GROUP_ED25519, plain(host(scalar)), affine(both), 1, both, nullptr));
    EXPECT_EQ(download(both), terms.sum());
  }
}

TEST_P(Msm, WorkingMemoryIsNotKeptPastTheCacheLimit) {
  const Terms terms(Pool::in_subgroup(LUX_GROUP_BN254_G1), on_real_gpu() ? 500'000 : 5000);
  LuxMemoryUsage before{}, after{};
  ASSERT_OK(lux_gpu_memory_usage(gpu, &before));
  ASSERT_OK(lux_gpu_set_cache_limit(gpu, 0));
  ASSERT_OK(lux_gpu_memory_usage(gpu, &after));
  const uint64_t idle = after.cached;
  expect_sum(terms);
  ASSERT_OK(lux_gpu_memory_usage(gpu, &after));
  ASSERT_OK(lux_gpu_set_cache_limit(gpu, before.cache_limit));
  EXPECT_LE(after.cached, idle);
}

}  // namespace
}  // namespace lux::test
