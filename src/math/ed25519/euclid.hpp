// The search of short_vector.hpp for a device with no doubles: Euclid's algorithm on 8 L and k, stopped half
// way. Floats estimate its quotients. Any odd v gives the same verdict, so no rounding can change more than
// the time.
#pragma once

#include "math/ed25519/field.hpp"
#include "math/field/product.hpp"

namespace lux::math::ed25519 {

class HalfEuclid {
 public:
  // For a k below L, an odd v below 2^160. Mostly v and v k mod 8 L are both near 2^128.
  static LUX_INLINE Integer<uint32_t> find_var(const Integer<uint32_t>& k) {
    Row larger{limbs_of<uint32_t, 8, kCurveOrder>(), {}}, smaller{k, {1}};
    LUX_NO_UNROLL
    for (int step = 0; step < kMostSteps; ++step) {
      const float size = rough(smaller.u);
      if (size < kRoughRoot) break;
      take(larger, smaller, size);
      if (is_below(larger.u, smaller.u) != 0) std::swap(larger, smaller);
    }
    if (smaller.v[0] % 2 != 0) return part<8>(smaller.v);
    // The other v is then odd, and stays so while its row is balanced.
    take(larger, smaller, rough(smaller.u) + rough(part<8>(smaller.v)));
    return part<8>(larger.v);
  }

 private:
  static constexpr int kMostSteps = 200;
  static constexpr float kRoughRoot = 0x1p-33F;  // 2^127

  // u = v k or -v k, mod 8 L. The two rows have different signs.
  struct Row {
    Integer<uint32_t> u;
    Limbs<uint32_t, 5> v;
  };

  // x / 2^160, without its low 96 bits.
  static LUX_INLINE float rough(const Integer<uint32_t>& x) {
    float value = 0;
    unrolled<5>([&](size_t i)
                    LUX_INLINE_LAMBDA { value = value * 0x1p32F + static_cast<float>(x[7 - i]) * 0x1p-64F; });
    return value;
  }

  // Takes `by` from `row` at least once, and otherwise at most row.u / `size` times.
  static LUX_INLINE void take(Row& row, const Row& by, float size) {
    const float estimate = rough(row.u) / std::max(size, 0x1p-64F) * (1 - 0x1p-18F);
    const auto times = static_cast<uint32_t>(std::clamp(estimate, 1.0F, 0x1p31F));
    Integer<uint32_t> multiple{};
    add_row(multiple, by.u, times);
    subtract(row.u, multiple);
    add_row(row.v, by.v, times);
  }
};

}  // namespace lux::math::ed25519
