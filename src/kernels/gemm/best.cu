#include "kernels/gemm/best.cuh"

#include "kernels/gemm/steps.cuh"

namespace hpc::detail {
namespace {

// Compares estimates, in microseconds on an H100. cuBLASLt is taken at its best rate, and is only worth
// leaving for float, which it keeps off the tensor cores, and for rows too ill-aligned for its Hopper
// kernels.
template <class T>
bool pipeline_is_faster(const Problem<T>& p) {
  constexpr double kMostCopiedBytes = 4.0 * (1 << 30);
  // In shorter sums SGEMM's own error is too small to hide the tensor cores' truncation.
  constexpr int64_t kShortestSplitSum = 128;

  if (kSplit<T> ? p.k < kShortestSplitSum : p.aligned()) return false;
  const int64_t lines = divide_up(p.k, kLineValues<T>);
  const double copied = static_cast<double>(p.c.m + p.c.n) * lines * kLineBytes;
  if (copied > kMostCopiedBytes || !wgmma_takes(p)) return false;

  constexpr double kLaunchesUs = 10, kCopiedBytesPerUs = 1.85e6;
  constexpr double kCublasProductsPerUs = kSplit<T> ? 25e6 : 80e6;
  const double pipeline = kLaunchesUs + copied / kCopiedBytesPerUs + schedule_for<T>(p).microseconds();
  return pipeline < static_cast<double>(p.c.m) * p.c.n * p.k / kCublasProductsPerUs;
}

// False, with C untouched, if the copies do not fit: a product should not fail for the sake of speed.
template <class T>
bool queue_pipeline(const Problem<T>& p, cudaStream_t stream, const Allocator& allocator) {
  return fits_in_memory([&] { wgmma_pipeline<Lossless<T>>(p, stream, allocator); });
}

}  // namespace

template <Float T>
void best_gemm(const Problem<T>& first, StridedBatch batch, cudaStream_t stream, const Allocator& allocator) {
  Problem<T> p = first;
  if constexpr (HPC_SM90A) {
    if (pipeline_is_faster(p)) {
      for (; batch.count > 0 && queue_pipeline(p, stream, allocator); --batch.count) {
        p.a += batch.a_stride;
        p.b += batch.b_stride;
        p.c.data += batch.c_stride;
      }
      if (batch.count == 0) return;
    }
  }
  cublas_matmul(kCublasType<T>, p.a, p.b, p.c.data, {p.c.m, p.c.n, p.k}, batch, p.c.alpha, p.c.beta, stream,
                allocator);
}

#define HPC_BEST(T) template void best_gemm(const Problem<T>&, StridedBatch, cudaStream_t, const Allocator&);
HPC_EACH_FLOAT(HPC_BEST)

}  // namespace hpc::detail
