// The ring family under graph capture, and AUTO's choice of backend.
#include <cuda_runtime.h>
#include <lux/gpu/fhe/ring.h>

#include "support/target.hpp"

namespace lux::test {
namespace {

constexpr uint64_t kModuli[] = {0xFFFFFFFFFFC0001, 998244353};
constexpr size_t kSize = 8192, kElement = 8 * kSize * std::size(kModuli);

class CudaRings : public OnTarget {};
LUX_ON_CUDA(CudaRings);

// Every kind of call, on the two elements of `all`.
void run_chain(LuxGPU* gpu, const LuxRing* ring, LuxBuffer all, LuxStream* stream) {
  const LuxBuffer a = lux_buffer_slice(all, 0, kElement), b = lux_buffer_slice(all, kElement, kElement);
  for (const LuxError status :
       {lux_ring_multiply(gpu, ring, a, b, 1, 0, a, stream), lux_ring_forward(gpu, ring, all, 2, all, stream),
        lux_ring_pointwise(gpu, ring, a, a, 1, LUX_RING_ACCUMULATE, b, stream),
        lux_ring_inverse(gpu, ring, b, 1, b, stream)}) {
    EXPECT_EQ(status, LUX_OK) << lux_gpu_error(gpu);
  }
}

TEST_P(CudaRings, AGraphWorksOnWhatIsThereAtEachLaunch) {
  const LuxRingOptions options{kSize,  kModuli, std::size(kModuli), LUX_RING_NEGACYCLIC, LUX_RING_NATURAL,
                               nullptr};
  const std::shared_ptr<LuxGPU> cpu(lux_gpu_create_with_backend(LUX_BACKEND_CPU), lux_gpu_destroy);
  const std::shared_ptr<LuxStream> stream(lux_stream_create(gpu), lux_stream_destroy);
  LuxRing *ring = nullptr, *cpu_ring = nullptr;
  ASSERT_OK(lux_ring_create(gpu, &options, &ring));
  ASSERT_OK(lux_ring_create(cpu.get(), &options, &cpu_ring));
  auto* native = static_cast<cudaStream_t>(lux_stream_native(gpu, stream.get()));
  const LuxBuffer all = allocate(LUX_MEMORY_DEVICE, 2 * kElement);

  cudaGraph_t graph = nullptr;
  cudaGraphExec_t runnable = nullptr;
  ASSERT_EQ(cudaStreamBeginCapture(native, cudaStreamCaptureModeGlobal), cudaSuccess);
  run_chain(gpu, ring, all, stream.get());
  ASSERT_EQ(cudaStreamEndCapture(native, &graph), cudaSuccess);
  ASSERT_EQ(cudaGraphInstantiate(&runnable, graph), cudaSuccess);
  Random random(1);
  for (int launch = 0; launch < 2; ++launch) {
    Bytes expected = random_bytes(random, all.size);
    const LuxBuffer on_host = lux_host_buffer(expected.data(), all.size);
    ASSERT_OK(lux_buffer_copy(gpu, all, on_host, stream.get()));
    ASSERT_EQ(cudaGraphLaunch(runnable, native), cudaSuccess);
    run_chain(cpu.get(), cpu_ring, on_host, nullptr);
    EXPECT_TRUE(download(all, stream.get()) == expected);
  }
  cudaGraphExecDestroy(runnable);
  cudaGraphDestroy(graph);
  lux_ring_destroy(ring);
  lux_ring_destroy(cpu_ring);
}

TEST_P(CudaRings, AutoKeepsShortTransformsOnTheCpu) {
  ASSERT_OK(lux_cpu_set_max_threads(1));
  ASSERT_OK(lux_gpu_set_backend(gpu, LUX_BACKEND_AUTO));
  const auto backend_for = [&](size_t n) {
    std::vector<uint64_t> data(n);
    EXPECT_EQ(lux_ntt_forward(gpu, data.data(), n, 998244353), LUX_OK);
    return lux_gpu_last_backend(gpu);
  };
  EXPECT_EQ(backend_for(1024), LUX_BACKEND_CPU);
  EXPECT_EQ(backend_for(1 << 22), LUX_BACKEND_CUDA);
}

}  // namespace
}  // namespace lux::test
