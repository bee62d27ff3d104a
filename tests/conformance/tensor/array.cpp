#include "conformance/tensor/array.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace lux::test {
namespace {

struct Format {
  const char* name;
  int bits;
  int fraction_bits;  // 0 for integers
  bool is_signed;

  size_t bytes() const { return (bits + 7) / 8; }
  int bias() const { return (1 << (bits - fraction_bits - 2)) - 1; }
  uint64_t infinity() const { return uint64_t{2} * bias() + 1; }  // as a biased exponent
};

// In the order of LuxDtype.
constexpr Format kFormats[] = {
    {"float32", 32, 23, true}, {"float16", 16, 10, true}, {"bfloat16", 16, 7, true}, {"int32", 32, 0, true},
    {"int64", 64, 0, true},    {"uint32", 32, 0, false},  {"uint64", 64, 0, false},  {"bool", 1, 0, false}};

// Many times faster than ldexp on a long double. `exponent` is within a double's range.
Real power_of_two(int exponent) {
  return std::bit_cast<double>(static_cast<uint64_t>(exponent + 1023) << 52);
}

// The exponent of the binade that holds a finite `value`; denormals count as part of the lowest.
int exponent_of(Real value, const Format& format) {
  const auto bits = std::bit_cast<uint64_t>(static_cast<double>(value));
  int exponent = std::clamp(static_cast<int>(bits >> 52 & 0x7ff) - 1023, -500, 500);
  if (std::fabs(value) < power_of_two(exponent)) --exponent;  // The double was rounded up.
  return std::max(exponent, 1 - format.bias());
}

uint64_t float_bits(Real value, const Format& format) {
  const uint64_t sign = std::signbit(value) ? uint64_t{1} << (format.bits - 1) : 0;
  const uint64_t infinity = format.infinity() << format.fraction_bits;
  if (std::isnan(value)) return infinity | uint64_t{1} << (format.fraction_bits - 1);
  if (std::isinf(value)) return sign | infinity;
  const int exponent = exponent_of(value, format);
  const auto significand =
      static_cast<double>(std::fabs(value) * power_of_two(format.fraction_bits - exponent));
  // The significand's leading one, if it has one, completes the exponent.
  return sign | ((static_cast<uint64_t>(exponent + format.bias() - 1) << format.fraction_bits) +
                 static_cast<uint64_t>(significand));
}

Real float_value(uint64_t bits, const Format& format) {
  const uint64_t one = uint64_t{1} << format.fraction_bits, fraction = bits & (one - 1);
  const uint64_t biased = bits >> format.fraction_bits & format.infinity();
  const Real sign = bits >> (format.bits - 1) != 0 ? -1 : 1;
  if (biased == format.infinity()) return fraction == 0 ? sign * kInfinity : kNan;
  const int exponent = std::max(static_cast<int>(biased), 1) - format.bias();
  return sign * (biased == 0 ? fraction : one + fraction) * power_of_two(exponent - format.fraction_bits);
}

}  // namespace

bool is_float(LuxDtype dtype) { return kFormats[dtype].fraction_bits != 0; }

int64_t count_of(const Shape& shape) {
  int64_t count = 1;
  for (const int64_t dim : shape) count *= dim;
  return count;
}

std::string describe(LuxDtype dtype, const Shape& shape) {
  std::string text = kFormats[dtype].name;
  for (size_t i = 0; i < shape.size(); ++i) text += (i == 0 ? " [" : ", ") + std::to_string(shape[i]);
  return text + ']';
}

Real rounded(Real value, LuxDtype dtype) {
  const Format& format = kFormats[dtype];
  if (dtype == LUX_BOOL) return value != 0 ? 1 : 0;
  if (!is_float(dtype)) {
    const Real end = power_of_two(format.is_signed ? format.bits - 1 : format.bits);
    return std::isnan(value) ? 0 : std::clamp(std::trunc(value), format.is_signed ? -end : 0, end - 1) + 0;
  }
  if (!std::isfinite(value)) return value;
  const int unit = exponent_of(value, format) - format.fraction_bits;
  const Real nearest = std::rint(value * power_of_two(-unit)) * power_of_two(unit);
  return std::fabs(nearest) < power_of_two(format.bias() + 1) ? nearest : std::copysign(kInfinity, value);
}

uint64_t low_bits(Real integer) {
  return integer < 0 ? static_cast<uint64_t>(static_cast<int64_t>(integer)) : static_cast<uint64_t>(integer);
}

Real wrapped(uint64_t bits, LuxDtype dtype) {
  const int spare = 64 - kFormats[dtype].bits;
  if (kFormats[dtype].is_signed) return static_cast<int64_t>(bits << spare) >> spare;
  return bits << spare >> spare;
}

size_t byte_count(LuxDtype dtype, const Shape& shape) { return count_of(shape) * kFormats[dtype].bytes(); }

Bytes encode(const Array& array) {
  const Format& format = kFormats[array.dtype];
  Bytes bytes(byte_count(array.dtype, array.shape));
  for (size_t i = 0; i < array.values.size(); ++i) {
    const Real value = array.values[i];
    const uint64_t bits = is_float(array.dtype) ? float_bits(value, format) : low_bits(value);
    std::memcpy(&bytes.at(i * format.bytes()), &bits, format.bytes());
  }
  return bytes;
}

Array decode(LuxDtype dtype, const Shape& shape, const Bytes& bytes) {
  const Format& format = kFormats[dtype];
  Array array{dtype, shape, std::vector<Real>(count_of(shape))};
  for (size_t i = 0; i < array.values.size(); ++i) {
    uint64_t bits = 0;
    std::memcpy(&bits, &bytes.at(i * format.bytes()), format.bytes());
    array.values[i] = is_float(dtype)     ? float_value(bits, format)
                      : dtype == LUX_BOOL ? bits
                                          : wrapped(bits, dtype);
  }
  return array;
}

Array array_of(LuxDtype dtype, const std::vector<Real>& values) {
  Array array{dtype, {std::ssize(values)}, values};
  for (Real& value : array.values) value = rounded(value, dtype);
  return array;
}

Array random_array(Random& random, LuxDtype dtype, const Shape& shape, double low, double high) {
  Array array{dtype, shape, std::vector<Real>(count_of(shape))};
  for (Real& value : array.values) {
    const uint64_t bits = random();
    if (is_float(dtype)) {
      value = rounded(low + (high - low) * static_cast<double>(bits >> 11) * 0x1p-53, dtype);
    } else {
      value = wrapped(static_cast<int64_t>(bits) >> random() % 64, dtype);
    }
  }
  return array;
}

Array special_values(LuxDtype dtype) {
  std::vector<Real> values = {kNan};
  for (const Real value : {0.0L,     1.0L,     2.0L,      3.0L,        7.0L,
                           0.5L,     1.5L,     1e-3L,     1e-20L,      9.5L,
                           20.625L,  87.0L,    88.5L,     89.0L,       100.0L,
                           104.5L,   200.0L,   65504.0L,  0x1p31L - 1, 0x1p31L,
                           0x1p32L,  0x1p63L,  0x1p64L,   0x1.fep127L, 0x1.fffffep127L,
                           0x1p-14L, 0x1p-24L, 0x1p-126L, 0x1p-133L,   0x1p-149L,
                           kInfinity}) {
    values.insert(values.end(), {value, -value});
  }
  return array_of(dtype, values);
}

}  // namespace lux::test
