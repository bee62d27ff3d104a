// The lines of the optimal ate pairing's Miller loop. A schedule computes, for pairs that share a product f,
//
//   for each step: if it squares, f = f^2; for each pair: f *= pair.next_line(step)
//
// and leaves the rest to the final exponentiation, which also removes every factor that lies in Fp4 or Fp6.
#pragma once

#include "math/curve/generator.hpp"
#include "math/curve/subgroup.hpp"
#include "math/pairing/sextic.hpp"
#include "math/pairing/signed_digits.hpp"

namespace lux::math {

struct MillerStep {
  bool adds = false;  // Otherwise it doubles.
  bool squares = false, negative = false;
  bool turns = false;  // The addend becomes its image under psi first.
};

struct MillerPlan {
  std::array<MillerStep, 96> steps{};
  uint32_t count = 0;

  // The loop runs over -z in the BLS12 family, and in the BN family over 6 z + 2, then adds psi(q) and
  // -psi^2(q).
  template <class Pairing>
  static constexpr MillerPlan of() {
    Constant length;
    if constexpr (kIsBn<Pairing>) {
      length = (Pairing::kSeed << 2) + (Pairing::kSeed << 1) + 2;
    } else {
      length = Pairing::kMinusSeed;
    }
    const SignedDigits form(length, 2);
    MillerPlan plan;
    const auto append = [&](const MillerStep& step) { plan.steps[plan.count++] = step; };
    for (size_t i = form.count - 1; i-- > 0;) {
      append({.squares = plan.count != 0});
      if (form.digits[i] != 0) append({.adds = true, .negative = form.digits[i] < 0});
    }
    if (kIsBn<Pairing>) {
      append({.adds = true, .turns = true});
      append({.adds = true, .negative = true, .turns = true});
    }
    return plan;
  }
};

template <class Pairing>
struct MillerTables {
  static constexpr MillerPlan kPlan = MillerPlan::of<Pairing>();
};

// The parts of a line's three coefficients: that of y, that of x, and the constant.
template <class Fp>
using Line = std::array<std::array<Fp, kParts>, 3>;

// f *= the line whose parts part(t, i) gives.
template <class Pairing, class Fp, class Team, class Part>
LUX_INLINE void times_line(typename Sextic<Pairing, Fp, Team>::Value& f, const Part& part) {
  if constexpr (kIsBn<Pairing>) {
    Sextic<Pairing, Fp, Team>::template times_terms<0, 1, 3>(f, part);
  } else {
    Sextic<Pairing, Fp, Team>::template times_terms<3, 2, 0>(f, part);
  }
}

// One pair's walk, in homogeneous coordinates (Costello, Lange and Naehrig, ePrint 2009/615). The points lie
// in their subgroups, so no step meets a special case.
template <class Pairing, class Fp>
class MillerPair {
  using F = Quadratic<Fp>;
  using G2 = typename Pairing::G2;

 public:
  // With infinity on either side, the lines are the generator's at (0, 0): in Fp4, and none is 0.
  LUX_FORMULA void start(const Affine<Fp>& p, const Affine<F>& q) {
    const auto idle = is_infinity(p) | is_infinity(q);
    const Fp zero = Fp::template constant<kZero>();
    minus_px_ = select(idle, zero, Fp(-p.x));
    py_ = select(idle, zero, p.y);
    q_ = select(idle, generator<G2, F>(), q);
    x_ = q_.x;
    y_ = q_.y;
    z_ = F::template constant<kOne>();
  }

  LUX_OUTLINE void next_line(MillerStep step, Line<Fp>& line) {
    if (step.adds) {
      chord(step, line);
    } else {
      tangent(line);
    }
  }

 private:
  // The line of_y y - minus_of_x x + constant.
  LUX_FORMULA void evaluate(Line<Fp>& line, const F& of_y, const F& minus_of_x, const F& constant) const {
    line[2] = parts_of(constant);
    line[0] = parts_of(of_y * py_);
    line[1] = parts_of(minus_of_x * minus_px_);
  }

  // 3 b a, for the twist's b.
  static LUX_FORMULA F times_three_b(const F& a) {
    if constexpr (kIsBn<Pairing>) {
      return small_multiple<3>(term(a * F::template constant<G2::kB>()));
    } else {
      constexpr unsigned kB = Pairing::G1::kB.template digits<1>(32)[0];
      return small_multiple<3 * kB>(times_u_plus<Pairing::kXi>(a));
    }
  }

  // 2 products and 7 squares.
  LUX_FORMULA void tangent(Line<Fp>& line) {
    const F yy = square(y_), zz = square(z_);
    const F yz2 = term(square(y_ + z_)) - (term(yy) + zz), e = times_three_b(zz);
    const F xx = square(x_), xy2 = term(square(x_ + y_)) - (term(xx) + yy);
    evaluate(line, yz2, small_multiple<3>(term(xx)), yy - e);
    z_ = yy * F(small_multiple<4>(term(yz2)));
    const F e2 = e + e;
    const auto e3 = term(e2) + e;
    x_ = xy2 * F(term(yy) - e3);
    y_ = term(square(F(e3 + yy))) - small_multiple<3>(term(square(e2)));
  }

  // 11 products and 2 squares.
  LUX_FORMULA void chord(MillerStep step, Line<Fp>& line) {
    if constexpr (kIsBn<Pairing>) {
      if (step.turns) q_ = psi<G2>(q_);
    }
    const F qy = step.negative ? -q_.y : q_.y;
    const F rise = y_ - qy * z_, run = x_ - q_.x * z_;
    evaluate(line, run, rise, rise * q_.x - run * qy);
    const F run2 = square(run), run3 = run * run2, g = x_ * run2;
    const F h = term(run3) + z_ * square(rise) - (term(g) + g);
    x_ = run * h;
    y_ = rise * (g - h) - y_ * run3;
    z_ = z_ * run3;
  }

  Fp minus_px_, py_;
  Affine<F> q_;
  F x_, y_, z_;
};

}  // namespace lux::math
