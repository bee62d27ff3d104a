// Fp12, as six coefficients in Fp2 of the powers of w, where w^6 = xi.
//
// Every product is arranged so that all six places do the same work: a sum of three Fp2 products a b, which
// is nine Fp products and two reductions, since both its parts share the sum of the b0 (a0 + a1). That takes
// about as many multiplications as a tower does, and far fewer additions.
#pragma once

#include "math/field/quadratic_sum.hpp"
#include "math/pairing/team.hpp"

namespace lux::math {

// The parts of such a b. They meet a0 + a1, a1 and a0.
inline constexpr uint32_t kParts = 3;

template <class Fp>
LUX_FORMULA std::array<Fp, kParts> parts_of(const Quadratic<Fp>& b) {
  return {b.c0, -(b.c0 + b.c1), b.c1 - b.c0};
}

// Where the C API keeps a place's coefficient: even powers first, as in a tower over Fp6.
LUX_INLINE constexpr uint32_t stored_position(uint32_t place) { return place % 2 * 3 + place / 2; }

template <class Pairing, class Fp, class Team>
class Sextic {
 public:
  using F = Quadratic<Fp>;
  using Place = typename Team::Place;
  template <class T>
  using Each = typename Team::template Each<T>;
  using Value = Each<F>;

  static LUX_FORMULA void set_one(Value& f) {
    Team::each([&](Place k) LUX_INLINE_LAMBDA {
      k.own(f) = k.pick(1, F::template constant<kOne>, F::template constant<kZero>);
    });
  }

  // f^(p^6), which in the cyclotomic subgroup is 1 / f.
  static LUX_FORMULA void conjugate_in(Value& f) {
    Team::each([&](Place k) LUX_INLINE_LAMBDA {
      const F& own = k.own(f);
      k.own(f) = k.pick(kOddPlaces, [&]() LUX_INLINE_LAMBDA { return -own; }, same(own));
    });
  }

  // f *= the sum of three terms at these powers of w. part(t, i) is part i of the coefficient of term t.
  template <uint32_t First, uint32_t Second, uint32_t Third, class Part>
  static LUX_FORMULA void times_terms(Value& f, const Part& part) {
    Rotor rotor;
    rotor.fill(f, std::max({First, Second, Third}));
    Team::each([&](Place k) LUX_INLINE_LAMBDA { k.own(f) = rotor.sum(k, {First, Second, Third}, part); });
  }

  // f *= g, which is another object.
  static LUX_FORMULA void multiply(Value& f, const Value& g) {
    Rotor rotor;
    rotor.fill(f, kPlaces - 1);
    Parts parts;
    Team::each([&](Place k) LUX_INLINE_LAMBDA { put_parts(k, parts, k.own(g)); });
    LUX_NO_UNROLL
    for (uint32_t odd = 0; odd < 2; ++odd) {
      Team::each([&](Place k) LUX_INLINE_LAMBDA {
        const F sum = rotor.sum(k, {odd, 2 + odd, 4 + odd},
                                [&](uint32_t t, uint32_t i) LUX_INLINE_LAMBDA -> decltype(auto) {
                                  return k.from(parts[i], all_from(2 * t + odd));
                                });
        k.own(f) = odd == 0 ? sum : k.own(f) + sum;
      });
    }
  }

  // With f = a + b w, the even places find (a + b)(a + b w^2), and the odd ones a b.
  static LUX_FORMULA void square_in(Value& f) {
    Value other;
    Parts parts;
    Team::each([&](Place k) LUX_INLINE_LAMBDA {
      const F &own = k.own(f), &next = k.from(f, kPartners), before = times_w(k, f);
      put_parts(k, parts, k.pick(kEvenPlaces, [&]() LUX_INLINE_LAMBDA { return own + next; }, same(own)));
      k.own(other) = k.pick(kEvenPlaces, [&]() LUX_INLINE_LAMBDA { return own + before; }, same(before));
    });
    Rotor rotor;
    rotor.fill(other, 4);
    Team::each([&](Place k) LUX_INLINE_LAMBDA {
      k.own(other) = rotor.sum(k, {0, 2, 4}, [&](uint32_t t, uint32_t i) LUX_INLINE_LAMBDA -> decltype(auto) {
        return k.from(parts[i], all_from(2 * t) + 0101010);
      });
    });
    Team::each([&](Place k) LUX_INLINE_LAMBDA {
      const F& own = k.own(other);
      k.own(f) = k.pick(
          kEvenPlaces,
          [&]() LUX_INLINE_LAMBDA -> F {
            return term(own) - (term(k.from(other, kPartners)) + times_w(k, other));
          },
          [&]() LUX_INLINE_LAMBDA { return own + own; });
    });
  }

