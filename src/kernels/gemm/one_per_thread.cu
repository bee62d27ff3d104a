// Steps 1 to 3, in which a thread makes one result.
#include "kernels/gemm/steps.cuh"

namespace hpc::detail {
namespace {

constexpr int kSide = 32;
// An SM of most other GPUs holds fewer than 2,048 threads.
#if __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900
constexpr int kBlocksPerSm = 2;
#else
constexpr int kBlocksPerSm = 1;
#endif

template <class T>
struct TilePair {
  DotSum<T> a[kSide][kSide], b[kSide][kSide];

  __device__ void add_to(DotSum<T>& sum) const {
#pragma unroll
    for (int d = 0; d < kSide; ++d) sum += a[threadIdx.y][d] * b[d][threadIdx.x];
  }
};

// This thread's result, and its element of each tile. Outside the matrices, elements are 0.
template <class T>
struct Place {
  const Problem<T>& p;
  int64_t row = Tiles<kSide>::corner(p.c).top + threadIdx.y;
  int64_t column = Tiles<kSide>::corner(p.c).left + threadIdx.x;

  __device__ T a(int64_t from) const {
    return row < p.c.m && from + threadIdx.x < p.k ? p.a[row * p.k + from + threadIdx.x] : T{};
  }
  __device__ T b(int64_t from) const {
    return column < p.c.n && from + threadIdx.y < p.k ? p.b[(from + threadIdx.y) * p.c.n + column] : T{};
  }
};

template <class T>
__global__ __launch_bounds__(kSide* kSide, kBlocksPerSm) void naive_kernel(Problem<T> p) {
  const Place<T> at{p};
  if (at.row >= p.c.m || at.column >= p.c.n) return;
  DotSum<T> sum = 0;
  for (int64_t d = 0; d < p.k; ++d) sum += widen(p.a[at.row * p.k + d]) * widen(p.b[d * p.c.n + at.column]);
  p.c.store(at.row, at.column, sum);
}

template <class T>
__global__ __launch_bounds__(kSide* kSide, kBlocksPerSm) void shared_tiling_kernel(Problem<T> p) {
  __shared__ TilePair<T> tiles;
  const Place<T> at{p};
  DotSum<T> sum = 0;
  for (int64_t from = 0; from < p.k; from += kSide) {
    tiles.a[threadIdx.y][threadIdx.x] = widen(at.a(from));
    tiles.b[threadIdx.y][threadIdx.x] = widen(at.b(from));
    __syncthreads();
    tiles.add_to(sum);
    __syncthreads();
  }
  p.c.store(at.row, at.column, sum);
}

// One barrier a turn is enough: a buffer is written again only after the barrier of the turn between.
template <class T>
__global__ __launch_bounds__(kSide* kSide, kBlocksPerSm) void double_buffer_kernel(Problem<T> p) {
  __shared__ TilePair<T> buffers[2];
  const Place<T> at{p};
  DotSum<T> sum = 0;
  T a = at.a(0), b = at.b(0);
  for (int64_t from = 0; from < p.k; from += kSide) {
    TilePair<T>& tiles = buffers[(from & kSide) != 0];
    tiles.a[threadIdx.y][threadIdx.x] = widen(a);
    tiles.b[threadIdx.y][threadIdx.x] = widen(b);
    a = at.a(from + kSide);
    b = at.b(from + kSide);
    __syncthreads();
    tiles.add_to(sum);
  }
  p.c.store(at.row, at.column, sum);
}

template <class T>
void launch(void (*kernel)(Problem<T>), const Problem<T>& problem, cudaStream_t stream) {
  kernel<<<Tiles<kSide>::grid(problem.c), dim3(kSide, kSide), 0, stream>>>(problem);
  CUDA_CHECK_LAST();
}

}  // namespace

template <class T>
void naive_gemm(const Problem<T>& problem, cudaStream_t stream) {
  launch(naive_kernel<T>, problem, stream);
}

template <class T>
void shared_tiling_gemm(const Problem<T>& problem, cudaStream_t stream) {
  launch(shared_tiling_kernel<T>, problem, stream);
}

template <class T>
void double_buffer_gemm(const Problem<T>& problem, cudaStream_t stream) {
  launch(double_buffer_kernel<T>, problem, stream);
}

#define HPC_STEPS(T)                                                 \
  template void naive_gemm(const Problem<T>&, cudaStream_t);         \
  template void shared_tiling_gemm(const Problem<T>&, cudaStream_t); \
  template void double_buffer_gemm(const Problem<T>&, cudaStream_t);
HPC_EACH_GEMM_ELEMENT(HPC_STEPS)

}  // namespace hpc::detail
