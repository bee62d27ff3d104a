#include "gemm/gemm.cuh"

#include "kernels/gemm/best.cuh"
#include "kernels/gemm/steps.cuh"

namespace hpc::gemm {
namespace {

using namespace detail;

template <class T>
void pipeline(const Problem<T>& p, cudaStream_t stream, const Allocator& allocator) {
  if constexpr (HPC_SM90A) {
    if (wgmma_takes(p)) return wgmma_pipeline<T>(p, stream, allocator);
  }
  cp_async_pipeline<T>(p, stream, allocator);
}

template <class T>
void best(const Problem<T>& p, cudaStream_t stream, const Allocator& allocator) {
  if constexpr (!Float<T>) {
    // Padding such short rows to whole lines would take many times their memory.
    if (p.k <= kLineValues<T> / 8) return register_tiling_gemm(p, stream);
    pipeline(p, stream, allocator);
  } else if (std::max({p.c.m, p.c.n, p.k}) > kCublasLongestSide) {
    register_tiling_gemm(p, stream);
  } else {
    best_gemm(p, {1, 0, 0, 0}, stream, allocator);
  }
}

}  // namespace

template <GemmElement T, GemmOpt Opt>
void gemm(const T* A, const T* B, T* C, int M, int N, int K, float alpha, float beta, cudaStream_t stream,
          const Allocator& allocator) {
  const Problem<T> p = checked_problem("gemm", A, B, C, M, N, K, alpha, beta);
  switch (Opt) {
    case GemmOpt::Naive: return naive_gemm(p, stream);
    case GemmOpt::SharedMemTiling: return shared_tiling_gemm(p, stream);
    case GemmOpt::DoubleBuffer: return double_buffer_gemm(p, stream);
    case GemmOpt::RegisterTiling: return register_tiling_gemm(p, stream);
    case GemmOpt::TensorCoreWMMA:
      return on_tensor_cores<T>(wmma_gemm<T>, Layout::Transposed, p, stream, allocator);
    case GemmOpt::TensorCoreMMA:
      return on_tensor_cores<T>(mma_gemm<T>, Layout::Transposed, p, stream, allocator);
    case GemmOpt::SoftwarePipeline: return pipeline(p, stream, allocator);
    case GemmOpt::Best: return best(p, stream, allocator);
  }
}

#define HPC_STEP(T, step)                                                                                 \
  template void gemm<T, GemmOpt::step>(const T*, const T*, T*, int, int, int, float, float, cudaStream_t, \
                                       const Allocator&);
#define HPC_GEMM(T)             \
  HPC_STEP(T, Naive)            \
  HPC_STEP(T, SharedMemTiling)  \
  HPC_STEP(T, DoubleBuffer)     \
  HPC_STEP(T, RegisterTiling)   \
  HPC_STEP(T, TensorCoreWMMA)   \
  HPC_STEP(T, TensorCoreMMA)    \
  HPC_STEP(T, SoftwarePipeline) \
  HPC_STEP(T, Best)
HPC_EACH_GEMM_ELEMENT(HPC_GEMM)

}  // namespace hpc::gemm
