// Sums over resident bases under graph capture, and AUTO's choice of backend.
#include <cuda_runtime.h>
#include <lux/gpu/zk/msm.h>

#include "support/group.hpp"
#include "support/target.hpp"

namespace lux::test {
namespace {

class CudaMsm : public OnTarget {};
LUX_ON_CUDA(CudaMsm);

LuxBuffer host(const Bytes& bytes) { return lux_host_buffer(bytes.data(), bytes.size()); }

// Point i is (1 + i mod kPeriod) times the generator.
constexpr size_t kPeriod = 101;

Bytes multiples(const Group& group, size_t count) {
  Bytes period, points;
  for (size_t i = 1; i <= kPeriod; ++i) {
    const Bytes point = group.bytes(group.times_generator(i), LUX_POINTS_AFFINE);
    period.insert(period.end(), point.begin(), point.end());
  }
  for (size_t i = 0; i < count; i += kPeriod) points.insert(points.end(), period.begin(), period.end());
  return points;
}

Bytes sums_of_multiples(const Group& group, const Bytes& scalars, size_t count) {
  Bytes results;
  const auto* k = reinterpret_cast<const std::array<uint8_t, LUX_SCALAR_BYTES>*>(scalars.data());
  for (size_t b = 0; b < scalars.size() / sizeof *k / count; ++b) {
    Number log;
    for (size_t i = 0; i < count; ++i) log = log + Number::from_limbs(k[b * count + i]) * (1 + i % kPeriod);
    const Bytes result = group.bytes(group.times_generator(log), LUX_POINTS_JACOBIAN);
    results.insert(results.end(), result.begin(), result.end());
  }
  return results;
}

TEST_P(CudaMsm, AGraphSumsWhatIsThereAtEachLaunch) {
  constexpr size_t kCount = 10'000, kBatch = 2;
  const std::shared_ptr<LuxStream> stream(lux_stream_create(gpu), lux_stream_destroy);
  auto* native = static_cast<cudaStream_t>(lux_stream_native(gpu, stream.get()));
  const LuxScalars scalars{allocate(LUX_MEMORY_DEVICE, kBatch * kCount * LUX_SCALAR_BYTES),
                           LUX_SCALARS_PLAIN};
  Random random(1);
  for (const LuxGroup id : kGroups) {
    const Group& group = Group::of(id);
    const Bytes points = multiples(group, kCount);
    const LuxBuffer results =
        allocate(LUX_MEMORY_DEVICE, kBatch * group.bytes(group.identity(), LUX_POINTS_JACOBIAN).size());
    for (const uint64_t budget : {uint64_t{0}, UINT64_MAX}) {
      LuxBases* bases = nullptr;
      ASSERT_OK(lux_bases_create(gpu, id, {host(points), LUX_POINTS_AFFINE, 0}, kCount, budget, 0, &bases,
                                 nullptr));
      cudaGraph_t graph = nullptr;
      cudaGraphExec_t runnable = nullptr;
      ASSERT_EQ(cudaStreamBeginCapture(native, cudaStreamCaptureModeGlobal), cudaSuccess);
      EXPECT_EQ(lux_msm_bases(gpu, bases, 0, kCount, scalars, kBatch, results, stream.get()), LUX_OK)
          << message();
      ASSERT_EQ(cudaStreamEndCapture(native, &graph), cudaSuccess);
      ASSERT_EQ(cudaGraphInstantiate(&runnable, graph), cudaSuccess);
      for (int launch = 0; launch < 3; ++launch) {
        Bytes bytes = random_bytes(random, scalars.data.size);
        // At the second launch all scalars are equal, which fills the buckets quite differently.
        for (size_t i = 0; launch == 1 && i < bytes.size(); ++i) bytes[i] = bytes[i % LUX_SCALAR_BYTES];
        ASSERT_OK(lux_buffer_copy(gpu, scalars.data, host(bytes), stream.get()));
        ASSERT_EQ(cudaGraphLaunch(runnable, native), cudaSuccess);
        EXPECT_EQ(to_hex(download(results, stream.get())), to_hex(sums_of_multiples(group, bytes, kCount)))
            << group.name << ", budget " << budget << ", launch " << launch;
      }
      cudaGraphExecDestroy(runnable);
      cudaGraphDestroy(graph);
      lux_bases_destroy(bases);
    }
  }
}

TEST_P(CudaMsm, AutoMovesOnlySmallSumsOfPoints) {
  constexpr size_t kLarge = size_t{1} << 17;
  const Group& group = Group::of(LUX_GROUP_BN254_G1);
  const std::shared_ptr<LuxGPU> automatic(lux_gpu_create(), lux_gpu_destroy);
  const Bytes points = multiples(group, kLarge), scalars(kLarge * LUX_SCALAR_BYTES, 7);
  Bytes result(3 * group.coordinate_bytes());
  for (const auto& [count, where] : {std::pair{size_t{1}, LUX_BACKEND_CPU}, {kLarge, LUX_BACKEND_CUDA}}) {
    ASSERT_OK(lux_msm(automatic.get(), scalars.data(), points.data(), result.data(), count, LUX_CURVE_BN254));
    EXPECT_EQ(lux_gpu_last_backend(automatic.get()), where);
  }
  LuxBases* bases = nullptr;
  ASSERT_OK(lux_bases_create(automatic.get(), group.id, {host(points), LUX_POINTS_AFFINE, 0}, 1, 0, 0, &bases,
                             nullptr));
  EXPECT_EQ(lux_msm_bases(automatic.get(), bases, 0, 1, {host(scalars), LUX_SCALARS_PLAIN}, 1, host(result),
                          nullptr),
            LUX_OK);
  EXPECT_EQ(lux_gpu_last_backend(automatic.get()), LUX_BACKEND_CUDA);
  lux_bases_destroy(bases);
}

}  // namespace
}  // namespace lux::test
