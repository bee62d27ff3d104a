#include "backends/cuda/fhe/rotation_crew.cuh"

namespace lux::cuda::rotation {
namespace {

// A block transforms one limb of two rows.
template <int M>
__global__ void __launch_bounds__(crew_threads(M))
    transform(const __grid_constant__ Job job, const uint64_t* words, Point* key) {
  using Team = Crew<M>;
  extern __shared__ Point memory[];
  const Team crew(job.roots, memory);
  const size_t limb = blockIdx.y, row = blockIdx.x % job.levels * 2, step = blockIdx.x / job.levels;
  const uint64_t* poly = words + (size_t{blockIdx.x} * kPolys + Team::poly()) * 2 * M;
  const double scale = (job.limbs.count > 1 ? 1.0 : 1.0 / (1ULL << kFftUnitBits)) / M;
  const auto value = [&](int j) { return scale * static_cast<double>(job.limbs.limb(poly[j], limb)); };
  Points x;
#pragma unroll
  for (int r = 0; r < kHeld; ++r) x[r] = {value(Team::coefficient(r)), value(Team::coefficient(r) + M)};
  crew.forward(x, memory + twiddle_points(M), [] {});
  key += step * Team::kSlices * job.slice_size() + (limb * job.rows() + row) * kSliceRow +
         Team::key_start(job.slice_size());
#pragma unroll
  for (int r = 0; r < kHeld; ++r) key[r % kPolys * kSlicePoints + r / kPolys * Team::kKeyStride] = x[r];
}

}  // namespace

void transform_key(LuxQueue& queue, const Job& job, const uint64_t* words, Point* key) {
  const int M = job.N / 2, bytes = (twiddle_points(M) + buffer_points(M)) * sizeof(Point);
  const auto kernel = M == 512 ? transform<512> : transform<1024>;
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes),
        "reserve shared memory");
  kernel<<<dim3(job.n * job.levels, job.limbs.count), crew_threads(M), bytes, queue.stream>>>(job, words,
                                                                                              key);
  check_launch();
}

}  // namespace lux::cuda::rotation
