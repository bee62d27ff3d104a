// The kernels behind GemmOpt.
#pragma once

#include <algorithm>

#include "kernels/common/device.cuh"
#include "kernels/gemm/operands.cuh"
#include "kernels/gemm/wgmma_schedule.cuh"

namespace hpc::detail {

template <class T>
void naive_gemm(const Problem<T>& problem, cudaStream_t stream);
template <class T>
void shared_tiling_gemm(const Problem<T>& problem, cudaStream_t stream);
template <class T>
void double_buffer_gemm(const Problem<T>& problem, cudaStream_t stream);
// With a flag in device memory, it runs only if that is set.
template <class T>
void register_tiling_gemm(const Problem<T>& problem, cudaStream_t stream, const int* only_if = nullptr);

template <class T>
void wmma_gemm(const Operands& operands, const Output<T>& c, cudaStream_t stream);
template <class T>
void mma_gemm(const Operands& operands, const Output<T>& c, cudaStream_t stream);
template <class T>
void cp_async_gemm(const Operands& operands, const Output<Source<T>>& c, cudaStream_t stream);

// It is defined only if HPC_SM90A is 1.
template <class A, class B = A>
void wgmma_gemm(const Operands& operands, const Output<Source<A>>& c, cudaStream_t stream);
template <class T>
inline constexpr Layout kWgmmaLayout = Float16<T> ? Layout::AsGiven : Layout::Transposed;

// TMA's coordinates have 32 bits, which limits the sides.
inline bool wgmma_takes(gemm::Product p) {
  return HPC_SM90A && device_attribute(cudaDevAttrComputeCapabilityMajor) == 9 &&
         std::max({p.m, p.n, p.k}) < 1 << 29;
}
template <class T>
bool wgmma_takes(const Problem<T>& p) {
  return wgmma_takes({p.c.m, p.c.n, p.k});
}

template <class T>
using TensorCoreKernel = void (*)(const Operands&, const Output<T>&, cudaStream_t);

// Lays the operands out as A and B first. Floats that cannot be split are found on the device, so both
// kernels are queued, and one of them returns at once.
template <class A, class B = A>
void on_tensor_cores(TensorCoreKernel<Source<A>> kernel, Layout b_layout, const Problem<Source<A>>& problem,
                     cudaStream_t stream, const Allocator& allocator, int slices = 1) {
  const Prepared<A, B> prepared(problem, b_layout, stream, allocator, slices);
  const Operands& operands = prepared.operands();
  kernel(operands, problem.c, stream);
  add_slices(operands.slices, problem.c, operands.unsplittable, stream);
  if constexpr (kSplit<A>) register_tiling_gemm(problem, stream, operands.unsplittable);
}

template <class T>
WgmmaSchedule schedule_for(const Problem<Source<T>>& p) {
  return WgmmaSchedule::of<T>(p.c.m, p.c.n, divide_up(p.k, kLineValues<T>));
}

template <class A, class B = A>
void wgmma_pipeline(const Problem<Source<A>>& p, cudaStream_t stream, const Allocator& allocator) {
  on_tensor_cores<A, B>(wgmma_gemm<A, B>, kWgmmaLayout<B>, p, stream, allocator, schedule_for<A>(p).slices());
}

// Its tiles are as large as wgmma's narrow ones, so the same slices suit it.
template <class T>
void cp_async_pipeline(const Problem<Source<T>>& p, cudaStream_t stream, const Allocator& allocator) {
  on_tensor_cores<T>(cp_async_gemm<T>, Layout::Transposed, p, stream, allocator, schedule_for<T>(p).slices());
}

}  // namespace hpc::detail
