#include "kernels/support.hpp"

#include <cmath>

#include "../../bench/kernels/graph.hpp"
#include "kernels/kernel_log.hpp"
#include "support/vectors.hpp"

namespace lux::test {

void OnGpu::SetUp() {
  const cudaError_t status = cudaFree(nullptr);
  if (status != cudaSuccess) LUX_SKIP_WITHOUT("cuda", cudaGetErrorString(status));
}

testing::AssertionResult within(const std::vector<double>& actual, const std::vector<double>& expected,
                                const std::function<double(size_t)>& bound) {
  if (actual.size() != expected.size()) return testing::AssertionFailure() << "the sizes differ";
  for (size_t i = 0; i < actual.size(); ++i) {
    if (actual[i] == expected[i] || (std::isnan(actual[i]) && std::isnan(expected[i]))) continue;
    if (std::isfinite(expected[i]) && std::abs(actual[i] - expected[i]) <= bound(i)) continue;
    return testing::AssertionFailure() << "element " << i << " of " << actual.size() << " is " << actual[i]
                                       << ", not within " << bound(i) << " of " << expected[i];
  }
  return testing::AssertionSuccess();
}

void run_in_graph(const std::function<void(cudaStream_t)>& queue) {
  const bench::Graph graph([&](cudaStream_t stream) {
    queue(stream);
    cudaStreamCaptureStatus status{};
    cudaGraph_t captured = nullptr;
    CUDA_CHECK(cudaStreamGetCaptureInfo(stream, &status, nullptr, &captured));
    if (status == cudaStreamCaptureStatusActive) log_kernels(captured);
  });
  graph.launch();
  CUDA_CHECK(cudaStreamSynchronize(graph.stream()));
}

}  // namespace lux::test
