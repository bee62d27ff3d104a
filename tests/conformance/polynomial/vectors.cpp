// The calls on vectors and polynomials, against big integers.
#include <functional>

#include "conformance/polynomial/fixture.hpp"

namespace lux::test {
namespace {

struct Operation {
  const char* name;
  std::function<LuxError(LuxBuffer a, LuxBuffer b, size_t count, LuxBuffer output)> call;
  std::function<Number(const Number& a, const Number& b)> result;  // of the integers in memory, mod r
};

// `form` is that of the last operand. Scaling is by `factor`, which is in memory at `stored_factor`.
std::vector<Operation> operations(LuxGPU* gpu, const Field& field, LuxScalarForm form, const Number& factor,
                                  LuxBuffer stored_factor) {
  const LuxField id = field.id;
  const Number one = number(field.in_form(1, form)), unit = one.inverse(field.r);
  std::vector<Operation> all{
      {"add",
       [=](auto a, auto b, size_t n, auto out) { return lux_field_add(gpu, id, a, b, n, out, nullptr); },
       std::plus{}},
      {"sub",
       [=](auto a, auto b, size_t n, auto out) { return lux_field_sub(gpu, id, a, b, n, out, nullptr); },
       std::minus{}},
      {"mul",
       [=](auto a, auto b, size_t n, auto out) {
         return lux_field_mul(gpu, id, a, {b, form}, n, out, nullptr);
       },
       [=](auto& a, auto& b) { return a * b * unit; }},
      {"scale",
       [=](auto a, auto, size_t n, auto out) {
         return lux_field_scale(gpu, id, a, {stored_factor, form}, n, out, nullptr);
       },
       [=](auto& a, auto&) { return a * factor * unit; }},
      {"invert",
       [=](auto a, auto, size_t n, auto out) {
         return lux_field_invert(gpu, id, {a, form}, n, out, nullptr);
       },
       [=, &field](auto& a, auto&) { return a.inverse(field.r) * one * one; }}};
  for (const LuxScalarForm to : kForms) {
    all.push_back({"convert",
                   [=](auto a, auto, size_t n, auto out) {
                     return lux_field_convert(gpu, id, {a, form}, n, {out, to}, nullptr);
                   },
                   [=, &field](auto& a, auto&) { return number(field.in_form(a * unit, to)); }});
  }
  return all;
}

class FieldVectors : public Polynomials {
 protected:
  // Every operation on `a` and `b`, each repeated up to each count, for each placing of a, b and the output.
  void check(const Field& field, LuxScalarForm form, const Array& a, const Array& b,
             std::initializer_list<size_t> counts, const std::vector<std::array<Place, 3>>& placings) {
    const Placed factor(gpu, placings[0][1], {b.back()});
    for (const Operation& operation : operations(gpu, field, form, number(b.back()), factor.buffer)) {
      Array results;
      for (size_t i = 0; i < a.size(); ++i)
        results.push_back(scalar(operation.result(number(a[i]), number(b[i])) % field.r));
      for (const size_t count : counts) {
        const Array expected = repeated(results, count);
        for (const auto& places : placings) {
          SCOPED_TRACE(testing::Message() << operation.name << ", field " << field.id << ", form " << form
                                          << ',' << places[0] << places[1] << places[2]);
          const Placed left(gpu, places[0], repeated(a, count)), right(gpu, places[1], repeated(b, count));
          const Placed other(gpu, places[2], Array(count));
          for (const Placed* out : {&other, count % 2 == 0 ? &left : &right}) {
            ASSERT_OK(operation.call(left.buffer, right.buffer, count, out->buffer));
            ASSERT_TRUE(same(out->read(), expected));
          }
        }
      }
    }
  }

  void check_division(const Field& field, const Array& coefficients, const Scalar& z, LuxScalarForm form,
                      Place arrays, Place results, Place scalars) {
    SCOPED_TRACE(testing::Message() << coefficients.size() << " at " << number(z) << ", field " << field.id
                                    << ", form " << form << ',' << arrays << results << scalars);
    const size_t count = coefficients.size();
    Array expected;
    const Scalar value = field.evaluate(coefficients, field.value(z, form), &expected);
    const Placed p(gpu, arrays, coefficients), quotient(gpu, results, Array(count - 1)),
        point(gpu, scalars, {z});
    const Placed found(gpu, scalars, Array(1)), remainder(gpu, scalars, Array(1));
    const LuxScalars at{point.buffer, form};
    ASSERT_OK(lux_polynomial_evaluate(gpu, field.id, p.buffer, count, at, found.buffer, nullptr));
    EXPECT_TRUE(same(found.read(), {value}));
    ASSERT_OK(lux_polynomial_divide(gpu, field.id, p.buffer, count, at, quotient.buffer, remainder.buffer,
                                    nullptr));
    EXPECT_TRUE(same(remainder.read(), {value}));
    EXPECT_TRUE(same(quotient.read(), expected));
    ASSERT_OK(lux_polynomial_divide(gpu, field.id, p.buffer, count, at, p.buffer, {}, nullptr));
    expected.push_back(coefficients.back());
    EXPECT_TRUE(same(p.read(), expected)) << "in place";
  }

