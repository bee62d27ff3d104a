// A commitment is an MSM, and an opening is a division and then an MSM.
#include <array>

#include "api/kzg/checks.hpp"

using namespace lux;
using namespace lux::core;

namespace {

constexpr size_t kMostQuotientTerms = size_t{1} << 22;  // on the device at a time

using Point = std::vector<uint8_t>;  // Jacobian

// The checked arguments that both calls have.
class Polynomial {
 public:
  Polynomial(LuxGPU* gpu, LuxCurve curve, const void* coeffs, size_t degree, const void* points, size_t count)
      : group(g1_of(curve)), terms(count) {
    const Queue& queue = *queue_of(gpu, nullptr);
    check_pairing_curve(curve);
    byte_size(degree, point_bytes(group, LUX_POINTS_AFFINE), "degree");
    coefficients =
        checked_buffer(queue, lux_host_buffer(coeffs, SIZE_MAX), degree * LUX_SCALAR_BYTES, "coeffs");
    srs = checked_array(queue, group, points, LUX_POINTS_AFFINE, terms, "srs");
  }

  Point infinity() const { return Point(point_bytes(group, LUX_POINTS_JACOBIAN)); }
  double msm_seconds(const Route& where) const {
    return where.table.msm->msm_seconds(where.handle(), group, terms);
  }

  // The sum of `scalars` times the points from `first` on.
  Point sum(const Steps& steps, const LuxBuffer& scalars, size_t first) const {
    const size_t count = scalars.size / LUX_SCALAR_BYTES;
    Point result = infinity();
    const LuxError status =
        steps.table.msm->msm(steps.handle(), group, {scalars, LUX_SCALARS_PLAIN},
                             some_points(group, srs, first, count), count, host_array(result));
    if (status == LUX_ERROR_INVALID_ARGUMENT) {
      // The backend's reason knows neither the argument's name nor the other pieces.
      const std::vector<uint8_t> good = good_points(steps, LUX_STEP_KEEP, group, srs, terms);
      const size_t bad = std::ranges::find(good, 0) - good.begin();
      require(bad == terms, "srs[", bad, "] is not a point of the curve");
    }
    check(status);
    return result;
  }

  LuxGroup group;
  size_t terms;
  LuxBuffer coefficients{};
  LuxPoints srs{};
};

Point commitment_to(LuxGPU* gpu, const Polynomial& p) {
  if (p.terms == 0) return p.infinity();
  const Steps steps(
      route(gpu, nullptr, LUX_OP_MSM, {}, [&](const Route& where) { return p.msm_seconds(where); }),
      {LUX_OP_CURVE});
  return p.sum(steps, p.coefficients, 0);
}

// The quotient's coefficients are q[i] = p[i + 1] + z q[i + 1]. So a piece of them is the quotient of the
// same piece of p with the piece's highest q on top, and the remainder is the highest q of the piece below.
Point proof_of(LuxGPU* gpu, const Polynomial& p, const LuxScalars& z) {
  if (p.terms == 0) return p.infinity();
  const auto seconds = [&](const Route& where) {
    return p.msm_seconds(where) + where.table.polynomial->vector_seconds(where.handle(), p.terms, 2);
  };
  const Steps steps(route(gpu, nullptr, LUX_OP_MSM, {}, seconds), {LUX_OP_CURVE, LUX_OP_POLYNOMIAL});
  const auto scalars = [](const LuxBuffer& all, size_t first, size_t count) {
    return slice(all, first * LUX_SCALAR_BYTES, count * LUX_SCALAR_BYTES);
  };
  const Temporary room = steps.allocate((std::min(p.terms, kMostQuotientTerms) + 1) * LUX_SCALAR_BYTES);
  std::array<uint8_t, LUX_SCALAR_BYTES> carry{};
  Point total;
  for (size_t end = p.terms; end > 0;) {
    const size_t count = std::min(end, kMostQuotientTerms), first = end - count;
    const LuxBuffer dividend = scalars(room.buffer(), 0, count + 1), quotient = scalars(dividend, 0, count);
    steps.copy(dividend, scalars(p.coefficients, first, count + 1));
    if (end != p.terms) steps.copy(scalars(dividend, count, 1), host_array(carry));
    check(steps.table.polynomial->divide(steps.handle(), static_cast<LuxField>(p.group), dividend, z,
                                         quotient, first != 0 ? host_array(carry) : LuxBuffer{}));
    const Point part = p.sum(steps, quotient, first);
    if (end == p.terms) {
      total = part;
    } else {
      const auto one = [&](const Point& point) {
        return dense_points(p.group, host_array(point), LUX_POINTS_JACOBIAN);
      };
      const LuxPointTask addition{LUX_STEP_ADD, p.group, 1, one(total), one(part), {}, one(total), {}};
      check(steps.table.curve->run(steps.handle(), &addition));
    }
    end = first;
  }
  return total;
}

}  // namespace

LuxError lux_kzg_commit(LuxGPU* gpu, const void* coeffs, const void* srs, void* commitment, size_t degree,
                        LuxCurve curve) {
  return guard(__func__, [&] {
    const Polynomial p(gpu, curve, coeffs, degree, srs, degree);
    if (degree == 0 && commitment == nullptr) return;
    require(commitment != nullptr, "commitment is NULL");
    std::ranges::copy(commitment_to(gpu, p), static_cast<uint8_t*>(commitment));
  });
}

LuxError lux_kzg_open(LuxGPU* gpu, const void* coeffs, const void* srs, const void* point, void* proof,
                      size_t degree, LuxCurve curve) {
  return guard(__func__, [&] {
    const Polynomial p(gpu, curve, coeffs, degree, srs, degree == 0 ? 0 : degree - 1);
    if (degree == 0 && proof == nullptr) return;
    require(degree == 0 || point != nullptr, "point is NULL");
    require(proof != nullptr, "proof is NULL");
    const LuxScalars z{lux_host_buffer(point, LUX_SCALAR_BYTES), LUX_SCALARS_PLAIN};
    std::ranges::copy(proof_of(gpu, p, z), static_cast<uint8_t*>(proof));
  });
}
