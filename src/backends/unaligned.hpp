// Values at a caller's addresses, which may have any alignment, on the host and on a GPU.
#pragma once

#include <bit>
#include <cstring>

#include "math/field/limbs.hpp"

namespace lux {

static_assert(std::endian::native == std::endian::little);

#ifdef __CUDA_ARCH__

// T at an address that is aligned for Piece, in pieces of that size.
template <class T, class Piece = uint4>
__device__ __forceinline__ T load_aligned(const void* from) {
  const auto pieces = math::make_array<sizeof(T) / sizeof(Piece)>(
      [&](size_t i) LUX_INLINE_LAMBDA { return static_cast<const Piece*>(from)[i]; });
  T value;
  memcpy(&value, &pieces, sizeof value);
  return value;
}

template <class Piece = uint4, class T>
__device__ __forceinline__ void store_aligned(void* to, const T& value) {
  Piece pieces[sizeof(T) / sizeof(Piece)];
  memcpy(pieces, &value, sizeof value);
  math::unrolled<sizeof(T) / sizeof(Piece)>(
      [&](size_t i) LUX_INLINE_LAMBDA { static_cast<Piece*>(to)[i] = pieces[i]; });
}

#else

// A shader relies on the alignment of Piece, which by default is 16. The host relies on none.
template <class Piece, class Void>
LUX_INLINE Void* aligned_for(Void* address) {
#ifdef LUX_WGSL
  struct alignas(16) Quad {};
  constexpr size_t kAlignment = alignof(std::conditional_t<std::is_void_v<Piece>, Quad, Piece>);
  return static_cast<Void*>(__builtin_assume_aligned(address, kAlignment));
#else
  return address;
#endif
}

template <class T, class Piece = void>
T load_aligned(const void* from) {
  T value;
  std::memcpy(&value, aligned_for<Piece>(from), sizeof value);
  return value;
}

template <class Piece = void, class T>
void store_aligned(void* to, const T& value) {
  std::memcpy(aligned_for<Piece>(to), &value, sizeof value);
}

#endif

// The size of T is a multiple of 16.
template <class T>
LUX_INLINE T load(const void* from) {
  static_assert(sizeof(T) % 16 == 0);
#ifdef __CUDA_ARCH__
  const auto address = reinterpret_cast<uintptr_t>(from);
  if (address % 8 != 0) {
    uint4 room[sizeof(T) / 16];
    LUX_NO_UNROLL
    for (size_t i = 0; i < sizeof(T); ++i)
      reinterpret_cast<uint8_t*>(room)[i] = static_cast<const uint8_t*>(from)[i];
    return load_aligned<T>(room);
  }
  if (address % 16 != 0) return load_aligned<T, uint2>(from);
  return load_aligned<T>(from);
#else
  return load_aligned<T, uint8_t>(from);
#endif
}

template <class T>
LUX_INLINE void store(void* to, const T& value) {
  static_assert(sizeof(T) % 16 == 0);
#ifdef __CUDA_ARCH__
  const auto address = reinterpret_cast<uintptr_t>(to);
  if (address % 8 != 0) {
    uint4 room[sizeof(T) / 16];
    store_aligned(room, value);
    LUX_NO_UNROLL
    for (size_t i = 0; i < sizeof(T); ++i) static_cast<uint8_t*>(to)[i] = reinterpret_cast<uint8_t*>(room)[i];
    return;
  }
  if (address % 16 != 0) return store_aligned<uint2>(to, value);
  store_aligned(to, value);
#else
  store_aligned<uint8_t>(to, value);
#endif
}

}  // namespace lux