  // The same in the cyclotomic subgroup, after Granger and Scott (ePrint 2009/565): three squares of x + y
  // w^3, for each of which an even place finds (x + y)(x + xi y), and the odd one opposite x y.
  static LUX_FORMULA void square_cyclotomic(Value& f) {
    constexpr uint32_t kX = 0120120;
    Value product, turned;
    Team::each([&](Place k) LUX_INLINE_LAMBDA {
      const F &x = k.from(f, kX), &y = k.from(f, kX + all_from(3));
      k.own(product) = k.pick(
                           kEvenPlaces, [&]() LUX_INLINE_LAMBDA { return x + y; }, same(y)) *
                       k.pick(kEvenPlaces, [&]() LUX_INLINE_LAMBDA -> F { return times_xi(y) + x; }, same(x));
      k.needed(kOddPlaces, [&]() LUX_INLINE_LAMBDA { k.own(turned) = times_xi(k.own(product)); });
    });
    Value both;
    Team::each([&](Place k) LUX_INLINE_LAMBDA {
      k.needed(kOddPlaces, [&]() LUX_INLINE_LAMBDA { k.own(both) = k.own(product) + k.own(turned); });
    });
    // The result is 3 t - 2 f at an even place, and 3 t + 2 f at an odd one.
    Team::each([&](Place k) LUX_INLINE_LAMBDA {
      const F &own = k.own(f), &mine = k.own(product);
      const F t = k.pick(
          kEvenPlaces, [&]() LUX_INLINE_LAMBDA { return mine - k.from(both, rotation(3)); },
          [&]() LUX_INLINE_LAMBDA {
            const F once = k.pick(0b10, same(k.own(turned)), same(mine));
            return once + once;
          });
      k.own(f) = k.pick(
          kEvenPlaces, [&]() LUX_INLINE_LAMBDA -> F { return small_multiple<2>(term(t) - own) + t; },
          [&]() LUX_INLINE_LAMBDA -> F { return small_multiple<2>(term(t) + own) + t; });
    });
  }

  // The powers of kGamma, for frobenius().
  static LUX_FORMULA void set_gammas(Value& gammas) {
    Team::each([&](Place k) LUX_INLINE_LAMBDA {
      F power = F::template constant<kOne>();
      LUX_NO_UNROLL
      for (uint32_t count = 1; count < kPlaces; ++count) {
        power = k.pick(
            last_places(count),
            [&]() LUX_INLINE_LAMBDA { return power * F::template constant<Pairing::kGamma>(); }, same(power));
      }
      k.own(gammas) = power;
    });
  }

  // f^p.
  static LUX_FORMULA void frobenius(Value& f, const Value& gammas) {
    Team::each([&](Place k) LUX_INLINE_LAMBDA { k.own(f) = conjugate(k.own(f)) * k.own(gammas); });
  }

  // f /= g, which lies in Fp2.
  static LUX_FORMULA void divide_var(Value& f, const Value& g) {
    F factor;
    Team::each([&](Place k) LUX_INLINE_LAMBDA {
      k.needed(1, [&]() LUX_INLINE_LAMBDA { factor = inverse_var(k.from(g, all_from(0))); });
    });
    Team::each([&](Place k) LUX_INLINE_LAMBDA { k.own(f) = k.own(f) * factor; });
  }

 private:
  using Parts = std::array<Each<Fp>, kParts>;
  static constexpr uint32_t kPartners = 0452301;  // 0 and 1, 2 and 3, 4 and 5

  static LUX_INLINE auto same(const F& a) {
    return [&]() LUX_INLINE_LAMBDA { return a; };
  }

  static LUX_INLINE auto times_xi(const F& a) { return times_u_plus<Pairing::kXi>(a); }

  // A place of f w.
  static LUX_FORMULA F times_w(Place k, const Value& f) {
    const F& before = k.from(f, rotation(1));
    return k.pick(1, [&]() LUX_INLINE_LAMBDA -> F { return times_xi(before); }, same(before));
  }

  static LUX_FORMULA void put_parts(Place k, Parts& parts, const F& b) {
    const auto all = parts_of(b);
    unrolled<kParts>([&](size_t i) LUX_INLINE_LAMBDA { k.own(parts[i]) = all[i]; });
  }

  // A factor that is ready to be shifted by powers of w. What passes w^6 gains xi.
  struct Rotor {
    Parts plain, wrapped;

    LUX_FORMULA void fill(const Value& f, uint32_t longest_shift) {
      Team::each([&](Place k) LUX_INLINE_LAMBDA {
        put(k, plain, k.own(f));
        k.needed(last_places(longest_shift),
                 [&]() LUX_INLINE_LAMBDA { put(k, wrapped, times_xi(k.own(f))); });
      });
    }

    static LUX_FORMULA void put(Place k, Parts& parts, const F& a) {
      k.own(parts[0]) = a.c0 + a.c1;
      k.own(parts[1]) = a.c1;
      k.own(parts[2]) = a.c0;
    }

    // A place of the sum of three shifts, with coefficients as in times_terms().
    template <class Part>
    LUX_INLINE F sum(Place k, const std::array<uint32_t, 3>& shifts, const Part& part) const {
      const auto with_factors = [&](uint32_t i, const auto& use) LUX_INLINE_LAMBDA {
        return use(k.rotated(plain[i], wrapped[i], shifts[0]), part(0, i),
                   k.rotated(plain[i], wrapped[i], shifts[1]), part(1, i),
                   k.rotated(plain[i], wrapped[i], shifts[2]), part(2, i));
      };
      const auto shared =
          with_factors(0, [](const auto&... all) LUX_INLINE_LAMBDA { return Fp::unreduced_sum(all...); });
      const auto rest = [&](const auto&... all) LUX_INLINE_LAMBDA { return Fp::reduced_sum(shared, all...); };
      return {with_factors(1, rest), with_factors(2, rest)};
    }
  };
};

}  // namespace lux::math
