#pragma once

#include <functional>
#include <memory>

#include "common/cuda_check.cuh"

namespace lux::bench {

// What `queue` puts on a stream, captured for replay. The stream follows the default stream's work.
class Graph {
 public:
  explicit Graph(const std::function<void(cudaStream_t)>& queue) {
    cudaStream_t created = nullptr;
    CUDA_CHECK(cudaStreamCreate(&created));
    stream_.reset(created);
    CUDA_CHECK(cudaStreamBeginCapture(stream(), cudaStreamCaptureModeGlobal));
    try {
      queue(stream());
    } catch (...) {
      end_capture();
      throw;
    }
    cudaGraphExec_t runnable = nullptr;
    CUDA_CHECK(cudaGraphInstantiate(&runnable, end_capture().get()));
    runnable_.reset(runnable);
  }

  cudaStream_t stream() const { return stream_.get(); }
  void launch() const { CUDA_CHECK(cudaGraphLaunch(runnable_.get(), stream())); }

 private:
  template <class T>
  using Owned = std::unique_ptr<T, cudaError_t (*)(T*)>;

  Owned<CUgraph_st> end_capture() const {
    cudaGraph_t graph = nullptr;
    CUDA_CHECK(cudaStreamEndCapture(stream(), &graph));
    return {graph, cudaGraphDestroy};
  }

  Owned<CUstream_st> stream_{nullptr, cudaStreamDestroy};
  Owned<CUgraphExec_st> runnable_{nullptr, cudaGraphExecDestroy};
};

}  // namespace lux::bench
