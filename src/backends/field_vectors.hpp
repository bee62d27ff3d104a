// The calls on vectors and polynomials, for one thread or one vector of lanes, over any Montgomery Field.
#pragma once

#include "backends/fields.hpp"
#include "common/buffer.hpp"

namespace lux {

// Between a scalar's limbs, which may hold any integer, and a Field.
template <class F>
struct Scalars {
  using Integer = typename F::Integer;
  static constexpr bool kInLanes = !std::is_integral_v<typename F::Limb>;

  // A fixed multiple of the scalar's value, which is all that a linear map needs. limbs() is the way back.
  static LUX_FORMULA F linear(const Integer& limbs) {
    if constexpr (kInLanes) {
      return F::from_any_limbs(limbs);
    } else {
      return {F::residue(limbs)};
    }
  }

  static LUX_FORMULA Integer limbs(const F& a) {
    if constexpr (kInLanes) {
      return to_limbs(a);
    } else {
      return a.limbs;
    }
  }

  static LUX_FORMULA F value(const Integer& limbs, LuxScalarForm form) {
    if (form == LUX_SCALARS_PLAIN) return F::from_integer(limbs);
    if constexpr (kInLanes) {
      return F::from_stored(limbs);
    } else {
      return linear(limbs);
    }
  }

  static LUX_FORMULA Integer in_form(const F& a, LuxScalarForm form) {
    if (form == LUX_SCALARS_PLAIN) return to_integer(a);
    if constexpr (kInLanes) {
      return to_stored(a);
    } else {
      return a.limbs;
    }
  }
};

// Any operation but LUX_FIELD_OP_INVERT. b() reads the second operand; `factor` is its value if it is one
// scalar.
template <class F, class Read>
LUX_FORMULA typename F::Integer mapped(LuxFieldOp op, LuxScalarForm form, const typename F::Integer& a,
                                       const Read& b, const F& factor) {
  using S = Scalars<F>;
  if (op == LUX_FIELD_OP_CONVERT) {
    return S::in_form(S::value(a, form),
                      form == LUX_SCALARS_PLAIN ? LUX_SCALARS_MONTGOMERY : LUX_SCALARS_PLAIN);
  }
  F x = S::linear(a);
  if (op == LUX_FIELD_OP_ADD || op == LUX_FIELD_OP_SUB) {
    const F y = S::linear(b());
    x = op == LUX_FIELD_OP_ADD ? F(x + y) : F(x - y);
  } else if (op != LUX_FIELD_OP_REDUCE) {
    x = x * (op == LUX_FIELD_OP_MUL ? S::value(b(), form) : factor);
  }
  return S::limbs(x);
}

// Montgomery's trick, past zeros: write(i, 1 / read(i)). keep(i, product) stores what kept(i) later gives.
template <class F, class Read, class Write, class Keep, class Kept>
LUX_FORMULA void invert_run(size_t count, LuxScalarForm form, const Read& read, const Write& write,
                            const Keep& keep, const Kept& kept) {
  using S = Scalars<F>;
  const F one = F::template constant<math::kOne>();
  F running = one;
  LUX_NO_UNROLL
  for (size_t i = 0; i < count; ++i) {
    const F x = S::linear(read(i));
    keep(i, running);
    running = running * select(is_zero(x), one, x);
  }
  // Inverting a multiple of the value also inverts the multiplier, which its square sets right.
  running = inverse_var(running) * square(S::linear(S::in_form(one, form)));
  LUX_NO_UNROLL
  for (size_t left = count; left > 0; --left) {
    const size_t i = left - 1;
    const F x = S::linear(read(i));
    const auto zero = is_zero(x);
    write(i, S::limbs(select(zero, x, running * kept(i))));
    running = running * select(zero, one, x);
  }
}

// Horner's rule on runs of `Length` coefficients, each from its top down. NULL leaves an array out.
template <size_t Length>
struct HornerRuns {
  const uint8_t* coefficients;
  size_t count;
  const uint8_t* point;
  LuxScalarForm form;
  const uint8_t* carries;  // for each run but the last, the value of all that lies above it
  uint8_t* quotient;
  uint8_t* values;      // one for each run
  uint8_t* next_point;  // point^Length, in Montgomery form

  // The first level of a division.
  static HornerRuns of(const LuxBuffer& dividend, const LuxScalars& z, const LuxBuffer& result,
                       const LuxBuffer& remainder) {
    return {bytes_of(dividend),
            dividend.size / LUX_SCALAR_BYTES,
            bytes_of(z.data),
            z.form,
            nullptr,
            bytes_of(result),
            bytes_of(remainder),
            nullptr};
  }

  LUX_INLINE size_t runs() const { return (count + Length - 1) / Length; }
  LUX_INLINE size_t carry_count() const { return carries != nullptr ? runs() - 1 : 0; }

  // Gives one run's value. read(i) is its coefficient i, and write(i, limbs) sets that of the quotient. A
  // coefficient or a carry that does not exist is 0.
  template <class F, class Read, class Write>
  LUX_FORMULA typename F::Integer run(const F& z, const typename F::Integer& carry, const Read& read,
                                      const Write& write) const {
    using S = Scalars<F>;
    F sum = S::linear(carry);
    const auto length = static_cast<uint32_t>(count < Length ? count : Length);
    LUX_NO_UNROLL
    for (uint32_t left = length; left > 0; --left) {
      const F coefficient = S::linear(read(left - 1));
      if (quotient != nullptr) write(left - 1, S::limbs(sum));
      sum = sum * z + coefficient;
    }
    return S::limbs(sum);
  }
};

// Divides by X - point, and leaves the remainder in `values`. The runs' values are the coefficients of a
// shorter polynomial in point^Length, whose quotient holds their carries. launch(runs) does all the runs of a
// level, and borrow(bytes) gives scratch memory.
template <size_t Length, class Launch, class Borrow>
void divide_in_runs(HornerRuns<Length> whole, const Launch& launch, const Borrow& borrow) {
  const size_t runs = whole.runs();
  if (runs == 1) return launch(whole);
  const auto room = borrow((runs + 1) * LUX_SCALAR_BYTES);
  uint8_t *const values = room.data(), *const next_point = values + runs * LUX_SCALAR_BYTES;
  launch({whole.coefficients, whole.count, whole.point, whole.form, nullptr, nullptr, values, next_point});
  uint8_t* const carries = whole.quotient != nullptr ? values : nullptr;
  divide_in_runs<Length>(
      {values, runs, next_point, LUX_SCALARS_MONTGOMERY, nullptr, carries, whole.values, nullptr}, launch,
      borrow);
  if (carries == nullptr) return;
  launch(
      {whole.coefficients, whole.count, whole.point, whole.form, carries, whole.quotient, nullptr, nullptr});
}

}  // namespace lux
