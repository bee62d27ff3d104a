// Merkle trees under graph capture, and AUTO's choice of backend.
#include <cuda_runtime.h>
#include <lux/gpu/zk/poseidon.h>

#include <memory>

#include "support/target.hpp"

namespace lux::test {
namespace {

class CudaPoseidon : public OnTarget {};
LUX_ON_CUDA(CudaPoseidon);

Bytes root_on_host(LuxGPU* gpu, const Bytes& leaves) {
  Bytes root(sizeof(LuxFr256));
  EXPECT_EQ(
      lux_gpu_merkle_root(gpu, reinterpret_cast<LuxFr256*>(root.data()),
                          reinterpret_cast<const LuxFr256*>(leaves.data()), leaves.size() / root.size()),
      LUX_OK);
  return root;
}

TEST_P(CudaPoseidon, AGraphHashesWhatIsThereAtEachLaunch) {
  constexpr size_t kCount = 1000, kDepth = 10, kSize = sizeof(LuxFr256);
  const LuxBuffer leaves = allocate(LUX_MEMORY_DEVICE, kCount * kSize),
                  root = allocate(LUX_MEMORY_DEVICE, kSize);
  const LuxBuffer tree = allocate(LUX_MEMORY_DEVICE, lux_merkle_nodes(kCount, kDepth) * kSize);
  const std::shared_ptr<LuxGPU> cpu(lux_gpu_create_with_backend(LUX_BACKEND_CPU), lux_gpu_destroy);
  const std::shared_ptr<LuxStream> stream(lux_stream_create(gpu), lux_stream_destroy);
  auto* native = static_cast<cudaStream_t>(lux_stream_native(gpu, stream.get()));

  cudaGraph_t graph = nullptr;
  cudaGraphExec_t runnable = nullptr;
  ASSERT_EQ(cudaStreamBeginCapture(native, cudaStreamCaptureModeGlobal), cudaSuccess);
  EXPECT_EQ(lux_merkle_root(gpu, leaves, kCount, kDepth, root, stream.get()), LUX_OK) << message();
  EXPECT_EQ(lux_merkle_build(gpu, leaves, kCount, kDepth, tree, stream.get()), LUX_OK) << message();
  ASSERT_EQ(cudaStreamEndCapture(native, &graph), cudaSuccess);
  ASSERT_EQ(cudaGraphInstantiate(&runnable, graph), cudaSuccess);
  Random random(1);
  for (int launch = 0; launch < 2; ++launch) {
    const Bytes bytes = random_bytes(random, leaves.size), expected = root_on_host(cpu.get(), bytes);
    ASSERT_OK(lux_buffer_copy(gpu, leaves, lux_host_buffer(bytes.data(), bytes.size()), stream.get()));
    ASSERT_EQ(cudaGraphLaunch(runnable, native), cudaSuccess);
    EXPECT_EQ(download(root, stream.get()), expected);
    EXPECT_EQ(download(lux_buffer_slice(tree, tree.size - kSize, kSize), stream.get()), expected);
  }
  cudaGraphExecDestroy(runnable);
  cudaGraphDestroy(graph);
}

TEST_P(CudaPoseidon, AutoKeepsSmallTreesOnTheCpu) {
  const std::shared_ptr<LuxGPU> automatic(lux_gpu_create(), lux_gpu_destroy);
  for (const auto& [count, where] : {std::pair{64, LUX_BACKEND_CPU}, {1 << 20, LUX_BACKEND_CUDA}}) {
    root_on_host(automatic.get(), Bytes(count * sizeof(LuxFr256)));
    EXPECT_EQ(lux_gpu_last_backend(automatic.get()), where);
  }
}

}  // namespace
}  // namespace lux::test
