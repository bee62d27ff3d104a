// Transforms in every kind of memory, and the life of a plan.
#include <thread>

#include "conformance/polynomial/fixture.hpp"

namespace lux::test {
namespace {

struct Example {
  explicit Example(uint32_t bits)
      : options{LUX_FIELD_BN254_FR, size_t{1} << bits, false, {}, {}, nullptr, nullptr, {}} {
    const Field& field = Field::of(options.field);
    Random random(bits);
    for (int i = 0; i < 3; ++i) {
      const Array one = field.random(random, options.size);
      std::ranges::copy(one, std::back_inserter(input));
      std::ranges::copy(field.transform(one, field.root(bits), 1), std::back_inserter(values));
    }
  }

  LuxNttOptions options;
  Array input, values;  // three arrays
};

TEST_P(Polynomials, TransformsInAnyMemory) {
  for (const uint32_t bits : {2, 11}) {
    const Example example(bits);
    const Plan forward = plan(example.options);
    for (const Place& from : kPlaces) {
      const Placed input(gpu, from, example.input);
      for (const Place& to : kPlaces) {
        const Placed output(gpu, to, Array(example.input.size()));
        ASSERT_OK(lux_ntt(gpu, forward.get(), input.buffer, 3, output.buffer, nullptr));
        EXPECT_TRUE(same(output.read(), example.values)) << from << to;
      }
      ASSERT_OK(lux_ntt(gpu, forward.get(), input.buffer, 3, input.buffer, nullptr));
      EXPECT_TRUE(same(input.read(), example.values)) << from;
    }
  }
}

class LargeNttBatches : public Polynomials {};
LUX_ON_GPUS(LargeNttBatches);

TEST_P(LargeNttBatches, RunInPieces) {
  // Just past a piece. WebGPU's smallest buffer holds less than one of CUDA's.
  const size_t piece = on_wgpu() ? sized(size_t{1} << 22, size_t{1} << 19) : size_t{1} << 23;
  for (const auto& [bits, more] : {std::pair{11, 3}, {17, 1}}) {
    const Example example(bits);
    const size_t batch = (piece >> bits) + more;
    const size_t count = example.options.size * batch;
    for (const Place& place : {kHost, kDevice}) {
      const Placed data(gpu, place, repeated(example.input, count));
      ASSERT_OK(lux_ntt(gpu, plan(example.options).get(), data.buffer, batch, data.buffer, nullptr));
      EXPECT_TRUE(same(data.read(), repeated(example.values, count))) << bits << place;
    }
  }
}

TEST_P(Polynomials, ThreadsShareAPlanOnTheirOwnStreams) {
  const Example example(12);
  const Plan forward = plan(example.options);
  const auto work = [&] {
    LuxStream* stream = lux_stream_create(gpu);
    for (int round = 0; round < 4; ++round) {
      const Placed data(gpu, round % 2 == 0 ? kDevice : kHost, example.input);
      EXPECT_EQ(lux_ntt(gpu, forward.get(), data.buffer, 3, data.buffer, stream), LUX_OK);
      EXPECT_TRUE(same(data.read(stream), example.values));
    }
    lux_stream_destroy(stream);
  };
  const std::jthread threads[] = {std::jthread(work), std::jthread(work), std::jthread(work)};
}

TEST_P(Polynomials, APlanOutlivesItsContextAndItsCpuLevel) {
  const Example example(12);
  LuxGPU* maker = lux_gpu_create_with_backend(backend());
  LuxNttPlan* made = nullptr;
  ASSERT_EQ(lux_ntt_plan_create(maker, &example.options, &made), LUX_OK);
  const Plan forward(made, lux_ntt_plan_destroy);
  lux_gpu_destroy(maker);
  for (const LuxCpuLevel level : {LUX_CPU_PORTABLE, LUX_CPU_AVX2, LUX_CPU_AVX512}) {
    ASSERT_OK(lux_cpu_set_max_level(level));
    ASSERT_OK(lux_cpu_set_max_threads(level + 1));
    Array output(example.input.size());
    ASSERT_OK(lux_ntt(gpu, forward.get(), host(example.input), 3, host(output), nullptr));
    EXPECT_TRUE(same(output, example.values)) << level;
  }
}

// The bound is that of docs/polynomials.md.
TEST_P(Polynomials, APlanIsSmallAndComesFromThePool) {
  const Scalar shift = scalar(7);
  const auto in_use = [&] {
    LuxMemoryUsage usage{};
    EXPECT_EQ(lux_gpu_sync(gpu), LUX_OK);
    EXPECT_EQ(lux_gpu_memory_usage(gpu, &usage), LUX_OK);
    return usage.in_use;
  };
  const uint64_t before = in_use();
  for (const uint32_t bits : {0, 10, 18, 24, 28}) {
    const Plan made = plan({LUX_FIELD_BN254_FR, size_t{1} << bits, true, {}, {}, nullptr, &shift, {}});
    EXPECT_LE(lux_ntt_plan_memory(made.get()), uint64_t{51} << 20) << bits;
    EXPECT_GE(in_use(), before + lux_ntt_plan_memory(made.get()));
  }
  EXPECT_EQ(in_use(), before);
  EXPECT_EQ(lux_ntt_plan_memory(nullptr), 0);
  lux_ntt_plan_destroy(nullptr);
}

}  // namespace
}  // namespace lux::test
