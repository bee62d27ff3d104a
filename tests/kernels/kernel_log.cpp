#include "kernels/kernel_log.hpp"

#include <cuda.h>

#include <cstdlib>
#include <fstream>
#include <vector>

#include "common/cuda_check.cuh"

namespace lux::test {
namespace {

const char* log_path() { return std::getenv("LUX_SANITIZED_KERNELS"); }

// The runtime cannot describe the kernels that a library launched through the driver.
template <class Function, class... Arguments>
void call_driver(const char* name, Arguments... arguments) {
  void* function = nullptr;
  CUDA_CHECK(cudaGetDriverEntryPointByVersion(name, &function, CUDA_VERSION, cudaEnableDefault));
  if (reinterpret_cast<Function*>(function)(arguments...) != CUDA_SUCCESS)
    throw std::runtime_error(std::string(name) + " failed");
}

}  // namespace

bool sanitizing() { return log_path() != nullptr; }

void log_kernels(cudaGraph_t graph) {
  if (!sanitizing()) return;
  static std::ofstream log(log_path(), std::ios::app);
  size_t count = 0;
  CUDA_CHECK(cudaGraphGetNodes(graph, nullptr, &count));
  std::vector<cudaGraphNode_t> nodes(count);
  CUDA_CHECK(cudaGraphGetNodes(graph, nodes.data(), &count));
  for (cudaGraphNode_t node : nodes) {
    cudaGraphNodeType type{};
    CUDA_CHECK(cudaGraphNodeGetType(node, &type));
    if (type != cudaGraphNodeTypeKernel) continue;
    CUDA_KERNEL_NODE_PARAMS launch{};
    call_driver<decltype(cuGraphKernelNodeGetParams)>("cuGraphKernelNodeGetParams", node, &launch);
    const char* name = nullptr;
    if (launch.func != nullptr) {
      call_driver<decltype(cuFuncGetName)>("cuFuncGetName", &name, launch.func);
    } else {
      call_driver<decltype(cuKernelGetName)>("cuKernelGetName", &name, launch.kern);
    }
    log << name << '\n';
  }
  log.flush();
}

}  // namespace lux::test
