#include "kernels/gemm/cublas_library.hpp"

#include <string>

#include "common/cuda_check.cuh"

namespace hpc::detail {
namespace {

// The loader's own search comes first: it also finds a copy that the process has loaded, such as PyTorch's.
lux::SharedLibrary open_library() {
  const std::string version = std::to_string(CUBLAS_VER_MAJOR);
#ifdef _WIN32
  const std::string name = "cublasLt64_" + version + ".dll";
  const std::vector<std::filesystem::path> files{name};
#else
  const std::string name = "libcublasLt.so." + version;
  const std::vector<std::filesystem::path> files{name, HPC_TOOLKIT_LIBRARY_DIR "/" + name,
                                                 "/usr/local/cuda/lib64/" + name};
#endif
  try {
    return lux::SharedLibrary(files);
  } catch (const std::runtime_error& reasons) {
    throw std::runtime_error("multiplying float matrices on CUDA needs " + name +
                             ": install cuBLAS, or add its directory to " +
                             std::string(lux::kLibraryPathVariable) + "; " + reasons.what());
  }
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
