// cuBLASLt is column-major, and so computes C^T = B^T A^T: its first operand is our second.
#include "kernels/gemm/cublas.hpp"

#include <bit>
#include <map>
#include <memory>
#include <mutex>

#include "kernels/common/launch.cuh"
#include "kernels/gemm/cublas_library.hpp"

namespace hpc::detail {
namespace {

constexpr uint64_t kMostWorkspace = uint64_t{32} << 20;  // NVIDIA's advice for Hopper
constexpr size_t kMostPlans = 4096;

// All that the choice of an algorithm depends on.
struct Problem {
  int device;
  cudaDataType_t type;
  int64_t m, n, k, count, a_stride, b_stride, c_stride;
  uint32_t a_alignment, b_alignment, c_alignment;

  auto operator<=>(const Problem&) const = default;
};

// Of every matrix of a batch.
uint32_t alignment(const void* first, int64_t stride_bytes) {
  return 1U << std::countr_zero(reinterpret_cast<uintptr_t>(first) | stride_bytes | 256U);
}

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, cublasStatus_t (*)(Handle)>;

template <class Handle, class... Parameters, class... Values>
Owned<Handle> make(cublasStatus_t (*create)(Handle*, Parameters...), cublasStatus_t (*destroy)(Handle),
                   Values... values) {
  Handle handle = nullptr;
  CublasLibrary::get().check(create(&handle, values...), "create a descriptor");
  return {handle, destroy};
}

// Immutable, so threads share it.
class Plan {
 public:
  Plan(cublasLtHandle_t handle, const Problem& problem)
      : handle_(handle),
        // The pedantic type keeps float from TF32 whatever the environment asks for.
        operation_(make(lt_.MatmulDescCreate, lt_.MatmulDescDestroy,
                        problem.type == CUDA_R_32F ? CUBLAS_COMPUTE_32F_PEDANTIC : CUBLAS_COMPUTE_32F,
                        CUDA_R_32F)),
        a_(layout(problem, problem.m, problem.k, problem.a_stride)),
        b_(layout(problem, problem.k, problem.n, problem.b_stride)),
        c_(layout(problem, problem.m, problem.n, problem.c_stride)) {
    const auto preference = make(lt_.MatmulPreferenceCreate, lt_.MatmulPreferenceDestroy);
    const auto prefer = [&](cublasLtMatmulPreferenceAttributes_t attribute, auto value) {
      lt_.check(lt_.MatmulPreferenceSetAttribute(preference.get(), attribute, &value, sizeof(value)),
                "set a preference");
    };
    prefer(CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, kMostWorkspace);
    // The other ways to split k round their partial sums to the output's type.
    prefer(CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK, uint32_t{CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE});
    prefer(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES, problem.b_alignment);
    prefer(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES, problem.a_alignment);
    prefer(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES, problem.c_alignment);
    prefer(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES, problem.c_alignment);
    int found = 0;
    const cublasStatus_t status =
        lt_.MatmulAlgoGetHeuristic(handle, operation_.get(), b_.get(), a_.get(), c_.get(), c_.get(),
                                   preference.get(), 1, &choice_, &found);
    lt_.check(status == CUBLAS_STATUS_SUCCESS && found == 0 ? CUBLAS_STATUS_NOT_SUPPORTED : status,
              "find an algorithm");
  }

  void run(const void* a, const void* b, void* c, float alpha, float beta, cudaStream_t stream,
           const Allocator& allocator) const {
    const Workspace<uint8_t> workspace(static_cast<int64_t>(choice_.workspaceSize), stream, allocator);
    lt_.check(lt_.Matmul(handle_, operation_.get(), &alpha, b, b_.get(), a, a_.get(), &beta, c, c_.get(), c,
                         c_.get(), &choice_.algo, workspace.data(), choice_.workspaceSize, stream),
              "multiply matrices");
  }

 private:
  Owned<cublasLtMatrixLayout_t> layout(const Problem& problem, int64_t rows, int64_t columns,
                                       int64_t stride) const {
    auto made = make(lt_.MatrixLayoutCreate, lt_.MatrixLayoutDestroy, problem.type, columns, rows, columns);
    const auto set = [&](cublasLtMatrixLayoutAttribute_t attribute, auto value) {
      lt_.check(lt_.MatrixLayoutSetAttribute(made.get(), attribute, &value, sizeof(value)),
                "describe a matrix");
    };
    set(CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, static_cast<int32_t>(problem.count));
    set(CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, stride);
    return made;
  }

  const CublasLibrary& lt_ = CublasLibrary::get();
  cublasLtHandle_t handle_;
  Owned<cublasLtMatmulDesc_t> operation_;
  Owned<cublasLtMatrixLayout_t> a_, b_, c_;
  cublasLtMatmulHeuristicResult_t choice_{};
};

class Plans {
 public:
  std::shared_ptr<const Plan> get(const Problem& problem) {
    const CublasLibrary& lt = CublasLibrary::get();
    const std::scoped_lock lock(mutex_);
    if (const auto cached = plans_.find(problem); cached != plans_.end()) return cached->second;
    cublasLtHandle_t& handle = handles_[problem.device];
    if (handle == nullptr) lt.check(lt.Create(&handle), "start");
    if (plans_.size() == kMostPlans) plans_.clear();
    return plans_.emplace(problem, std::make_shared<const Plan>(handle, problem)).first->second;
  }

 private:
  std::mutex mutex_;
  std::map<int, cublasLtHandle_t> handles_;
  std::map<Problem, std::shared_ptr<const Plan>> plans_;
};

}  // namespace

void cublas_matmul(cudaDataType_t type, const void* a, const void* b, void* c, gemm::Product product,
                   StridedBatch batch, float alpha, float beta, cudaStream_t stream,
                   const Allocator& allocator) {
  static Plans& plans = *new Plans;  // At exit, CUDA may be gone before a destructor would run.
  int device = 0;
  CUDA_CHECK(cudaGetDevice(&device));
  if (batch.count == 1) batch = {1, 0, 0, 0};
  const int64_t size = type == CUDA_R_32F ? 4 : 2;
  const Problem problem{device,
                        type,
                        product.m,
                        product.n,
                        product.k,
                        batch.count,
                        batch.a_stride,
                        batch.b_stride,
                        batch.c_stride,
                        alignment(a, batch.a_stride * size),
                        alignment(b, batch.b_stride * size),
                        alignment(c, batch.c_stride * size)};
  plans.get(problem)->run(a, b, c, alpha, beta, stream, allocator);
}

}  // namespace hpc::detail
