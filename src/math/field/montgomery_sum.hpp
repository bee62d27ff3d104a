// The running sum of a Montgomery product: rows are added, and after each the lowest limb is divided out.
#pragma once

#include "math/field/product.hpp"

namespace lux::math {

// The sum has N + 1 limbs, or one more if `Wide`, and must fit them before each shift(). It starts as
// `start`.
template <class Limb, size_t N, bool Wide = false>
class MontgomerySum {
 public:
  LUX_INLINE explicit MontgomerySum(const Limbs<Limb, N>& start) : sum_(start) {}

  LUX_INLINE Limb lowest() const { return sum_[0]; }
  LUX_INLINE void add_row(const Limbs<Limb, N>& a, const Limb& b) {
    const Limb above = math::add_row(sum_, a, b);
    top_ = top_ + above;
    if constexpr (Wide) carries_ = carries_ + below(top_, above);
  }

  // Drops the lowest limb, which is zero.
  LUX_INLINE void shift() {
    sum_ = part<N, 1>(sum_);
    sum_[N - 1] = top_;
    top_ = limb_of<Limb>(0);
    if constexpr (Wide) std::swap(top_, carries_);
  }

  // After a shift().
  LUX_INLINE Limbs<Limb, N + Wide> total() const {
    auto limbs = part<N + Wide>(sum_);
    if constexpr (Wide) limbs[N] = top_;
    return limbs;
  }

 private:
  Limbs<Limb, N> sum_;
  Limb top_ = limb_of<Limb>(0), carries_ = top_;
};

#ifdef __CUDA_ARCH__

// As in SplitSum, products at even and at odd limbs are summed apart. A shift exchanges the two sums, and
// leaves over one limb, which the next row takes in.
template <size_t N, bool Wide>
class MontgomerySum<uint32_t, N, Wide> {
 public:
  __device__ __forceinline__ explicit MontgomerySum(const Limbs<uint32_t, N>& start)
      : even_(part<N + Wide>(start)) {}

  __device__ __forceinline__ uint32_t lowest() const { return even_[0] + left_over_; }

  __device__ __forceinline__ void add_row(const Limbs<uint32_t, N>& a, uint32_t b) {
    Chain<uint32_t> odd, even;
    if (shifted_) even_[0] = odd.add(even_[0], left_over_);
    shifted_ = false;
    left_over_ = 0;
    unrolled<N / 2>(
        [&](size_t i) LUX_INLINE_LAMBDA { odd.add_product(odd_[2 * i], odd_[2 * i + 1], a[2 * i + 1], b); });
    if constexpr (Wide) odd_[N] = odd.add(odd_[N], 0);
    unrolled<N / 2>([&](size_t i)
                        LUX_INLINE_LAMBDA { even.add_product(even_[2 * i], even_[2 * i + 1], a[2 * i], b); });
    uint32_t& above = Wide ? even_.back() : odd_.back();
    above = even.add(above, 0);
  }

  __device__ __forceinline__ void shift() {
    const auto was_even = even_;
    even_ = odd_;
    odd_ = part<N + Wide, 2>(was_even);
    left_over_ = was_even[1];
    shifted_ = true;
  }

  __device__ __forceinline__ Limbs<uint32_t, N + Wide> total() const {
    Chain<uint32_t> chain;
    return make_array<N + Wide>(
        [&](size_t i) LUX_INLINE_LAMBDA { return chain.add(even_[i], i == 0 ? left_over_ : odd_[i - 1]); });
  }

 private:
  Limbs<uint32_t, N + Wide> even_, odd_{};  // odd_ starts at limb 1
  uint32_t left_over_ = 0;                  // at limb 0
  bool shifted_ = false;                    // known at compile time
};

#endif

}  // namespace lux::math
