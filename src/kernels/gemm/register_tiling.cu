// Step 4.
#include "kernels/gemm/register_tile.cuh"
#include "kernels/gemm/steps.cuh"

namespace hpc::detail {
namespace {

constexpr int kPatch = 8, kSide = kRegisterTileSide<kPatch>;

template <class T>
__global__ __launch_bounds__(kBlock, 2) void register_tiling_kernel(Problem<T> p, const int* only_if) {
  await_stream();
  if (only_if != nullptr && *only_if == 0) return;
  const Corner at = Tiles<kSide>::corner(p.c);
  multiply_register_tile<kPatch>(
      p.a + at.top * p.k, MatrixCursor<T>{p.b + at.left, p.c.n}, p.k, at_most(p.c.m - at.top, kSide),
      at_most(p.c.n - at.left, kSide), p.k,
      [&](int row, int column, DotSum<T> sum) { p.c.store(at.top + row, at.left + column, sum); });
}

}  // namespace

template <class T>
void register_tiling_gemm(const Problem<T>& problem, cudaStream_t stream, const int* only_if) {
  enqueue(register_tiling_kernel<T>, {Tiles<kSide>::grid(problem.c), kBlock}, stream, problem, only_if);
}

#define HPC_STEP(T) template void register_tiling_gemm(const Problem<T>&, cudaStream_t, const int*);
HPC_EACH_GEMM_ELEMENT(HPC_STEP)

}  // namespace hpc::detail
