// The final exponentiation, as a short program, so that each Fp12 operation is compiled once.
//
// The exponent is (p^12 - 1) / r times a factor that shortens it and is prime to r: 3 in the BLS12 family, as
// in blst, and 2 z (6 z^2 + 3 z + 1) in the BN family, as in arkworks and gnark.
#pragma once

#include "math/curve/curve.hpp"
#include "math/pairing/sextic.hpp"
#include "math/pairing/signed_digits.hpp"

namespace lux::math {

class ExponentProgram {
 public:
  // Each acts on one value. The operand is a Slot, or for the last two a number of times.
  enum class Action : uint8_t {
    kLoad,
    kStore,
    kMultiply,
    kMultiplyConjugate,
    kDivide,
    kConjugate,
    kFrobenius,
    kSquare
  };
  enum Slot : uint8_t { kM, kA, kB, kC, kOdd, kGammas = kOdd + 4, kSpare, kSlots };

  struct Step {
    Action action;
    uint8_t operand;
  };
  std::array<Step, 192> steps{};
  uint32_t count = 0;

  template <class Pairing>
  static constexpr ExponentProgram of() {
    ExponentProgram program;
    if constexpr (kIsBn<Pairing>) {
      program.easy_part();
      program.hard_part_bn(Pairing::kSeed);
    } else {
      program.conjugate();  // The loop ran over -z.
      program.easy_part();
      program.hard_part_bls12(Pairing::kMinusSeed);
    }
    return program;
  }

 private:
  using Self = ExponentProgram&;
  constexpr Self then(Action action, unsigned operand) {
    steps[count++] = {action, static_cast<uint8_t>(operand)};
    return *this;
  }
  constexpr Self load(unsigned slot) { return then(Action::kLoad, slot); }
  constexpr Self store(unsigned slot) { return then(Action::kStore, slot); }
  constexpr Self times(unsigned slot) { return then(Action::kMultiply, slot); }
  constexpr Self times_conjugate(unsigned slot) { return then(Action::kMultiplyConjugate, slot); }
  constexpr Self conjugate() { return then(Action::kConjugate, 0); }
  constexpr Self frobenius(unsigned repeats) { return then(Action::kFrobenius, repeats); }
  constexpr Self square(unsigned repeats) { return then(Action::kSquare, repeats); }

  // With the window that takes the fewest products. The base stays in kOdd.
  constexpr Self power(const Constant& exponent) {
    const SignedDigits narrow(exponent, 2), wide(exponent, 4);
    const bool tabled = wide.weight + 3 < narrow.weight;
    const SignedDigits& form = tabled ? wide : narrow;
    store(kOdd);
    if (tabled) {
      square(1).store(kOdd + 3).times(kOdd).store(kOdd + 1);
      times(kOdd + 3).store(kOdd + 2).times(kOdd + 3).store(kOdd + 3);
      load(kOdd + form.digits[form.count - 1] / 2);
    }
    unsigned squarings = 0;
    for (size_t i = form.count - 1; i-- > 0;) {
      ++squarings;
      const int digit = form.digits[i];
      if (digit == 0) continue;
      square(std::exchange(squarings, 0));
      digit > 0 ? times(kOdd + digit / 2) : times_conjugate(kOdd - digit / 2);
    }
    return square(squarings);
  }

  // m = f^((p^6 - 1)(p^2 + 1)). With n = f^(p^6 + 1) and c = n^(p^2 + p^4), n c lies in Fp2, and f^(p^6 - 1)
  // is f^(2 p^6) c / (n c).
  constexpr void easy_part() {
    store(kM).times_conjugate(kM).store(kA).frobenius(2).store(kB).frobenius(2).times(kB).store(kC);
    times(kA).store(kA).load(kC).times_conjugate(kM).times_conjugate(kM).then(Action::kDivide, kA);
    store(kM).frobenius(2).times(kM).store(kM);
  }

