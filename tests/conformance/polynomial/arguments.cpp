// Bad arguments are refused by name, and leave the outputs as they were.
#include <functional>

#include "conformance/polynomial/fixture.hpp"

namespace lux::test {
namespace {

constexpr LuxField kField = LUX_FIELD_BN254_FR;
constexpr LuxNttOptions kEight{kField, 8, false, {}, {}, nullptr, nullptr, {}};
const auto kBadField = static_cast<LuxField>(2);
const auto kBadForm = static_cast<LuxScalarForm>(2);

LuxBuffer elements(const Array& array, size_t first, size_t count) {
  return lux_host_buffer(&array[first], count * sizeof(Scalar));
}

TEST_P(Polynomials, BadOptions) {
  const Field& field = Field::of(kField);
  LuxNttPlan* made = nullptr;
  const auto refuses = [&](const char* argument, const std::function<void(LuxNttOptions&)>& spoil) {
    LuxNttOptions options = kEight;
    spoil(options);
    EXPECT_TRUE(refused(lux_ntt_plan_create(gpu, &options, &made), "lux_ntt_plan_create", argument));
  };
  refuses("field", [](auto& options) { options.field = kBadField; });
  refuses("form", [](auto& options) { options.form = kBadForm; });
  refuses("input_order", [](auto& options) { options.input_order = static_cast<LuxNttOrder>(2); });
  refuses("output_order", [](auto& options) { options.output_order = static_cast<LuxNttOrder>(-1); });
  for (const size_t size : {size_t{0}, size_t{3}, size_t{1} << 29, size_t{1} << 63, SIZE_MAX}) {
    refuses("size", [&](auto& options) { options.size = size; });
  }
  for (const Scalar& zero : {scalar(0), scalar(field.r)})
    refuses("shift", [&](auto& options) { options.shift = &zero; });
  for (const Scalar& root : {scalar(0), scalar(1), scalar(5), scalar(field.root(1)), scalar(field.root(2)),
                             scalar(field.root(4)), field.in_form(field.root(3), LUX_SCALARS_MONTGOMERY)}) {
    refuses("root", [&](auto& options) { options.root = &root; });
  }
  const Scalar minus_one = scalar(field.r - 1);
  refuses("root", [&](auto& options) { options = {kField, 1, false, {}, {}, &minus_one, nullptr, {}}; });
  EXPECT_TRUE(refused(lux_ntt_plan_create(gpu, nullptr, &made), "lux_ntt_plan_create", "options"));
  EXPECT_TRUE(refused(lux_ntt_plan_create(gpu, &kEight, nullptr), "lux_ntt_plan_create", "plan"));
  EXPECT_TRUE(refused(lux_ntt_plan_create(nullptr, &kEight, &made), "lux_ntt_plan_create", "gpu"));
  EXPECT_EQ(made, nullptr);
}

TEST_P(Polynomials, BadRoots) {
  Scalar root{};
  EXPECT_TRUE(refused(lux_field_root(kBadField, 8, {}, &root), "lux_field_root", "field"));
  EXPECT_TRUE(refused(lux_field_root(kField, 6, {}, &root), "lux_field_root", "size"));
  EXPECT_TRUE(
      refused(lux_field_root(LUX_FIELD_BLS12_381_FR, size_t{1} << 33, {}, &root), "lux_field_root", "size"));
  EXPECT_TRUE(refused(lux_field_root(kField, 8, kBadForm, &root), "lux_field_root", "form"));
  EXPECT_TRUE(refused(lux_field_root(kField, 8, {}, nullptr), "lux_field_root", "root"));
  EXPECT_EQ(lux_gpu_error(nullptr), message());
  EXPECT_EQ(root, Scalar{});
}

TEST_P(Polynomials, BadTransforms) {
  const Plan eight = plan(kEight);
  const Array data(24, scalar(3));
  const LuxBuffer in = elements(data, 0, 8), out = elements(data, 8, 16);
  EXPECT_TRUE(refused(lux_ntt(gpu, nullptr, in, 1, out, nullptr), "lux_ntt", "plan"));
  EXPECT_TRUE(refused(lux_ntt(gpu, eight.get(), {}, 1, out, nullptr), "lux_ntt", "input"));
  EXPECT_TRUE(refused(lux_ntt(gpu, eight.get(), in, 2, out, nullptr), "lux_ntt", "input"));
  EXPECT_TRUE(refused(lux_ntt(gpu, eight.get(), out, 2, in, nullptr), "lux_ntt", "output"));
  EXPECT_TRUE(refused(lux_ntt(gpu, eight.get(), in, SIZE_MAX / 256 + 2, out, nullptr), "lux_ntt", "batch"));
  EXPECT_TRUE(
      refused(lux_ntt(gpu, eight.get(), in, 1, elements(data, 7, 8), nullptr), "lux_ntt", "overlaps"));
  if (on_gpu()) {
    ASSERT_OK(lux_gpu_set_backend(gpu, LUX_BACKEND_CPU));
    EXPECT_TRUE(refused(lux_ntt(gpu, eight.get(), in, 1, out, nullptr), "lux_ntt", "plan"));
  }
  EXPECT_TRUE(same(data, Array(24, scalar(3))));
}

TEST_P(Polynomials, BadVectors) {
  const Array data(12, scalar(3));
  const LuxBuffer a = elements(data, 0, 4), b = elements(data, 4, 4), out = elements(data, 8, 4);
  const LuxBuffer few = elements(data, 9, 3);
  EXPECT_TRUE(refused(lux_field_add(gpu, kBadField, a, b, 4, out, nullptr), "lux_field_add", "field"));
  EXPECT_TRUE(refused(lux_field_add(gpu, kField, {}, b, 4, out, nullptr), "lux_field_add", "a is NULL"));
  EXPECT_TRUE(
      refused(lux_field_add(gpu, kField, a, b, SIZE_MAX / 32 + 2, out, nullptr), "lux_field_add", "count"));
  EXPECT_TRUE(refused(lux_field_sub(gpu, kField, a, few, 4, a, nullptr), "lux_field_sub", "b has"));
  EXPECT_TRUE(refused(lux_field_sub(gpu, kField, a, b, 4, few, nullptr), "lux_field_sub", "output"));
  EXPECT_TRUE(refused(lux_field_sub(gpu, kField, a, out, 4, elements(data, 1, 4), nullptr), "lux_field_sub",
                      "overlaps a"));
  EXPECT_TRUE(refused(lux_field_mul(gpu, kField, a, {b, {}}, 4, elements(data, 7, 4), nullptr),
                      "lux_field_mul", "overlaps b"));
  EXPECT_TRUE(
      refused(lux_field_mul(gpu, kField, a, {b, kBadForm}, 4, out, nullptr), "lux_field_mul", "b.form"));
  EXPECT_TRUE(refused(lux_field_scale(gpu, kField, a, {}, 4, out, nullptr), "lux_field_scale", "factor"));
  EXPECT_TRUE(
      refused(lux_field_invert(gpu, kField, {a, kBadForm}, 4, out, nullptr), "lux_field_invert", "a.form"));
  EXPECT_TRUE(refused(lux_field_convert(gpu, kField, {a, {}}, 4, {out, kBadForm}, nullptr),
                      "lux_field_convert", "output.form"));
  EXPECT_TRUE(same(data, Array(12, scalar(3))));
}

TEST_P(Polynomials, BadDivisions) {
  const Array data(9, scalar(3));
  const LuxBuffer p = elements(data, 0, 4), q = elements(data, 4, 3), rest = elements(data, 7, 1);
  const LuxScalars z{elements(data, 8, 1), LUX_SCALARS_PLAIN};
  const char *const evaluate = "lux_polynomial_evaluate", *const divide = "lux_polynomial_divide";
  EXPECT_TRUE(refused(lux_polynomial_evaluate(gpu, kBadField, p, 4, z, rest, nullptr), evaluate, "field"));
  EXPECT_TRUE(
      refused(lux_polynomial_evaluate(gpu, kField, p, 5, z, rest, nullptr), evaluate, "coefficients"));
  EXPECT_TRUE(refused(lux_polynomial_evaluate(gpu, kField, p, 4, {}, rest, nullptr), evaluate, "point"));
  EXPECT_TRUE(refused(lux_polynomial_evaluate(gpu, kField, p, 4, z, {}, nullptr), evaluate, "value"));
  EXPECT_TRUE(refused(lux_polynomial_evaluate(gpu, kField, p, 4, z, p, nullptr), evaluate, "value overlaps"));
  EXPECT_TRUE(refused(lux_polynomial_divide(gpu, kField, p, 4, {z.data, kBadForm}, q, rest, nullptr), divide,
                      "point.form"));
  EXPECT_TRUE(refused(lux_polynomial_divide(gpu, kField, p, 4, z, rest, {}, nullptr), divide, "quotient"));
  EXPECT_TRUE(refused(lux_polynomial_divide(gpu, kField, p, 4, z, elements(data, 1, 3), rest, nullptr),
                      divide, "quotient overlaps"));
  EXPECT_TRUE(
      refused(lux_polynomial_divide(gpu, kField, p, 4, z, q, q, nullptr), divide, "remainder overlaps"));
  EXPECT_TRUE(same(data, Array(9, scalar(3))));
}

TEST_P(Polynomials, NothingToDo) {
  ASSERT_OK(lux_ntt(gpu, plan(kEight).get(), {}, 0, {}, nullptr));
  ASSERT_OK(lux_field_add(gpu, kField, {}, {}, 0, {}, nullptr));
  ASSERT_OK(lux_field_scale(gpu, kField, {}, {}, 0, {}, nullptr));
  ASSERT_OK(lux_field_invert(gpu, kField, {}, 0, {}, nullptr));
  ASSERT_OK(lux_polynomial_evaluate(gpu, kField, {}, 0, {}, {}, nullptr));
  for (const Place& place : {kHost, kDevice}) {
    const Placed value(gpu, place, {scalar(1)}), remainder(gpu, place, {scalar(1)});
    ASSERT_OK(lux_polynomial_evaluate(gpu, kField, {}, 0, {}, value.buffer, nullptr));
    ASSERT_OK(lux_polynomial_divide(gpu, kField, {}, 0, {}, {}, remainder.buffer, nullptr));
    EXPECT_TRUE(same(value.read(), Array(1)));
    EXPECT_TRUE(same(remainder.read(), Array(1)));
  }
}

}  // namespace
}  // namespace lux::test
