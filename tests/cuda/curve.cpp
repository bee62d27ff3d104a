// The curve family under graph capture, and AUTO's choice of backend.
#include <cuda_runtime.h>
#include <lux/gpu/zk/curve.h>

#include "support/group.hpp"
#include "support/target.hpp"

namespace lux::test {
namespace {

class CudaCurves : public OnTarget {};
LUX_ON_CUDA(CudaCurves);

TEST_P(CudaCurves, AConversionWithVerdictsOnlyQueues) {
  const Group& group = Group::of(LUX_GROUP_BN254_G2);
  const LuxPoints in{allocate(LUX_MEMORY_DEVICE, 192), LUX_POINTS_JACOBIAN, 0};
  const LuxPoints out{allocate(LUX_MEMORY_DEVICE, 128), LUX_POINTS_XY, 0};
  const LuxBuffer verdict = allocate(LUX_MEMORY_DEVICE, 1);
  LuxStream* stream = lux_stream_create(gpu);
  auto* native = static_cast<cudaStream_t>(lux_stream_native(gpu, stream));
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t runnable = nullptr;
  ASSERT_EQ(cudaStreamBeginCapture(native, cudaStreamCaptureModeGlobal), cudaSuccess);
  ASSERT_OK(lux_points_convert(gpu, group.id, in, 1, 0, out, verdict, stream));
  ASSERT_EQ(cudaStreamEndCapture(native, &graph), cudaSuccess);
  ASSERT_EQ(cudaGraphInstantiate(&runnable, graph), cudaSuccess);
  Random random(1);
  for (const Point& point : {group.random_point(random), group.generator}) {
    const Bytes bytes = group.jacobian_bytes(point, {2, 3});
    ASSERT_OK(lux_buffer_copy(gpu, in.data, lux_host_buffer(bytes.data(), bytes.size()), stream));
    ASSERT_EQ(cudaGraphLaunch(runnable, native), cudaSuccess);
    EXPECT_EQ(download(verdict, stream), Bytes{point == group.generator});
  }
  EXPECT_EQ(download(out.data, stream), group.bytes(group.generator, out.format));
  cudaGraphExecDestroy(runnable);
  cudaGraphDestroy(graph);
  lux_stream_destroy(stream);
}

TEST_P(CudaCurves, AutoMovesOnlySmallBatchesToTheCpu) {
  constexpr size_t kMany = 200'000;
  Bytes points(kMany * 144), scalars(kMany * LUX_SCALAR_BYTES);
  ASSERT_OK(lux_gpu_set_backend(gpu, LUX_BACKEND_AUTO));
  for (const size_t count : {size_t{1}, kMany}) {
    ASSERT_OK(lux_bls12_381_mul(gpu, points.data(), scalars.data(), points.data(), count, false));
    EXPECT_EQ(lux_gpu_last_backend(gpu), count == 1 ? LUX_BACKEND_CPU : LUX_BACKEND_CUDA);
  }
}

}  // namespace
}  // namespace lux::test