  // m^((z - 1)^2 (z + p)(z^2 + p^2 - 1) + 3), after Hayashida, Hayasaka and Teruya (ePrint 2020/875).
  constexpr void hard_part_bls12(const Constant& minus_z) {
    power(minus_z + 1).power(minus_z + 1);
    power(minus_z).store(kA).load(kOdd).frobenius(1).times_conjugate(kA).store(kA);
    power(minus_z).power(minus_z).store(kB).load(kA).frobenius(2).times(kB).times_conjugate(kA).store(kA);
    load(kM).square(1).times(kM).times(kA);
  }

  // After Fuentes-Castaneda, Knapp and Rodriguez-Henriquez. With e = 12 z^3 + 6 z^2 + 6 z and g = e - 2 z,
  // the exponent of m is (e + 6 z^2 + 1) + g p + e p^2 + (g - 1) p^3.
  constexpr void hard_part_bn(const Constant& z) {
    power(z).square(1).store(kA).square(1).times(kA).store(kB).power(z).store(kC);
    square(1).power(z).times(kC).times(kB).store(kB).times_conjugate(kA).store(kA);
    times_conjugate(kM).frobenius(1).times(kB).frobenius(1).times(kA).frobenius(1).times(kB).times(kC).times(
        kM);
  }
};

template <class Pairing>
struct ExponentTables {
  static constexpr ExponentProgram kProgram = ExponentProgram::of<Pairing>();
};

template <class Pairing, class Fp, class Team>
using ExponentSlots = std::array<typename Sextic<Pairing, Fp, Team>::Value, ExponentProgram::kSlots>;

// `slots` has the powers of set_gammas() at kGammas.
template <class Pairing, class Fp, class Team>
LUX_INLINE void take_step_var(ExponentProgram::Step step, typename Sextic<Pairing, Fp, Team>::Value& f,
                              ExponentSlots<Pairing, Fp, Team>& slots) {
  using Field = Sextic<Pairing, Fp, Team>;
  using Action = ExponentProgram::Action;
  auto &gammas = slots[ExponentProgram::kGammas], &spare = slots[ExponentProgram::kSpare];
  switch (step.action) {
    case Action::kLoad: f = slots[step.operand]; break;
    case Action::kStore: slots[step.operand] = f; break;
    case Action::kMultiply:
    case Action::kMultiplyConjugate:
      spare = slots[step.operand];
      if (step.action == Action::kMultiplyConjugate) Field::conjugate_in(spare);
      Field::multiply(f, spare);
      break;
    case Action::kDivide: Field::divide_var(f, slots[step.operand]); break;
    case Action::kConjugate: Field::conjugate_in(f); break;
    case Action::kFrobenius:
      Flow<typename Fp::Limb>::repeat(step.operand,
                                      [&](uint32_t) LUX_INLINE_LAMBDA { Field::frobenius(f, gammas); });
      break;
    case Action::kSquare:
      Flow<typename Fp::Limb>::repeat(step.operand,
                                      [&](uint32_t) LUX_INLINE_LAMBDA { Field::square_cyclotomic(f); });
      break;
  }
}

// `f` is a product of Miller loops, and so not 0. `slots` is working memory.
template <class Pairing, class Fp, class Team>
LUX_FORMULA void final_exponentiation_var(typename Sextic<Pairing, Fp, Team>::Value& f,
                                          ExponentSlots<Pairing, Fp, Team>& slots) {
  constexpr uint32_t kSteps = ExponentTables<Pairing>::kProgram.count;
  Sextic<Pairing, Fp, Team>::set_gammas(slots[ExponentProgram::kGammas]);
  LUX_NO_UNROLL
  for (uint32_t i = 0; i < kSteps; ++i)
    take_step_var<Pairing, Fp, Team>(stored<ExponentTables<Pairing>::kProgram>().steps[i], f, slots);
}

}  // namespace lux::math
