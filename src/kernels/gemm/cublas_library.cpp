#include "kernels/gemm/cublas_library.hpp"

#include <string>

#include "common/cuda_check.cuh"
#include "common/cuda_toolkit.hpp"

namespace hpc::detail {
namespace {

lux::SharedLibrary open_library() {
  const std::string version = std::to_string(CUBLAS_VER_MAJOR);
#ifdef _WIN32
  const std::string name = "cublasLt64_" + version + ".dll";
#else
  const std::string name = "libcublasLt.so." + version;
#endif
  return lux::open_toolkit_library(name, HPC_TOOLKIT_LIBRARY_DIR, "multiplying float matrices on CUDA",
                                   "cuBLAS");
}

}  // namespace

CublasLibrary::CublasLibrary() : library_(open_library()) {}

const CublasLibrary& CublasLibrary::get() {
  static const CublasLibrary instance;
  return instance;
}

void* CublasLibrary::find(const char* name) const {
  void* function = library_.find(name);
  if (function == nullptr) throw std::runtime_error(std::string("the installed cuBLASLt lacks ") + name);
  return function;
}

void CublasLibrary::check(cublasStatus_t status, const char* action) const {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  const std::string message = std::string("cuBLASLt could not ") + action + ": " + GetStatusString(status);
  if (status == CUBLAS_STATUS_ALLOC_FAILED) throw OutOfMemory(message);
  throw std::runtime_error(message);
}

}  // namespace hpc::detail
