// The ed25519 family's data as the backends hold it: the rules' numbers, and the generator's
// table.
#pragma once

#include <lux/gpu/plugin/items.h>
#include <lux/gpu/signature/ed25519.h>

#include <vector>

#include "math/ed25519/equation.hpp"
#include "math/field/batch_inverse.hpp"
#include "math/field/crandall.hpp"

namespace lux::math::ed25519 {

template <class Limb>
using Coordinate = CrandallField<TwiceBase, Limb>;

inline Rule ed25519_rule(const LuxClaims& claims) {
  return claims.variant == LUX_ED25519_ZIP215 ? Rule::kZip215 : Rule::kStrict;
}

inline Coordinate<uint64_t> inverse_mod_p_var(const Coordinate<uint64_t>& a) {
  return {Divsteps<Ed25519::Base, uint64_t>::inverse_var(residue(a))};
}

// B has y = 4 / 5, and an even x.
inline Term<Coordinate<uint64_t>> generator_term() {
  const Integer<uint64_t> bytes{0x6666666666666658, 0x6666666666666666, 0x6666666666666666,
                                0x6666666666666666};
  uint64_t valid = 0;
  return read_point(Rule::kZip215, bytes,
                    power<kRootExponent>(radicand<Coordinate<uint64_t>>(Rule::kZip215, bytes)), valid);
}

// An entry's coordinates are below p, and its bytes are the same with 32-bit limbs.
template <class Layout>
struct alignas(64) GeneratorTable {
  using F = Coordinate<uint64_t>;

  Term<F> rows[2][Layout::kRowSize];

  GeneratorTable() {
    Completed<F> base = completed(generator_term());
    fill(rows[1], base);
    for (uint32_t i = 0; i < Layout::kWidth * Layout::kDigits; ++i) base = twice(base);
    fill(rows[0], base);
  }

 private:
  // F, with an inverse mod p.
  struct Invertible {
    F value;

    friend Invertible operator*(const Invertible& a, const Invertible& b) { return {a.value * b.value}; }
    friend Invertible inverse_var(const Invertible& a) { return {inverse_mod_p_var(a.value)}; }
  };

  [[gnu::noinline]] static void fill(Term<F>* row, const Completed<F>& base) {
    const ScaledTerm<F> step = term_of(extended(twice(base)));
    std::vector<Invertible> z(Layout::kRowSize), inverses(Layout::kRowSize);
    Extended<F> point = extended(base);
    for (uint32_t i = 0; i < Layout::kRowSize; ++i) {
      row[i] = term_of(point).term;
      z[i] = {point.z};
      point = extended(signed_sum(point, step, 0));
    }
    batch_inverse_var(z.size(), [&](size_t i) { return z[i]; }, inverses.data());
    for (uint32_t i = 0; i < Layout::kRowSize; ++i) {
      for (F* part : {&row[i].plus, &row[i].minus, &row[i].t}) *part = {residue(*part * inverses[i].value)};
    }
  }
};

}  // namespace lux::math::ed25519
