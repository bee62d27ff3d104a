// Hashing to a curve under graph capture, and AUTO's choice of backend.
#include <cuda_runtime.h>
#include <lux/gpu/pairing/hash_to_curve.h>

#include "support/target.hpp"

namespace lux::test {
namespace {

class CudaHashToCurve : public OnTarget {
 protected:
  LuxError hash(const LuxBuffer& data, size_t count, const LuxBuffer& out, LuxStream* stream = nullptr) {
    return lux_hash_to_curve(gpu, LUX_GROUP_BLS12_381_G2, "tag", 3, {data, {{}, data.size / count}}, count,
                             {out, LUX_POINTS_XY, 0}, stream);
  }
};
LUX_ON_CUDA(CudaHashToCurve);

constexpr size_t kPointBytes = 192;

TEST_P(CudaHashToCurve, MessagesOfOneLengthOnlyQueue) {
  Random random(1);
  const Bytes messages = random_bytes(random, 96);
  Bytes expected(3 * kPointBytes);
  const LuxBuffer given = lux_host_buffer(messages.data(), messages.size());
  ASSERT_OK(hash(given, 3, lux_host_buffer(expected.data(), expected.size())));

  const LuxBuffer data = allocate(LUX_MEMORY_DEVICE, given.size),
                  out = allocate(LUX_MEMORY_DEVICE, expected.size());
  LuxStream* stream = lux_stream_create(gpu);
  auto* native = static_cast<cudaStream_t>(lux_stream_native(gpu, stream));
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t runnable = nullptr;
  ASSERT_EQ(cudaStreamBeginCapture(native, cudaStreamCaptureModeGlobal), cudaSuccess);
  ASSERT_OK(hash(data, 3, out, stream));
  ASSERT_EQ(cudaStreamEndCapture(native, &graph), cudaSuccess);
  ASSERT_EQ(cudaGraphInstantiate(&runnable, graph), cudaSuccess);
  ASSERT_OK(lux_buffer_copy(gpu, data, given, stream));
  ASSERT_EQ(cudaGraphLaunch(runnable, native), cudaSuccess);
  EXPECT_EQ(download(out, stream), expected);
  cudaGraphExecDestroy(runnable);
  cudaGraphDestroy(graph);
  lux_stream_destroy(stream);
}

TEST_P(CudaHashToCurve, AutoMovesFewOrLongMessagesToTheCpu) {
  constexpr size_t kMany = 100'000;
  Bytes messages(kMany * 32), points(kMany * kPointBytes);
  ASSERT_OK(lux_gpu_set_backend(gpu, LUX_BACKEND_AUTO));
  for (const size_t count : {size_t{1}, kMany}) {
    ASSERT_OK(hash(lux_host_buffer(messages.data(), messages.size()), count,
                   lux_host_buffer(points.data(), points.size())));
    EXPECT_EQ(lux_gpu_last_backend(gpu), count == 1 ? LUX_BACKEND_CPU : LUX_BACKEND_CUDA);
  }
}

}  // namespace
}  // namespace lux::test
