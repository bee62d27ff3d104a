// The polynomial family under graph capture, and AUTO's choice of backend.
#include <cuda_runtime.h>
#include <lux/gpu/zk/polynomial.h>

#include "support/target.hpp"

namespace lux::test {
namespace {

constexpr LuxField kField = LUX_FIELD_BN254_FR;
constexpr size_t kSize = 4096, kBytes = LUX_SCALAR_BYTES;

class CudaPolynomials : public OnTarget {};
LUX_ON_CUDA(CudaPolynomials);

// Every kind of call, in place. `all` holds an array, a point and a remainder.
void run_chain(LuxGPU* gpu, const LuxNttPlan* plan, LuxBuffer all, LuxStream* stream) {
  const LuxBuffer data = lux_buffer_slice(all, 0, kSize * kBytes);
  const LuxScalars point{lux_buffer_slice(all, data.size, kBytes), LUX_SCALARS_PLAIN};
  const LuxBuffer remainder = lux_buffer_slice(all, data.size + kBytes, kBytes);
  for (const LuxError status :
       {lux_ntt(gpu, plan, data, 1, data, stream),
        lux_field_scale(gpu, kField, data, point, kSize, data, stream),
        lux_field_invert(gpu, kField, {data, LUX_SCALARS_PLAIN}, kSize, data, stream),
        lux_polynomial_divide(gpu, kField, data, kSize, point, data, remainder, stream)}) {
    EXPECT_EQ(status, LUX_OK) << lux_gpu_error(gpu);
  }
}

TEST_P(CudaPolynomials, AGraphWorksOnWhatIsThereAtEachLaunch) {
  const LuxNttOptions options{kField, kSize, false, {}, {}, nullptr, nullptr, {}};
  LuxGPU* cpu = lux_gpu_create_with_backend(LUX_BACKEND_CPU);
  LuxNttPlan *plan = nullptr, *cpu_plan = nullptr;
  ASSERT_OK(lux_ntt_plan_create(gpu, &options, &plan));
  ASSERT_OK(lux_ntt_plan_create(cpu, &options, &cpu_plan));
  LuxStream* stream = lux_stream_create(gpu);
  auto* native = static_cast<cudaStream_t>(lux_stream_native(gpu, stream));
  Random random(1);

  for (const size_t offset : {0, 1}) {
    constexpr size_t kAll = (kSize + 2) * kBytes;
    const LuxBuffer all = lux_buffer_slice(allocate(LUX_MEMORY_DEVICE, kAll + offset), offset, kAll);
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t runnable = nullptr;
    ASSERT_EQ(cudaStreamBeginCapture(native, cudaStreamCaptureModeGlobal), cudaSuccess);
    run_chain(gpu, plan, all, stream);
    ASSERT_EQ(cudaStreamEndCapture(native, &graph), cudaSuccess);
    ASSERT_EQ(cudaGraphInstantiate(&runnable, graph), cudaSuccess);
    for (int launch = 0; launch < 2; ++launch) {
      Bytes expected = random_bytes(random, kAll);
      ASSERT_OK(lux_buffer_copy(gpu, all, lux_host_buffer(expected.data(), kAll), stream));
      ASSERT_EQ(cudaGraphLaunch(runnable, native), cudaSuccess);
      run_chain(cpu, cpu_plan, lux_host_buffer(expected.data(), kAll), nullptr);
      EXPECT_TRUE(download(all, stream) == expected) << "offset " << offset;
    }
    cudaGraphExecDestroy(runnable);
    cudaGraphDestroy(graph);
  }
  lux_stream_destroy(stream);
  lux_ntt_plan_destroy(plan);
  lux_ntt_plan_destroy(cpu_plan);
  lux_gpu_destroy(cpu);
}

TEST_P(CudaPolynomials, AutoKeepsShortVectorsOnTheCpu) {
  ASSERT_OK(lux_cpu_set_max_threads(1));
  ASSERT_OK(lux_gpu_set_backend(gpu, LUX_BACKEND_AUTO));
  const auto backend_for = [&](size_t count) {
    Bytes bytes(count * kBytes);
    const LuxBuffer data = lux_host_buffer(bytes.data(), bytes.size());
    EXPECT_EQ(lux_field_invert(gpu, kField, {data, LUX_SCALARS_PLAIN}, count, data, nullptr), LUX_OK);
    return lux_gpu_last_backend(gpu);
  };
  EXPECT_EQ(backend_for(16), LUX_BACKEND_CPU);
  EXPECT_EQ(backend_for(1 << 20), LUX_BACKEND_CUDA);
}

}  // namespace
}  // namespace lux::test
