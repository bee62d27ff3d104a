// The tests' own model of a tensor. It shares no code with the library.
#pragma once

#include <lux/gpu.h>

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "support/bytes.hpp"

namespace lux::test {

// It holds every value of every element type exactly.
using Real = long double;
static_assert(std::numeric_limits<Real>::digits >= 64);
inline constexpr Real kInfinity = std::numeric_limits<Real>::infinity();
inline constexpr Real kNan = std::numeric_limits<Real>::quiet_NaN();

using Shape = std::vector<int64_t>;

inline constexpr LuxDtype kFloats[] = {LUX_FLOAT32, LUX_FLOAT16, LUX_BFLOAT16};
inline constexpr LuxDtype kIntegers[] = {LUX_INT32, LUX_INT64, LUX_UINT32, LUX_UINT64};
inline constexpr LuxDtype kNumeric[] = {LUX_FLOAT32, LUX_FLOAT16, LUX_BFLOAT16, LUX_INT32,
                                        LUX_INT64,   LUX_UINT32,  LUX_UINT64};
inline constexpr LuxDtype kAllTypes[] = {LUX_FLOAT32, LUX_FLOAT16, LUX_BFLOAT16, LUX_INT32,
                                         LUX_INT64,   LUX_UINT32,  LUX_UINT64,   LUX_BOOL};

struct Array {
  LuxDtype dtype;
  Shape shape;
  std::vector<Real> values;
  // For an expected result: how far each value may be off before it is rounded to `dtype`. Empty if exact.
  std::vector<Real> slack{};
};

bool is_float(LuxDtype dtype);
int64_t count_of(const Shape& shape);
// Such as "float16 [2, 3]".
std::string describe(LuxDtype dtype, const Shape& shape);

// The nearest value of a float type, ties to even. For an integer type: truncated and saturated, 0 for NaN.
Real rounded(Real value, LuxDtype dtype);
// An integer modulo 2^64, and the value of an integer type that has these low bits.
uint64_t low_bits(Real integer);
Real wrapped(uint64_t bits, LuxDtype dtype);

// The values must be those of the type.
Bytes encode(const Array& array);
size_t byte_count(LuxDtype dtype, const Shape& shape);
Array decode(LuxDtype dtype, const Shape& shape, const Bytes& bytes);

// A vector of the values, each rounded to `dtype`.
Array array_of(LuxDtype dtype, const std::vector<Real>& values);
// Floats are uniform in [low, high]. Integers have any sign and any number of bits.
Array random_array(Random& random, LuxDtype dtype, const Shape& shape, double low = -4, double high = 4);
// Zeros, extremes, infinities, NaN, denormals, and values at which some function changes its behaviour.
Array special_values(LuxDtype dtype);

}  // namespace lux::test
