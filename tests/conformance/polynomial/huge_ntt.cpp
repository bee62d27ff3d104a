// Transforms that are too large for the reference. Coefficients with a period make a geometric series, which
// is quick to evaluate anywhere.
#include "conformance/polynomial/fixture.hpp"

namespace lux::test {
namespace {

constexpr size_t kPeriod = 1021, kSpots = 100, kBytes = sizeof(Scalar);

Number periodic_value(const Field& field, const Array& pattern, size_t size, const Number& x) {
  const Number last = field.power(x, size - size % kPeriod);
  const Number series = (last - 1) * (field.power(x, kPeriod) - 1).inverse(field.r);
  const Number tail = number(field.evaluate({pattern.data(), size % kPeriod}, x));
  return (number(field.evaluate(pattern, x)) * series + last * tail) % field.r;
}

class HugeNtt : public Polynomials {
 protected:
  // In place, there and back.
  void check(const Field& field, uint32_t bits, LuxNttOrder order) {
    SCOPED_TRACE(testing::Message() << "field " << field.id << ", 2^" << bits << ", order " << order);
    const size_t size = size_t{1} << bits;
    LuxBuffer data{};
    const LuxError status = lux_buffer_alloc(gpu, LUX_MEMORY_DEVICE, size * kBytes, &data);
    if (status == LUX_ERROR_OUT_OF_MEMORY)
      GTEST_SKIP() << "the device is too small for the largest transforms";
    ASSERT_OK(status);
    const std::unique_ptr<LuxBuffer, decltype(&lux_buffer_free)> owner(&data, lux_buffer_free);
    const auto part = [&](size_t first, size_t count) {
      return lux_buffer_slice(data, first * kBytes, count * kBytes);
    };

    const Array pattern = field.reduced(field.random(random_, kPeriod));
    ASSERT_OK(lux_buffer_copy(gpu, data, host(pattern), nullptr));
    for (size_t done = kPeriod; done < size; done *= 2) {
      ASSERT_OK(lux_buffer_copy(gpu, part(done, size - done), part(0, std::min(done, size - done)), nullptr));
    }
    const Scalar shift = scalar(bits % 3 == 0 ? 1 : Number::random(random_));
    LuxNttOptions options{field.id, size, false, LUX_NTT_NATURAL, order, nullptr, &shift, {}};
    ASSERT_OK(lux_ntt(gpu, plan(options).get(), data, 1, data, nullptr));
    ASSERT_NO_FATAL_FAILURE(check_spots(field, options, pattern, data));

    // Each coefficient depends on every value, so the way back covers those between the spots.
    options.inverse = true;
    std::swap(options.input_order, options.output_order);
    ASSERT_OK(lux_ntt(gpu, plan(options).get(), data, 1, data, nullptr));
    for (size_t spot = 0; spot < kSpots; ++spot) {
      const size_t first = random_() % (size / kPeriod) * kPeriod;
      Array period(kPeriod);
      ASSERT_OK(lux_buffer_copy(gpu, host(period), part(first, kPeriod), nullptr));
      ASSERT_TRUE(same(period, pattern)) << "from " << first;
    }
  }

  // That `values` are the transform of the repeated `pattern`.
  void check_spots(const Field& field, const LuxNttOptions& options, const Array& pattern, LuxBuffer values) {
    const size_t size = options.size;
    const uint32_t bits = std::countr_zero(size);
    const Scalar& shift = *static_cast<const Scalar*>(options.shift);
    for (size_t spot = 0; spot < kSpots; ++spot) {
      const size_t i = spot == 0 ? size - 1 : random_() % size;
      size_t mirror = 0;
      for (uint32_t bit = 0; bit < bits; ++bit) mirror = 2 * mirror + (i >> bit & 1);
      const Number x = number(shift) * field.power(field.root(bits), i) % field.r;
      Array found(1);
      const size_t place = options.output_order == LUX_NTT_NATURAL ? i : mirror;
      ASSERT_OK(lux_buffer_copy(gpu, host(found), lux_buffer_slice(values, place * kBytes, kBytes), nullptr));
      ASSERT_EQ(number(found[0]), periodic_value(field, pattern, size, x)) << i;
    }
  }

  Random random_{1};
};
LUX_ON_EVERY_TARGET(HugeNtt);

TEST_P(HugeNtt, AtSpots) {
  const uint32_t most = on_real_gpu() ? (long_tests() ? 28 : on_wgpu() ? 26 : 25) : (long_tests() ? 23 : 0);
  if (most == 0) GTEST_SKIP() << "on a CPU, transforms past 2^20 are a long test";
  for (uint32_t bits = 21; bits <= most; ++bits) {
    for (const LuxField id : kFields) check(Field::of(id), bits, kOrders[(bits + id) % 2]);
  }
  if (most == 28) {
    for (const uint32_t bits : {30, 31}) check(Field::of(LUX_FIELD_BLS12_381_FR), bits, LUX_NTT_BIT_REVERSED);
  }
}

class SplitNtt : public HugeNtt {};
LUX_ON_GPUS(SplitNtt);

// Under WebGPU's default limits, 2^22 elements are split among bindings, and 2^24 among buffers.
TEST_P(SplitNtt, InAnyMemoryAndOrder) {
  struct Case {
    uint32_t bits;
    Place from, to;
    LuxNttOrder input_order, output_order;
  };
  const Case cases[] = {{22, kDevice, kPlaces[5], LUX_NTT_BIT_REVERSED, LUX_NTT_BIT_REVERSED},
                        {22, kPlaces[4], kDevice, LUX_NTT_BIT_REVERSED, LUX_NTT_NATURAL},
                        {22, kDevice, kDevice, LUX_NTT_NATURAL, LUX_NTT_BIT_REVERSED},
                        {24, kHost, kHost, LUX_NTT_NATURAL, LUX_NTT_NATURAL}};
  const Field& field = Field::of(LUX_FIELD_BN254_FR);
  const Array pattern = field.reduced(field.random(random_, kPeriod));
  const Scalar shift = scalar(Number::random(random_));
  for (const auto& [bits, from, to, input_order, output_order] : std::span(cases).first(sized(4, 1))) {
    SCOPED_TRACE(testing::Message() << "2^" << bits << from << to);
    const LuxNttOptions options{field.id,     size_t{1} << bits, false,  input_order,
                                output_order, nullptr,           &shift, {}};
    const Placed input(gpu, from, in_order(repeated(pattern, options.size), input_order));
    const Placed output(gpu, to, Array(options.size));
    ASSERT_OK(lux_ntt(gpu, plan(options).get(), input.buffer, 1, output.buffer, nullptr));
    check_spots(field, options, pattern, output.buffer);
  }
}

}  // namespace
}  // namespace lux::test
