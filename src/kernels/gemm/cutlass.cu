#include <cutlass/gemm/device/gemm.h>

#include <algorithm>

#include "gemm/gemm.cuh"
#include "kernels/gemm/problem.cuh"

namespace hpc::gemm {
namespace {

using namespace detail;
using cutlass::gemm::GemmShape;
using cutlass::layout::RowMajor;

template <class T>
using Native = std::conditional_t<std::same_as<T, __half>, cutlass::half_t, cutlass::bfloat16_t>;

// It moves `Vector` elements at a time, so all rows must be aligned to that.
template <class T, int Vector, int Side, int Stages>
using TensorCoreGemm = cutlass::gemm::device::Gemm<
    Native<T>, RowMajor, Native<T>, RowMajor, Native<T>, RowMajor, float, cutlass::arch::OpClassTensorOp,
    cutlass::arch::Sm80, GemmShape<Side, Side, 32>, GemmShape<Side / 2, Side / 2, 32>, GemmShape<16, 8, 16>,
    cutlass::epilogue::thread::LinearCombination<Native<T>, Vector, float, float>,
    cutlass::gemm::threadblock::GemmIdentityThreadblockSwizzle<8>, Stages, Vector, Vector>;

using FloatGemm = cutlass::gemm::device::Gemm<float, RowMajor, float, RowMajor, float, RowMajor, float,
                                              cutlass::arch::OpClassSimt, cutlass::arch::Sm80>;

// CUTLASS counts tiles of columns in a grid's second dimension, which is short.
constexpr int64_t kWidestPanel = 1 << 21;

template <class Gemm, class T>
void run(const Problem<T>& p, cudaStream_t stream) {
  using E = typename Gemm::ElementA;
  for (int64_t left = 0; left < p.c.n; left += kWidestPanel) {
    const cutlass::gemm::GemmCoord size(p.c.m, std::min(kWidestPanel, p.c.n - left), p.k);
    const cutlass::TensorRef<const E, RowMajor> a(reinterpret_cast<const E*>(p.a), p.k);
    const cutlass::TensorRef<const E, RowMajor> b(reinterpret_cast<const E*>(p.b + left), p.c.n);
    const cutlass::TensorRef<E, RowMajor> c(reinterpret_cast<E*>(p.c.data + left), p.c.n);
    const cutlass::Status status = Gemm()({size, a, b, c, c, {p.c.alpha, p.c.beta}}, nullptr, stream);
    if (status != cutlass::Status::kSuccess)
      throw std::runtime_error(std::string("CUTLASS failed: ") + cutlassGetStatusString(status));
  }
}

}  // namespace

template <Float T>
void gemm_cutlass(const T* A, const T* B, T* C, int M, int N, int K, float alpha, float beta,
                  cudaStream_t stream) {
  const Problem<T> p = checked_problem("gemm_cutlass", A, B, C, M, N, K, alpha, beta);
  if constexpr (std::same_as<T, float>) {
    run<FloatGemm>(p, stream);
  } else if (p.aligned()) {
    run<TensorCoreGemm<T, kPack<T>, 128, 4>>(p, stream);
  } else {
    run<TensorCoreGemm<T, 1, 64, 2>>(p, stream);
  }
}

#define HPC_CUTLASS(T) \
  template void gemm_cutlass(const T*, const T*, T*, int, int, int, float, float, cudaStream_t);
HPC_EACH_FLOAT(HPC_CUTLASS)

}  // namespace hpc::gemm
