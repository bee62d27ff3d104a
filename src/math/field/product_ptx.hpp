// The forms of product.hpp's functions for NVIDIA GPUs.
#pragma once

#include "math/field/limbs.hpp"

#ifdef __CUDA_ARCH__

namespace lux::math {

// A wide multiply-add works on an aligned pair of registers, and passes its carry to the next pair. So
// products that start at even and at odd limbs are summed apart, each row in one chain, and joined at the
// end.
template <size_t Length>
class SplitSum {
 public:
  SplitSum() = default;

  // The sum starts as `even`.
  template <size_t N>
  __device__ __forceinline__ explicit SplitSum(const Limbs<uint32_t, N>& even) {
    LUX_UNROLL
    for (size_t i = 0; i < N; ++i) sums_[0][i] = even[i];
    full_[0] = N;
  }

  // Adds a[j] b at limb `place` + j, for each j from `first`. The rows of one sum must end in rising order.
  template <size_t N>
  __device__ __forceinline__ void add_row(const Limbs<uint32_t, N>& a, uint32_t b, size_t place,
                                          size_t first = 0) {
    LUX_UNROLL
    for (size_t start = first; start < first + 2; ++start) {
      if (start >= N) continue;
      const size_t parity = (place + start) % 2;
      auto& sum = sums_[parity];
      Chain<uint32_t> chain;
      size_t end = 0;
      LUX_UNROLL
      for (size_t j = 0; j < N; ++j) {
        if (j < start || (j - start) % 2 != 0) continue;
        chain.add_product(sum[place + j], sum[place + j + 1], a[j], b);
        end = place + j + 2;
      }
      // A pair that held at most a few carries cannot overflow.
      if (end <= full_[parity]) sum[end] = chain.add(sum[end], 0);
      full_[parity] = end;
    }
  }

  // The total must fit.
  __device__ __forceinline__ Limbs<uint32_t, Length> join() const {
    Limbs<uint32_t, Length> total{sums_[0][0]};
    Chain<uint32_t> chain;
    LUX_UNROLL
    for (size_t i = 1; i < Length; ++i) total[i] = chain.add(sums_[0][i], sums_[1][i]);
    return total;
  }

 private:
  uint32_t sums_[2][Length + 1]{};
  size_t full_[2]{};  // where the limbs that hold products end; known at compile time
};

template <size_t N>
__device__ __forceinline__ uint32_t add_row(Limbs<uint32_t, N>& sum, const Limbs<uint32_t, N>& a,
                                            const uint32_t& b) {
  SplitSum<N + 1> split(sum);
  split.add_row(a, b, 0);
  const auto total = split.join();
  sum = part<N>(total);
  return total[N];
}

template <size_t N, size_t M>
__device__ __forceinline__ Limbs<uint32_t, N + M> product(const Limbs<uint32_t, N>& a,
                                                          const Limbs<uint32_t, M>& b) {
  SplitSum<N + M> sum;
  unrolled<M>([&](size_t i) LUX_INLINE_LAMBDA { sum.add_row(a, b[i], i); });
  return sum.join();
}

template <size_t N>
__device__ __forceinline__ Limbs<uint32_t, 2 * N> cross_products(const Limbs<uint32_t, N>& a) {
  SplitSum<2 * N> sum;
  unrolled<N - 1>([&](size_t i) LUX_INLINE_LAMBDA { sum.add_row(a, a[i], i, i + 1); });
  return sum.join();
}

template <size_t N>
__device__ __forceinline__ void add_diagonal(Limbs<uint32_t, 2 * N>& sum, const Limbs<uint32_t, N>& a) {
  Chain<uint32_t> chain;
  LUX_UNROLL
  for (size_t i = 0; i < N; ++i) chain.add_product(sum[2 * i], sum[2 * i + 1], a[i], a[i]);
}

}  // namespace lux::math

#endif
