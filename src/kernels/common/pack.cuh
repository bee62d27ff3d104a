// Neighbouring elements that move in one access where their address allows it. Which elements share a pack
// never depends on an address, so neither does any result.
#pragma once

#include <algorithm>
#include <cstring>
#include <initializer_list>
#include <type_traits>

#include "common/types.cuh"

namespace hpc::detail {

// An element as it is computed with.
template <class T>
using Wide = std::conditional_t<Float16<T>, float, T>;

template <class T>
__device__ Wide<T> widen(T value) {
  return static_cast<Wide<T>>(value);
}

// The elements in the widest access.
template <class T>
inline constexpr int kPack = 16 / sizeof(T);

// Whether every row of a matrix starts on a multiple of 16 bytes, as packs and TMA need.
template <class T>
__host__ __device__ bool rows_aligned(const T* matrix, int64_t pitch) {
  return (reinterpret_cast<uintptr_t>(matrix) | pitch * sizeof(T)) % sizeof(uint4) == 0;
}

// The same for rows of `length` elements in each of the arrays.
template <class T>
bool packs_align(int64_t length, std::initializer_list<const void*> arrays) {
  return std::ranges::all_of(
      arrays, [&](const void* array) { return rows_aligned(static_cast<const T*>(array), length); });
}

// To 2 ulp, and 0 where the result would be denormal.
__device__ inline float power_of_two(float exponent) {
  float power;
  asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(power) : "f"(exponent));
  return power;
}

template <int Bytes>
using Bits = std::conditional_t<
    Bytes <= 2, std::conditional_t<Bytes == 1, uint8_t, uint16_t>,
    std::conditional_t<Bytes == 4, uint32_t, std::conditional_t<Bytes == 8, uint2, uint4>>>;

// Narrow elements stay packed in words until they are used, so a thread's loads do not wait for each other.
// Indices must be constants after unrolling.
template <class T, int N = kPack<T>>
class Pack {
 public:
  // Loads the first count(p) elements at address(p), which may be none or more than N, into packs[p], which
  // is zero. One branch serves all packs, so that their loads are in flight together.
  template <int Packs, class Address, class Count>
  __device__ static void load(Pack (&packs)[Packs], const Address& address, const Count& count) {
    bool vectors = true;
#pragma unroll
    for (int p = 0; p < Packs; ++p) vectors &= (count(p) <= 0) | whole(address(p), count(p));
    if (vectors) {
#pragma unroll
      for (int p = 0; p < Packs; ++p) {
        if (count(p) > 0) packs[p] = load_aligned(address(p));
      }
    } else {
#pragma unroll
      for (int v = 0; v < Packs * N; ++v)
        packs[v / N].insert(v % N, v % N < count(v / N) ? address(v / N)[v % N] : T{});
    }
  }

  __device__ static Pack load(const T* data, int count) {
    Pack one[1];
    load(one, [&](int) { return data; }, [&](int) { return count; });
    return one[0];
  }

  __device__ static Pack load_aligned(const T* data) {
    const Vector vector = *reinterpret_cast<const Vector*>(data);
    Pack pack;
    memcpy(pack.words_, &vector, sizeof(Vector));
    return pack;
  }

  // The elements element(0) to element(N - 1). Floats are rounded to a 16-bit T two at a time.
  template <class Generator>
  __device__ static Pack of(const Generator& element) {
    Pack pack;
    if constexpr (Float16<T> && std::same_as<decltype(element(0)), float>) {
#pragma unroll
      for (int i = 0; i < N; i += 2) pack.words_[i / 2] = round_pair(element(i), element(i + 1));
    } else {
#pragma unroll
      for (int i = 0; i < N; ++i) pack.insert(i, element(i));
    }
    return pack;
  }

  __device__ void store_aligned(T* data) const {
    Vector vector;
    memcpy(&vector, words_, sizeof(Vector));
    *reinterpret_cast<Vector*>(data) = vector;
  }

