#include <lux/gpu/zk.h>
#include <bit>
#include "safety/example.hpp"

namespace lux::test {
namespace {

constexpr size_t kElement = LUX_SCALAR_BYTES;

LuxField some_field(Call& c) { return c.pick({LUX_FIELD_BLS12_381_FR, LUX_FIELD_BN254_FR}); }
LuxField field(Call& c) { return c.choice(some_field(c)); }
LuxScalarForm form(Call& c) { return c.choice(LuxScalarForm(c.random(1)[0] % 2)); }
LuxBuffer elements(Call& c, size_t count) { return c.in(c.random(count * kElement)); }
LuxScalars scalars(Call& c, size_t count) { return {elements(c, count), form(c)}; }
LuxBuffer results(Call& c) { return c.out(c.n * kElement); }

LuxNttOptions options(Call& c) {
  const uint8_t bits = c.random(1)[0];
  return {some_field(c),
          std::bit_ceil(c.n),
          bits % 2 != 0,
          LuxNttOrder(bits / 2 % 2),
          LuxNttOrder(bits / 4 % 2),
          nullptr,
          nullptr,
          LUX_SCALARS_PLAIN};
}

LuxNttPlan* new_plan(Call& c) {
  const Bytes shift = c.random(kElement);
  LuxNttOptions chosen = options(c);
  if (shift[0] % 2 == 0) chosen.shift = shift.data();
  LuxNttPlan* plan = nullptr;
  must(lux_ntt_plan_create(c.context(), &chosen, &plan));
  return plan;
}

LuxNttPlan* plan(Call& c) { return c.object(c.own(new_plan(c), lux_ntt_plan_destroy)); }

void of_two_arrays(Call& c, decltype(&lux_field_add) function) {
  c(function, c.gpu(), field(c), elements(c, c.n), elements(c, c.n), c.count(), results(c), c.stream());
}

void with_factors(Call& c, decltype(&lux_field_mul) function, size_t factors) {
  c(function, c.gpu(), field(c), elements(c, c.n), scalars(c, factors), c.count(), results(c), c.stream());
}

LUX_EXAMPLE_LIKE(of_two_arrays, lux_field_add, 16384)
LUX_EXAMPLE_LIKE(of_two_arrays, lux_field_sub, 16384)
LUX_EXAMPLE_LIKE(with_factors, lux_field_mul, 16384, c.n)
LUX_EXAMPLE_LIKE(with_factors, lux_field_scale, 16384, 1)

LUX_EXAMPLE(lux_field_invert, 16384) {
  c(lux_field_invert, c.gpu(), field(c), scalars(c, c.n), c.count(), results(c), c.stream());
}
LUX_EXAMPLE(lux_field_convert, 16384) {
  c(lux_field_convert, c.gpu(), field(c), scalars(c, c.n), c.count(), {results(c), form(c)}, c.stream());
}
LUX_EXAMPLE(lux_polynomial_evaluate, 16384) {
  c(lux_polynomial_evaluate, c.gpu(), field(c), elements(c, c.n), c.count(), scalars(c, 1), c.out(kElement),
    c.stream());
}
LUX_EXAMPLE(lux_polynomial_divide, 16384) {
  c(lux_polynomial_divide, c.gpu(), field(c), elements(c, c.n + 1), c.number(c.n + 1), scalars(c, 1),
    results(c), c.out(kElement), c.stream());
}
LUX_EXAMPLE(lux_field_root, 0) {
  c(lux_field_root, field(c), c.number<size_t>(8), form(c), c.write(kElement));
}
LUX_EXAMPLE(lux_ntt_plan_create, 16384) {
  const LuxNttOptions plain = options(c);
  Bytes root(kElement);
  must(lux_field_root(plain.field, plain.size, LUX_SCALARS_PLAIN, root.data()));
  const auto scalar = [&](const Bytes& bytes) {
    return c.array(Role::kInput, bytes, false, Expect::kAnything);
  };
  c(lux_ntt_plan_create, c.gpu(),
    c.pointer_to(LuxNttOptions{field(c), c.number(plain.size), plain.inverse, c.choice(plain.input_order),
                               c.choice(plain.output_order), scalar(root), scalar(c.random(kElement)),
                               c.choice(plain.form)}),
    c.made(lux_ntt_plan_destroy));
}
LUX_EXAMPLE(lux_ntt_plan_destroy, 0) { c(lux_ntt_plan_destroy, c.given(new_plan(c), lux_ntt_plan_destroy)); }
LUX_EXAMPLE(lux_ntt_plan_memory, 0) { c(lux_ntt_plan_memory, plan(c)); }
LUX_EXAMPLE(lux_ntt, 8192) {
  const size_t total = 2 * std::bit_ceil(c.n);
  c(lux_ntt, c.gpu(), plan(c), elements(c, total), c.number<size_t>(2), c.out(total * kElement), c.stream());
}

}  // namespace
}  // namespace lux::test
