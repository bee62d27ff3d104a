// The group law of BLS12-381's twist for eight threads or lanes that share one point, which shortens the wait
// for it. The formulas are Renes, Costello and Batina's (ePrint 2015/1060): a doubling is two rounds of four
// independent products, and on a curve of odd order they have no exceptions.
#pragma once

#include <bit>

#include "math/curve/bls12_381.hpp"
#include "math/curve/point.hpp"
#include "math/field/quadratic_sum.hpp"

namespace lux::math {

// A Team has the Field Fp of its members; member(), which is from 0 to 7; and read(limb, source), which gives
// each member the limb of the member `source`, or read_whole(value, source) for all limbs at once. Of every
// element of Fp2, even members hold c0 and odd ones c1.
template <class Team>
class TeamLaw {
  using Curve = Bls12381G2;
  using Fp = typename Team::Fp;
  using Limb = typename Fp::Limb;
  using Loop = Flow<Limb>;

 public:
  // (x / z, y / z). All zeros stands for infinity too, but only where every operand is infinity.
  struct Point {
    Fp x, y, z;
  };

  static LUX_FORMULA Point from_jacobian(const Jacobian<Fp>& p) {
    const auto [x, z2] = products(p.x, p.z, p.z, p.z);
    return {x, p.y, products(z2, p.z)[0]};
  }

  static LUX_FORMULA Jacobian<Fp> to_jacobian(const Point& p) {
    const auto [x, z2] = products(p.x, p.z, p.z, p.z);
    return {x, products(z2, p.y)[0], p.z};
  }

  static LUX_FORMULA Point negated(const Point& p) { return {p.x, -p.y, p.z}; }
  static LUX_INLINE Point doubled(const Point& p) { return Loop::template call<doubling>(p); }
  static LUX_INLINE Point sum_var(const Point& p, const Point& q) {
    return Loop::template call<addition>(p, q);
  }

  static LUX_FORMULA Point psi(const Point& p) {
    const auto [x, y] =
        products(conjugate(p.x), constant<Curve::kPsiX>(), conjugate(p.y), constant<Curve::kPsiY>());
    return {x, y, conjugate(p.z)};
  }

  static LUX_FORMULA Point times_minus_seed_var(const Point& p) {
    Point sum = p;
    Loop::repeat(63, [&](const auto& i) LUX_INLINE_LAMBDA {
      sum = doubled(sum);
      Loop::rarely(low_bit_mask(Loop::template constant<kSeedBits>(62 - i)),
                   [&]() LUX_INLINE_LAMBDA { sum = sum_var(sum, p); });
    });
    return sum;
  }

 private:
  static constexpr auto kSeedBits = Curve::kMinusSeed.digits<64>(1);

  // Below, a value is an Fp or a sum of them, whose type may count its terms.
  template <class T>
  using LimbsOf = Limbs<Limb, sizeof(T) / sizeof(Limb)>;

  template <class A, class B>
  static LUX_INLINE auto pick(const Limb& mask, const A& if_set, const B& if_clear) {
    return std::bit_cast<decltype(if_set + if_clear)>(
        select(mask, std::bit_cast<LimbsOf<A>>(if_set), std::bit_cast<LimbsOf<B>>(if_clear)));
  }

  template <class T>
  static LUX_INLINE T read(const T& value, const Limb& source) {
    if constexpr (requires { Team::read_whole(value, source); }) {
      return Team::read_whole(value, source);
    } else {
      auto limbs = std::bit_cast<LimbsOf<T>>(value);
      unrolled<sizeof(T) / sizeof(Limb)>([&](size_t i)
                                             LUX_INLINE_LAMBDA { limbs[i] = Team::read(limbs[i], source); });
      return std::bit_cast<T>(limbs);
    }
  }

  static LUX_INLINE Limb holds_c1() { return low_bit_mask(Team::member()); }

  template <const ConstantPair& Pair>
  static LUX_INLINE Fp constant() {
    const auto both = Quadratic<Fp>::template constant<Pair>();
    return select(holds_c1(), both.c1, both.c0);
  }

  static LUX_FORMULA Fp conjugate(const Fp& a) { return select(holds_c1(), Fp(-a), a); }

  template <class T>
  static LUX_INLINE auto times_u(const T& a) {
    const T other = read(a, Team::member() ^ Limb(1));
    return pick(holds_c1(), other, -other);
  }

  // 3 b is 12 (1 + u).
  static LUX_FORMULA Fp times_3b(const Fp& a) { return small_multiple<12>(a + times_u(a)); }

  // Pair `Pair` of members takes a and b as its factors, and the later pairs the rest.
  template <uint32_t Pair, class A, class B, class... Rest>
  static LUX_INLINE auto own_factors(const A& a, const B& b, const Rest&... rest) {
    if constexpr (sizeof...(Rest) == 0) {
      return std::pair{a, b};
    } else {
      const auto later = own_factors<Pair + 1>(rest...);
      const Limb here = is_zero(shr<1>(Team::member()) ^ Limb(Pair));
      return std::pair{pick(here, a, later.first), pick(here, b, later.second)};
    }
  }

  // {a b, c d, ...} for up to four pairs a, b, c, d, ..., in the time of one.
  template <class... Factors>
  static LUX_INLINE auto products(const Factors&... factors) {
    const auto [a, b] = own_factors<0>(factors...);
    const Limb even = Team::member() & Limb(6), part = Team::member() & Limb(1);
    const Fp own = sum_of_products(a, read(b, even), times_u(a), read(b, even + Limb(1)));
    return make_array<sizeof...(Factors) / 2>(
        [&](uint32_t pair) LUX_INLINE_LAMBDA { return read(own, Limb(2 * pair) + part); });
  }

  static LUX_INLINE Point doubling(const Point& p) {
    const auto [xy, yy, zz, yz] = products(p.x, p.y, p.y, p.y, p.z, p.z, p.y, p.z);
    const Fp e = times_3b(zz);
    const auto less = yy - small_multiple<3>(e);
    const auto yy8 = small_multiple<8>(yy);
    const auto [x, y, more_y, z] = products(xy + xy, less, yy + e, less, e, yy8, yz, yy8);
    return {x, y + more_y, z};
  }

  static LUX_INLINE Point addition(const Point& p, const Point& q) {
    const auto [xx, yy, zz] = products(p.x, q.x, p.y, q.y, p.z, q.z);
    const auto sums = products(p.x + p.y, q.x + q.y, p.y + p.z, q.y + q.z, p.x + p.z, q.x + q.z);
    const Fp xy = sums[0] - xx - yy, yz = sums[1] - yy - zz, xz = times_3b(sums[2] - xx - zz);
    const Fp e = times_3b(zz), more = yy + e, less = yy - e, xx3 = xx + xx + xx;
    const auto first = products(xy, less, more, less, yz, more);
    const auto second = products(yz, xz, xx3, xz, xx3, xy);
    return {first[0] - second[0], first[1] + second[1], first[2] + second[2]};
  }
};

}  // namespace lux::math