  // Makes the compiler widen the elements again when they are next used, and not hold them widened.
  __device__ void keep_packed() {
#pragma unroll
    for (uint32_t& word : words_) asm volatile("" : "+r"(word));
  }

  // To global memory.
  __device__ void store(T* data, int count) const {
    if (whole(data, count)) {
      store_unsplit(data);
    } else if (kSize == 2 && count >= N) {
      store_in_words(reinterpret_cast<uint16_t*>(data));
    } else if (count > 0) {
#pragma unroll
      for (int i = 0; i < N; ++i) {
        if (i < count) data[i] = (*this)[i];
      }
    }
  }

  __device__ T operator[](int i) const {
    T value;
    if constexpr (kSize >= 4) {
      memcpy(&value, &words_[i * kSize / 4], kSize);
    } else {
      const auto bits = static_cast<Bits<kSize>>(words_[i * kSize / 4] >> (i * kSize % 4 * 8));
      memcpy(&value, &bits, kSize);
    }
    return value;
  }

  // widen((*this)[i]), which the compiler would make two shifts for every other bfloat16.
  __device__ Wide<T> wide(int i) const {
    if constexpr (std::same_as<T, __nv_bfloat16>) {
      return __uint_as_float(i % 2 == 0 ? words_[i / 2] << 16 : words_[i / 2] & 0xffff0000);
    } else {
      return widen((*this)[i]);
    }
  }

  // Element i must still be zero.
  __device__ void insert(int i, T value) {
    if constexpr (kSize >= 4) {
      memcpy(&words_[i * kSize / 4], &value, kSize);
    } else {
      Bits<kSize> bits;
      memcpy(&bits, &value, kSize);
      words_[i * kSize / 4] |= uint32_t{bits} << (i * kSize % 4 * 8);
    }
  }

 private:
  static constexpr int kSize = sizeof(T), kWords = (kSize * N + 3) / 4;
  using Vector = Bits<kSize * N>;
  static_assert(sizeof(Vector) == kSize * N);

  __device__ static bool whole(const T* data, int count) {
    return (count >= N) & (reinterpret_cast<uintptr_t>(data) % sizeof(Vector) == 0);
  }

  // The compiler would split a plain store, to share its code with the single ones of store()'s other
  // branches.
  __device__ void store_unsplit(T* data) const {
    if constexpr (kWords == 4) {
      asm volatile("st.global.v4.b32 [%0], {%1, %2, %3, %4};" ::"l"(data), "r"(words_[0]), "r"(words_[1]),
                   "r"(words_[2]), "r"(words_[3])
                   : "memory");
    } else {
      store_aligned(data);
    }
  }

  // For 16-bit elements, whose single stores would each cost the cache as much as a word's.
  __device__ void store_in_words(uint16_t* data) const {
    constexpr int kLast = kWords - 1;
    const bool odd = reinterpret_cast<uintptr_t>(data) % 4 != 0;
    auto* aligned = reinterpret_cast<uint32_t*>(data + odd);
#pragma unroll
    for (int w = 0; w < kLast; ++w) aligned[w] = __funnelshift_r(words_[w], words_[w + 1], odd ? 16 : 0);
    if (odd) {
      data[0] = static_cast<uint16_t>(words_[0]);
      data[N - 1] = static_cast<uint16_t>(words_[kLast] >> 16);
    } else {
      aligned[kLast] = words_[kLast];
    }
  }

  __device__ static uint32_t round_pair(float low, float high) {
    if constexpr (std::same_as<T, __half>) {
      const __half2 pair = __floats2half2_rn(low, high);
      return reinterpret_cast<const uint32_t&>(pair);
    } else {
      const __nv_bfloat162 pair = __floats2bfloat162_rn(low, high);
      return reinterpret_cast<const uint32_t&>(pair);
    }
  }

  uint32_t words_[kWords] = {};
};

}  // namespace hpc::detail
