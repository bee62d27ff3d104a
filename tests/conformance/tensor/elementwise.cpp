#include <algorithm>
#include <bit>
#include <cmath>

#include "conformance/tensor/fixture.hpp"

namespace lux::test {
namespace {

// Around the widths of vectors and blocks.
constexpr int64_t kSizes[] = {1, 2, 3, 7, 8, 15, 16, 17, 31, 33, 63, 64, 65, 127, 129, 255, 1025, 4099};

// Every value of a 16-bit float; of float32, each 16-bit prefix with a random rest.
Array all_magnitudes(Random& random, LuxDtype dtype) {
  const Shape shape = {1 << 16};
  Bytes bytes = random_bytes(random, byte_count(dtype, shape));
  const size_t width = byte_count(dtype, {1});
  for (size_t i = 0; i < 1 << 16; ++i) {
    bytes[(i + 1) * width - 2] = i & 0xff;
    bytes[(i + 1) * width - 1] = i >> 8;
  }
  return decode(dtype, shape, bytes);
}

TEST_P(Tensors, UnaryOperationsAtAnySize) {
  for (const LuxDtype dtype : kNumeric) {
    std::vector<Array> inputs = {special_values(dtype), random_array(random, dtype, {3, 5, 7}, -100, 100)};
    for (const int64_t size : kSizes) inputs.push_back(random_array(random, dtype, {size}));
    if (is_float(dtype)) inputs.push_back(all_magnitudes(random, dtype));
    for (const Array& in : inputs) {
      const Tensor t = put(in);
      for (const auto& [name, call, takes_integers] : kUnary) {
        if (!is_float(dtype) && !takes_integers) continue;
        EXPECT_TRUE(holds(call(gpu, t), expected::unary(call, in))) << name;
      }
    }
  }
}

// Every float in [1, 4), of which all others are multiples by a power of 4.
TEST_P(Tensors, EverySquareRootIsCorrectlyRounded) {
  const int64_t count = 1 << 24;
  std::vector<float> values(count), roots(count);
  for (uint32_t i = 0; i < count; ++i) values[i] = std::bit_cast<float>(std::bit_cast<uint32_t>(1.0F) + i);
  const Tensor t = lux_tensor_from_data(gpu, values.data(), &count, 1, LUX_FLOAT32);
  ASSERT_OK(lux_tensor_to_host(Tensor(lux_tensor_sqrt(gpu, t)), roots.data(), count * sizeof(float)));
  const auto wrong = std::ranges::mismatch(values, roots, {}, [](float x) { return std::sqrt(x); }).in1;
  EXPECT_EQ(wrong, values.end()) << std::hexfloat << *wrong;
}

TEST_P(Tensors, KnownValuesOfUnaryOperations) {
  for (const LuxDtype dtype : kFloats) {
    const auto gives = [&](UnaryCall call, const std::vector<Real>& in, const std::vector<Real>& out) {
      return holds(call(gpu, put(array_of(dtype, in))), array_of(dtype, out));
    };
    EXPECT_TRUE(gives(lux_tensor_exp, {0, 200, -200, -kInfinity, kNan}, {1, kInfinity, 0, 0, kNan}));
    EXPECT_TRUE(gives(lux_tensor_log, {1, 0, -1, kInfinity}, {0, -kInfinity, kNan, kInfinity}));
    EXPECT_TRUE(gives(lux_tensor_tanh, {0, 200, -kInfinity}, {0, 1, -1}));
    EXPECT_TRUE(gives(lux_tensor_sigmoid, {0, 200, -200, kInfinity, -kInfinity}, {0.5, 1, 0, 1, 0}));
    EXPECT_TRUE(gives(lux_tensor_gelu, {20.625, 0, 60000, kInfinity}, {20.625, 0, 60000, kInfinity}));
    EXPECT_TRUE(gives(lux_tensor_relu, {kNan, -3, 3, -kInfinity}, {kNan, 0, 3, 0}));
  }
}

TEST_P(Tensors, BinaryOperationsAtAnySize) {
  for (const LuxDtype dtype : kNumeric) {
    for (const int64_t size : kSizes) {
      const Array a = random_array(random, dtype, {size}), b = random_array(random, dtype, {size});
      for (const auto& op : kBinary) {
        EXPECT_TRUE(holds(op.call(gpu, put(a), put(b)), expected::binary(op.call, a, b))) << op.name;
      }
    }
  }
}

TEST_P(Tensors, BinaryOperationsOnEveryPairOfSpecialValues) {
  for (const LuxDtype dtype : kNumeric) {
    const Array row = special_values(dtype), column{dtype, {row.shape[0], 1}, row.values};
    for (const auto& op : kBinary) {
      EXPECT_TRUE(holds(op.call(gpu, put(column), put(row)), expected::binary(op.call, column, row)))
          << op.name;
      EXPECT_TRUE(holds(op.call(gpu, put(row), put(column)), expected::binary(op.call, row, column)))
          << op.name;
    }
  }
}

// Operands and results of every magnitude, with cancellation, ties, denormals and overflow.
TEST_P(Tensors, Float32ArithmeticIsCorrectlyRoundedAtAnyMagnitude) {
  const Array a = all_magnitudes(random, LUX_FLOAT32);
  Array mixed = a;
  std::ranges::shuffle(mixed.values, random);
  for (const Array& b :
       {mixed, all_magnitudes(random, a.dtype), array_of(a.dtype, {0.75}), array_of(a.dtype, {0x1p-127L})}) {
    for (const auto& op : kBinary)
      EXPECT_TRUE(holds(op.call(gpu, put(a), put(b)), expected::binary(op.call, a, b))) << op.name;
  }
}

TEST_P(Tensors, IntegerDivisionTruncatesAndNeverTraps) {
  for (const LuxDtype dtype : {LUX_INT32, LUX_INT64}) {
    const Real lowest = rounded(-kInfinity, dtype);
    const Tensor a = put(array_of(dtype, {7, -7, 7, 5, 0, lowest})),
                 b = put(array_of(dtype, {2, 2, -2, 0, 0, -1}));
    EXPECT_TRUE(holds(lux_tensor_div(gpu, a, b), array_of(dtype, {3, -3, -3, 0, 0, lowest})));
  }
}

// A backend may divide through doubles, in which these quotients are about to round up to an integer.
TEST_P(Tensors, IntegerDivisionIsExactJustBelowAWholeQuotient) {
  for (const LuxDtype dtype : kIntegers) {
    for (const int bits : {31, 32, 51, 52, 53, 54, 63}) {
      std::vector<Real> dividends, divisors;
      for (int i = 0; i < 128; ++i) {
        const uint64_t top = uint64_t{1} << bits, divisor = 1 + (random() >> (64 - bits) >> i % bits);
        dividends.push_back(top - top % divisor - 1);
        divisors.push_back(divisor);
      }
      const Array a = array_of(dtype, dividends), b = array_of(dtype, divisors);
      EXPECT_TRUE(holds(lux_tensor_div(gpu, put(a), put(b)), expected::binary(lux_tensor_div, a, b))) << bits;
    }
  }
}

TEST_P(Tensors, BinaryOperationsBroadcast) {
  const std::pair<Shape, Shape> shapes[] = {{{37}, {1}},
                                            {{5, 67}, {67}},
                                            {{5, 64}, {5, 1}},
                                            {{301, 3}, {3}},
                                            {{301, 2}, {301, 1}},
                                            {{9, 1}, {1, 40}},
                                            {{1, 1, 1}, {1}},
                                            {{2, 3, 4, 5}, {3, 1, 1}},
                                            {{4, 1, 33}, {6, 33}},
                                            {{3, 1030}, {1, 1, 1030}},
                                            {{2, 1, 3, 1, 2, 1, 3, 1}, {3, 1, 2, 1, 2, 1, 5}}};
  for (const LuxDtype dtype : kNumeric) {
    for (const auto& [first, second] : shapes) {
      const Array a = random_array(random, dtype, first), b = random_array(random, dtype, second);
      for (const auto& op : kBinary) {
        EXPECT_TRUE(holds(op.call(gpu, put(a), put(b)), expected::binary(op.call, a, b))) << op.name;
        EXPECT_TRUE(holds(op.call(gpu, put(b), put(a)), expected::binary(op.call, b, a))) << op.name;
      }
    }
  }
}

TEST_P(Tensors, ElementwiseWorkIsSplitAnywhere) {
  ASSERT_OK(lux_cpu_set_max_threads(5));
  for (const LuxDtype dtype : {LUX_FLOAT32, LUX_BFLOAT16}) {
    const Array a = random_array(random, dtype, {7, 71, 613});
    const Tensor t = put(a);
    EXPECT_TRUE(holds(lux_tensor_tanh(gpu, t), expected::unary(lux_tensor_tanh, a)));
    EXPECT_TRUE(holds(lux_tensor_cast(gpu, t, LUX_INT64), expected::cast(a, LUX_INT64)));
    for (const Shape& shape : {a.shape, {7, 1, 613}, {71, 1}}) {
      const Array b = random_array(random, dtype, shape);
      EXPECT_TRUE(holds(lux_tensor_sub(gpu, t, put(b)), expected::binary(lux_tensor_sub, a, b)));
    }
  }
}

// Values at and beside the ties of each float type. A conversion that rounds twice gets some of them wrong.
std::vector<Real> near_ties() {
  std::vector<Real> values = {65519, 65520, 0x1.ffp127L, 0x1p-25L, 0x1.000002p-25L, 0x1.8p-24L, 0x1.8p-133L};
  for (const int exponent : {-15, 0, 12, 26, 30, 40, 62, 63}) {
    for (const Real tie : {0x1p-8L, 0x3p-8L, 0x1p-11L, 0x3p-11L, 0x1p-24L, 0x3p-24L}) {
      for (const Real nudge : {0.0L, 0x1p-23L, 0x1p-26L, 0x1p-40L, 0x1p-52L}) {
        for (const Real value : {1 + tie + nudge, 1 + tie - nudge}) {
          values.insert(values.end(), {std::ldexp(value, exponent), -std::ldexp(value, exponent)});
        }
      }
    }
  }
  return values;
}

TEST_P(Tensors, CastBetweenEveryPairOfTypes) {
  for (const LuxDtype from : kAllTypes) {
    std::vector<Array> inputs = {special_values(from),
                                 array_of(from, near_ties()),
                                 random_array(random, from, {3, 1367}, -1000, 1000),
                                 random_array(random, from, {1}),
                                 expected::cast(random_array(random, LUX_FLOAT32, {1100}, -8e6, 8e6), from),
                                 expected::cast(random_array(random, LUX_FLOAT32, {1100}, 0, 3e7), from)};
    if (is_float(from)) inputs.push_back(all_magnitudes(random, from));
    for (const Array& in : inputs) {
      const Tensor t = put(in);
      for (const LuxDtype to : kAllTypes) {
        EXPECT_TRUE(holds(lux_tensor_cast(gpu, t, to), expected::cast(in, to))) << describe(from, in.shape);
      }
    }
  }
}

TEST_P(Tensors, FullConvertsItsValueOnce) {
  std::vector<Real> values = near_ties();
  std::ranges::copy(special_values(LUX_FLOAT32).values, std::back_inserter(values));
  values.insert(values.end(), {1e300, -1e300, 1e-300, -0.9, 0x1p31L - 0.5L});
  for (const LuxDtype dtype : kAllTypes) {
    for (const Real value : values) {
      EXPECT_TRUE(holds(full(dtype, {3}, static_cast<double>(value)), array_of(dtype, {value, value, value})))
          << "from " << value;
    }
  }
}

}  // namespace
}  // namespace lux::test
