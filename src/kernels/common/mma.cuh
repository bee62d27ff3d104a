// A warp's tensor-core instructions, for sm_80 and later. Seen as bytes, their fragments are the same for
// every type: A is 16 rows of one slice, and B, transposed, 8 rows.
#pragma once

#include "common/types.cuh"

namespace hpc::detail {

// The bytes along k that one instruction multiplies: 8 TF32, 16 halves or 32 bytes.
inline constexpr int kSliceBytes = 32;
// A tile in shared memory has rows of one line, and a line has 8 chunks.
inline constexpr int kLineBytes = 128, kChunkBytes = 16, kLineChunks = kLineBytes / kChunkBytes;

__device__ inline uint32_t shared_address(const void* data) {
  return static_cast<uint32_t>(__cvta_generic_to_shared(data));
}

// The offset of a chunk in a tile. The same chunk of 8 rows then covers all the banks, as does a row.
__device__ inline int swizzled(int row, int chunk) {
  return row * kLineBytes + (chunk ^ row % 8) * kChunkBytes;
}

// Loads four matrices of 8 chunks. Lane 8 i + r names chunk r of matrix i, and lane 4 r + w gets its word w.
__device__ inline void load_matrices(uint32_t (&words)[4], const void* chunk) {
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
               : "r"(shared_address(chunk))
               : "memory");
}

// The same, with each matrix of 16-bit elements transposed.
__device__ inline void load_matrices_transposed(uint32_t (&words)[4], const void* chunk) {
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
               : "r"(shared_address(chunk))
               : "memory");
}

__device__ inline float nearest_tf32(float value) {
  return __uint_as_float((__float_as_uint(value) + 0x1000) & ~0x1fffU);
}

// d += a b, for 16 x 8 sums. Lane 4 r + q holds columns 2 q and 2 q + 1 of row r, then those of row r + 8.
// float stands for TF32.
template <class T, class Sum>
__device__ void mma(Sum* d, const uint32_t (&a)[4], const uint32_t* b) {
#define HPC_MMA(depth, types, sum)                                       \
  asm("mma.sync.aligned.m16n8" depth ".row.col." types                   \
      " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};" \
      : sum(d[0]), sum(d[1]), sum(d[2]), sum(d[3])                       \
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]))
  if constexpr (std::same_as<T, float>) HPC_MMA("k8", "f32.tf32.tf32.f32", "+f");
  if constexpr (std::same_as<T, __half>) HPC_MMA("k16", "f32.f16.f16.f32", "+f");
  if constexpr (std::same_as<T, __nv_bfloat16>) HPC_MMA("k16", "f32.bf16.bf16.f32", "+f");
  if constexpr (std::same_as<T, int8_t>) HPC_MMA("k32", "s32.s8.s8.s32", "+r");
#undef HPC_MMA
}

}  // namespace hpc::detail
