// fp8_gemm() for a GPU without wgmma. half holds every FP8 value, so it multiplies rounded copies.
#pragma once

#include "gemm/gemm.cuh"
#include "kernels/gemm/operands.cuh"

namespace hpc::detail {

template <Fp8 Format>
__global__ void round_to_fp8_kernel(const __half* in, __half* out, int64_t count) {
  const int64_t i = thread_index();
  if (i < count) out[i] = static_cast<__half>(static_cast<Format>(in[i]));
}

template <Fp8 A, Fp8 B>
void fp8_gemm_in_half(const Problem<__half>& p, cudaStream_t stream, const Allocator& allocator) {
  const int64_t a_count = p.c.m * p.k, b_count = p.k * p.c.n;
  const Workspace<__half> a(a_count, stream, allocator), b(b_count, stream, allocator);
  round_to_fp8_kernel<A><<<grid_for(a_count, kBlock), kBlock, 0, stream>>>(p.a, a.data(), a_count);
  round_to_fp8_kernel<B><<<grid_for(b_count, kBlock), kBlock, 0, stream>>>(p.b, b.data(), b_count);
  CUDA_CHECK_LAST();
  gemm::gemm(a.data(), b.data(), p.c.data, p.c.m, p.c.n, p.k, p.c.alpha, p.c.beta, stream, allocator);
}

}  // namespace hpc::detail
