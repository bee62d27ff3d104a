// A Step of secp256k1_layout.hpp as a GPU runs it: one item to a thread.
#pragma once

#include "backends/secp256k1_layout.hpp"

namespace lux::math::secp256k1 {

inline constexpr size_t kGpuTableWidth = 13;  // 5 MiB, which stays in L2

struct ThreadPoints {
  using Field = Coordinate<uint32_t>;
  using GeneratorDigits = WholeDigits<Curve, uint32_t, kGpuTableWidth>;

  struct alignas(sizeof(Affine<Field>)) Entry {
    Affine<Field> point;
  };

  const Entry* table;

  static LUX_INLINE Affine<Field> decompressed(const Compressed<uint32_t>& p, uint32_t& valid) {
    return math::secp256k1::decompressed<Field>(p, valid);
  }

  static LUX_INLINE Jacobian<Field> times(const Affine<Field>& p, const SplitDigits<Curve, uint32_t>& k) {
    return multiply_var(p, k);
  }

  LUX_INLINE void add_generator_multiple(Jacobian<Field>& sum, const GeneratorDigits& k) const {
    add_from_table_var(sum, k, [&](uint32_t row, uint32_t index) {
      const Entry entry = table[row * GeneratorDigits::kTableSize + index];
      return entry.point;
    });
  }

  static LUX_INLINE void add(Jacobian<Field>& sum, const Affine<Field>& p) { add_var(sum, p); }
};

template <class Step>
LUX_INLINE auto read_job(const Step& step, size_t item) {
  if constexpr (Step::kDivides) {
    return step.template job<kGpuTableWidth>(item, inverse_var(step.template divisor<uint32_t>(item)));
  } else {
    return step.template job<kGpuTableWidth, uint32_t>(item);
  }
}

template <class Step>
LUX_INLINE void run_step(const Step& step, size_t item, const ThreadPoints& points) {
  auto job = read_job(step, item);
  Jacobian<ThreadPoints::Field> sum = step.sum(points, job);
  if constexpr (Step::kAffine) {
    require_finite(sum, job.valid);
    step.write(item, step.result(points, job, rescaled(sum.x, sum.y, inverse_var(sum.z))));
  } else {
    step.write(item, step.result(points, job, sum));
  }
}

}  // namespace lux::math::secp256k1
