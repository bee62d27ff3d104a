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
    unrolled<N>([&](size_t i) LUX_INLINE_LAMBDA { sums_[0][i] = even[i]; });
    full_[0] = N;
  }

  // Adds a[j] b at limb `Place` + j, for each j from `First`. The rows of one sum must end in rising order.
  template <size_t Place, size_t First = 0, size_t N>
  __device__ __forceinline__ void add_row(const Limbs<uint32_t, N>& a, uint32_t b) {
    add_alternate<Place, First>(a, b);
    if constexpr (First + 1 < N) add_alternate<Place, First + 1>(a, b);
  }

  // The total must fit.
  __device__ __forceinline__ Limbs<uint32_t, Length> join() const {
    Limbs<uint32_t, Length> total{sums_[0][0]};
    Chain<uint32_t> chain;
    unrolled<Length - 1>(
        [&](size_t i) LUX_INLINE_LAMBDA { total[i + 1] = chain.add(sums_[0][i + 1], sums_[1][i + 1]); });
    return total;
  }

 private:
  template <size_t Place, size_t First, size_t N>
  __device__ __forceinline__ void add_alternate(const Limbs<uint32_t, N>& a, uint32_t b) {
    constexpr size_t kPairs = (N - First + 1) / 2, kStart = Place + First, kEnd = kStart + 2 * kPairs;
    auto& sum = sums_[kStart % 2];
    Chain<uint32_t> chain;
    unrolled<kPairs>([&](size_t i) LUX_INLINE_LAMBDA {
      chain.add_product(sum[kStart + 2 * i], sum[kStart + 2 * i + 1], a[First + 2 * i], b);
    });
    // A pair that held at most a few carries cannot overflow.
    if (kEnd <= full_[kStart % 2]) sum[kEnd] = chain.add(sum[kEnd], 0);
    full_[kStart % 2] = kEnd;
  }

  uint32_t sums_[2][Length + 1]{};
  size_t full_[2]{};  // where the limbs that hold products end; known at compile time
};

template <size_t N>
__device__ __forceinline__ uint32_t add_row(Limbs<uint32_t, N>& sum, const Limbs<uint32_t, N>& a,
                                            const uint32_t& b) {
  SplitSum<N + 1> split(sum);
  split.template add_row<0>(a, b);
  const auto total = split.join();
  sum = part<N>(total);
  return total[N];
}

template <size_t N, size_t M>
__device__ __forceinline__ Limbs<uint32_t, N + M> product(const Limbs<uint32_t, N>& a,
                                                          const Limbs<uint32_t, M>& b) {
  SplitSum<N + M> sum;
  unrolled<M>([&](auto i) LUX_INLINE_LAMBDA { sum.template add_row<i>(a, b[i]); });
  return sum.join();
}

template <size_t N>
__device__ __forceinline__ Limbs<uint32_t, 2 * N> cross_products(const Limbs<uint32_t, N>& a) {
  SplitSum<2 * N> sum;
  unrolled<N - 1>([&](auto i) LUX_INLINE_LAMBDA { sum.template add_row<i, i + 1>(a, a[i]); });
  return sum.join();
}

template <size_t N>
__device__ __forceinline__ void add_diagonal(Limbs<uint32_t, 2 * N>& sum, const Limbs<uint32_t, N>& a) {
  Chain<uint32_t> chain;
  unrolled<N>([&](size_t i) LUX_INLINE_LAMBDA { chain.add_product(sum[2 * i], sum[2 * i + 1], a[i], a[i]); });
}

}  // namespace lux::math

#endif
