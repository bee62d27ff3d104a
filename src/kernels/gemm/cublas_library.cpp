#include "kernels/gemm/cublas_library.hpp"

#include <dlfcn.h>

#include <string>

#include "common/cuda_check.cuh"

namespace hpc::detail {
namespace {

// The loader's own search comes first: it also finds a copy that the process has loaded, such as PyTorch's.
void* open_library() {
  const std::string name = "libcublasLt.so." + std::to_string(CUBLAS_VER_MAJOR);
  std::string reasons;
  for (const char* directory : {"", HPC_TOOLKIT_LIBRARY_DIR "/", "/usr/local/cuda/lib64/"}) {
    if (void* library = dlopen((directory + name).c_str(), RTLD_NOW | RTLD_LOCAL)) return library;
    reasons.append("; ").append(dlerror());
  }
  throw std::runtime_error("multiplying float matrices on CUDA needs " + name +
                           ": install cuBLAS, or add its directory to LD_LIBRARY_PATH" + reasons);
}

}  // namespace

CublasLibrary::CublasLibrary() : library_(open_library()) {}

const CublasLibrary& CublasLibrary::get() {
  static const CublasLibrary instance;
  return instance;
}

void* CublasLibrary::find(const char* name) const {
  void* function = dlsym(library_, name);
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
