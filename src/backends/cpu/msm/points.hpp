// Checks a caller's points, and makes tables of their multiples. A table holds stored points, row after row,
// which every level can read.
#pragma once

#include <atomic>

#include "backends/cpu/msm/terms.hpp"
#include "backends/cpu/runtime/memory.hpp"
#include "common/buffer.hpp"
#include "common/host.hpp"
#include "math/curve/xyzz.hpp"

namespace lux::cpu::LUX_LEVEL::msm {

template <class Curve>
PointArray<Curve> array_of(const LuxPoints& points) {
  return {bytes_of(points.data), points.stride, !kIsEdwards<Curve> && points.format == LUX_POINTS_AFFINE};
}

// As read_affine(), for the first `count` of the points. Spare lanes repeat the last.
template <class Curve>
WidePoint<Curve> read_points(const PointArray<Curve>& points, size_t count, WideLimb& valid) {
  using namespace math;
  using Fp = WideField<typename Curve::Base>;
  if constexpr (kIsEdwards<Curve>) {
    return edwards::decode_var<Fp>(load_words<WideLimb, Fp::kLimbs>(points.bytes, count, points.stride),
                                   valid);
  } else {
    static constexpr std::array<uint8_t, sizeof(Point<Curve>)> kInfinity{};
    const auto addresses = make_array<kWidth>([&](size_t lane) {
      const size_t index = std::min(lane, count - 1);
      return points.is_flagged(index) ? kInfinity.data() : points[index];
    });
    const WidePoint<Curve> wide = load_points<Curve>(addresses.data());
    valid = is_infinity(wide) | is_on_curve<Curve>(wide);
    for (size_t offset = 0; offset < kInfinity.size(); offset += 8 * Fp::kLimbs) {
      const auto words =
          load_each<WideLimb, Fp::kLimbs>([&](size_t lane) { return addresses[lane] + offset; });
      valid = valid & is_below(words, Fp::modulus());
    }
    return wide;
  }
}

// Refuses the lowest bad point of [first, first + count). Unless `copy` is NULL, they are stored there.
template <class Curve>
void check_points(const LuxPoints& points, size_t first, size_t count, Point<Curve>* copy) {
  const PointArray<Curve> array = array_of<Curve>(points).from(first);
  std::atomic<size_t> lowest_bad = count;
  parallel_ranges(count, kIsEdwards<Curve> ? 64 : 2048, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; i += kWidth) {
      WideLimb valid;
      const WidePoint<Curve> wide = read_points(array.from(i), end - i, valid);
      if (copy != nullptr) store_points<Curve>(copy + i, wide, end - i);
      const auto lanes = lanes_of(valid);
      if (const size_t lane = std::ranges::find(lanes, 0) - lanes.begin(); lane < kWidth) {
        lower_to(lowest_bad, i + lane);
        return;
      }
    }
  });
  if (lowest_bad != count) refuse_point("points", first + lowest_bad);
}

// Fills the rows after the first. The multiples of a vector of points share an inversion.
template <class Curve>
void fill_rows(Point<Curve>* table, size_t count, uint32_t rows, uint32_t row_bits) {
  using namespace math;
  using F = Field<Curve>;
  if (rows == 1) return;
  parallel_ranges(count, kWidth, [&](size_t begin, size_t end) {
    const Scratch<Xyzz<F>> multiples(rows - 1);
    const Scratch<F> inverses(rows - 1);
    for (size_t i = begin; i < end; i += kWidth) {
      const auto addresses = make_array<kWidth>(
          [&](size_t lane) { return reinterpret_cast<const uint8_t*>(table + std::min(i + lane, end - 1)); });
      Xyzz<F> multiple = to_xyzz(load_points<Curve>(addresses.data()));
      for (uint32_t row = 1; row < rows; ++row) {
        for (uint32_t bit = 0; bit < row_bits; ++bit) multiple = twice<Curve>(multiple);
        multiples[row - 1] = multiple;
      }
      const auto divisor = [&](size_t k) {
        return select(is_zero(multiples[k].zzz), F::template constant<kOne>(), multiples[k].zzz);
      };
      batch_inverse_var(rows - 1, divisor, inverses.data());
      for (size_t k = 0; k + 1 < rows; ++k) {
        const F inverse = select(is_zero(multiples[k].zzz), multiples[k].zzz, inverses[k]);
        store_points<Curve>(table + (k + 1) * count + i, to_affine(multiples[k], inverse), end - i);
      }
    }
  });
}

}  // namespace lux::cpu::LUX_LEVEL::msm