  Random random{4};
};
LUX_ON_EVERY_TARGET(FieldVectors);

TEST_P(FieldVectors, EveryPairOfEdgesAndRandomOnes) {
  for (const LuxField id : kFields) {
    const Field& field = Field::of(id);
    Array a = field.random(random, 140), b = field.random(random, a.size());
    for (const Scalar& edge : field.edges()) {
      for (const Scalar& other : field.edges()) {
        a.push_back(edge);
        b.push_back(other);
      }
    }
    for (const LuxScalarForm form : kForms) {
      check(field, form, a, b, {1, 2, 3, 7, 8, 9, a.size(), 20'002}, {{kDevice, kDevice, kDevice}});
    }
  }
}

TEST_P(FieldVectors, OnlyZeros) {
  for (const LuxField id : kFields) {
    const Array zeros{scalar(0), scalar(Field::of(id).r)};
    check(Field::of(id), LUX_SCALARS_PLAIN, zeros, zeros, {1, 100}, {{kDevice, kDevice, kDevice}});
  }
}

TEST_P(FieldVectors, AnyMemory) {
  const Field& field = Field::of(LUX_FIELD_BLS12_381_FR);
  for (const Place& second : kPlaces) {
    std::vector<std::array<Place, 3>> placings;
    for (const Place& first : kPlaces) {
      for (const Place& third : {kHost, kPlaces[5]}) placings.push_back({first, second, third});
    }
    check(field, LUX_SCALARS_MONTGOMERY, field.random(random, 37), field.random(random, 37), {37}, placings);
  }
}

class LargeFieldVectors : public FieldVectors {};
LUX_ON_GPUS(LargeFieldVectors);

TEST_P(LargeFieldVectors, RunInPieces) {
  const Field& field = Field::of(LUX_FIELD_BN254_FR);
  const Array a = field.random(random, 1021), b = field.random(random, 1021);
  check(field, LUX_SCALARS_PLAIN, a, b, {600'001}, {{kHost, kHost, kHost}, {kDevice, kHost, kDevice}});
  check(field, LUX_SCALARS_MONTGOMERY, a, b, {sized(1 << 22, 1 << 16) + 6}, {{kDevice, kDevice, kDevice}});
  for (const size_t count : {(1 << 21) + 1, (1 << 22) + 77}) {
    check_division(field, repeated(a, count), b[0], LUX_SCALARS_PLAIN, kHost, kHost, kHost);
  }
  // Past WebGPU's smallest binding.
  check_division(field, repeated(a, sized(1 << 22, 1 << 16) + 5), b[1], LUX_SCALARS_PLAIN, kDevice, kDevice,
                 kDevice);
}

TEST_P(FieldVectors, DivisionAtEveryLength) {
  for (const LuxField id : kFields) {
    const Field& field = Field::of(id);
    std::vector<size_t> counts{1008, 1009, 4095, 4096, 4097, 126 * 126, 126 * 126 + 1, 65'537};
    for (size_t count = 1; count <= 260; ++count) counts.push_back(count);
    for (const size_t count : counts) {
      check_division(field, field.random(random, count), scalar(Number::random(random)), kForms[random() % 2],
                     kDevice, kDevice, kDevice);
    }
  }
}

TEST_P(FieldVectors, DivisionAtEdgePoints) {
  for (const LuxField id : kFields) {
    const Field& field = Field::of(id);
    for (const Scalar& z : field.edges()) {
      for (const LuxScalarForm form : kForms) {
        check_division(field, field.random(random, 300), z, form, kDevice, kDevice, kDevice);
      }
    }
  }
}

TEST_P(FieldVectors, DivisionInAnyMemory) {
  const Field& field = Field::of(LUX_FIELD_BN254_FR);
  for (const Place& arrays : kPlaces) {
    for (const Place& results : kPlaces) {
      for (const Place& scalars : {kHost, kPlaces[5]}) {
        check_division(field, field.random(random, results.offset == 3 ? 1 : 300),
                       scalar(Number::random(random)), LUX_SCALARS_MONTGOMERY, arrays, results, scalars);
      }
    }
  }
}

TEST_P(FieldVectors, AResultMayReplaceTheFactorOrThePoint) {
  const Field& field = Field::of(LUX_FIELD_BN254_FR);
  for (const Place& place : {kHost, kDevice}) {
    for (const size_t count : {1, 50'000}) {
      const Array input = field.random(random, count);
      const Number first = number(input[0]);
      const auto start_of = [](const Placed& array) { return LuxScalars{array.buffer, LUX_SCALARS_PLAIN}; };

      const Placed scaled(gpu, place, input);
      ASSERT_OK(
          lux_field_scale(gpu, field.id, scaled.buffer, start_of(scaled), count, scaled.buffer, nullptr));
      Array expected;
      for (const Scalar& each : input) expected.push_back(scalar(number(each) * first % field.r));
      EXPECT_TRUE(same(scaled.read(), expected));

      const Placed p(gpu, place, input), z(gpu, place, {input[0]});
      const Scalar value = field.evaluate(input, first, &expected);
      ASSERT_OK(lux_polynomial_evaluate(gpu, field.id, p.buffer, count, start_of(z), z.buffer, nullptr));
      EXPECT_TRUE(same(z.read(), {value}));

      // A constant's remainder replaces it; otherwise the quotient leaves the top coefficient.
      ASSERT_OK(lux_polynomial_divide(gpu, field.id, p.buffer, count, start_of(p), p.buffer,
                                      count == 1 ? p.buffer : LuxBuffer{}, nullptr));
      expected.push_back(count == 1 ? value : input.back());
      EXPECT_TRUE(same(p.read(), expected));
    }
  }
}

}  // namespace
}  // namespace lux::test
