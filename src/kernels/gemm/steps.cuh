// The kernels behind GemmOpt.
#pragma once

#include <algorithm>

#include "kernels/common/device.cuh"
#include "kernels/gemm/operands.cuh"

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
void cp_async_gemm(const Operands& operands, const Output<T>& c, cudaStream_t stream);

// It is defined only if HPC_SM90A is 1.
template <class A, class B = A>
void wgmma_gemm(const Operands& operands, const Output<Source<A>>& c, cudaStream_t stream);
template <class T>
inline constexpr Layout kWgmmaLayout = Float16<T> ? Layout::AsGiven : Layout::Transposed;

// TMA's coordinates have 32 bits, which limits the sides.
template <class T>
bool wgmma_takes(const Problem<T>& p) {
  return device_attribute(cudaDevAttrComputeCapabilityMajor) == 9 && std::max({p.c.m, p.c.n, p.k}) < 1 << 29;
}

template <class T>
using TensorCoreKernel = void (*)(const Operands&, const Output<T>&, cudaStream_t);

// Floats that cannot be split are found on the device, so both kernels are queued, and one of them returns at
// once.
template <class T>
void on_tensor_cores(TensorCoreKernel<T> kernel, const Prepared<T>& prepared, const Problem<T>& problem,
                     cudaStream_t stream) {
  kernel(prepared.operands(), problem.c, stream);
  if constexpr (kSplit<T>) register_tiling_gemm(problem, stream, prepared.operands().unsplittable);
}

// Lays the operands out first.
template <class T>
void on_tensor_cores(TensorCoreKernel<T> kernel, Layout b_layout, const Problem<T>& problem,
                     cudaStream_t stream, const Allocator& allocator) {
  on_tensor_cores(kernel, Prepared<T>(problem, b_layout, stream, allocator), problem, stream);
}

}  // namespace hpc::detail
