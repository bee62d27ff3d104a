#include "conformance/tensor/reference.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <numbers>

namespace lux::test::expected {
namespace {

// The error of a float32 function or sum, relative to the size of its terms: 8 to 16 units in the last place.
constexpr double kError = 1e-6;

void push(Array& array, Real value, Real slack) {
  array.values.push_back(value);
  array.slack.push_back(std::isfinite(value) && std::isfinite(slack) ? slack : 0);
}

Shape broadcast(Shape a, Shape b) {
  if (a.size() < b.size()) std::swap(a, b);
  b.insert(b.begin(), a.size() - b.size(), 1);
  for (size_t i = 0; i < a.size(); ++i) a[i] = std::max(a[i], b[i]);
  return a;
}

// The element of `part` that lies at `index` when `part` is broadcast to `whole`.
int64_t project(int64_t index, const Shape& whole, const Shape& part) {
  int64_t result = 0, stride = 1;
  for (size_t back = 1; back <= part.size(); ++back) {
    const int64_t length = whole[whole.size() - back], own = part[part.size() - back];
    if (own > 1) result += index % length * stride;
    index /= length;
    stride *= own;
  }
  return result;
}

Real integer_binary(BinaryCall call, Real a, Real b, LuxDtype dtype) {
  if (call == lux_tensor_add) return wrapped(low_bits(a) + low_bits(b), dtype);
  if (call == lux_tensor_sub) return wrapped(low_bits(a) - low_bits(b), dtype);
  if (call == lux_tensor_mul) return wrapped(low_bits(a) * low_bits(b), dtype);
  const uint64_t quotient = b == 0 ? 0 : low_bits(std::fabs(a)) / low_bits(std::fabs(b));
  return wrapped((a < 0) != (b < 0) ? 0 - quotient : quotient, dtype);
}

Real float_binary(BinaryCall call, Real a, Real b) {
  return call == lux_tensor_add   ? a + b
         : call == lux_tensor_sub ? a - b
         : call == lux_tensor_mul ? a * b
                                  : a / b;
}

}  // namespace

Array unary(UnaryCall call, const Array& t) {
  Array out{t.dtype, t.shape, {}};
  const auto relative = [&](double y, double floor) { push(out, y, kError * std::fabs(y) + floor); };
  for (const Real value : t.values) {
    const auto x = static_cast<double>(value);
    const Real negated = is_float(t.dtype) ? -value : wrapped(0 - low_bits(value), t.dtype);
    if (call == lux_tensor_neg) out.values.push_back(negated);
    if (call == lux_tensor_abs) out.values.push_back(std::signbit(value) ? negated : value);
    if (call == lux_tensor_sqrt) out.values.push_back(std::sqrt(x));
    if (call == lux_tensor_relu) push(out, value < 0 ? 0 : value, 0);
    if (call == lux_tensor_exp) relative(std::exp(x), std::isinf(x) ? 0 : FLT_TRUE_MIN);
    if (call == lux_tensor_log) relative(std::log(x), 0);
    if (call == lux_tensor_tanh) relative(std::tanh(x), 0);
    if (call == lux_tensor_sigmoid) relative(1 / (1 + std::exp(-x)), FLT_MIN);
    if (call == lux_tensor_gelu) {
      // 1 + tanh(u) = 2 / (1 + e^(-2 u)), which does not cancel. An error in u grows by 2 u where u < 0.
      const double u = std::sqrt(2 / std::numbers::pi) * (x + 0.044715 * x * x * x);
      const double y = x / (1 + std::exp(-2 * u));
      relative(y, kError * std::fabs(y) * std::max(-u, 0.0) + 16 * FLT_MIN);
    }
  }
  return out;
}

Array binary(BinaryCall call, const Array& a, const Array& b) {
  Array out{a.dtype, broadcast(a.shape, b.shape), {}};
  for (int64_t i = 0, count = count_of(out.shape); i < count; ++i) {
    const Real x = a.values[project(i, out.shape, a.shape)], y = b.values[project(i, out.shape, b.shape)];
    out.values.push_back(is_float(a.dtype) ? float_binary(call, x, y) : integer_binary(call, x, y, a.dtype));
  }
  return out;
}

Array cast(const Array& t, LuxDtype dtype) {
  const bool wraps = !is_float(t.dtype) && !is_float(dtype) && dtype != LUX_BOOL;
  Array out{dtype, t.shape, t.values};
  for (Real& value : out.values) value = wraps ? wrapped(low_bits(value), dtype) : rounded(value, dtype);
  return out;
}

Array matmul(const Array& a, const Array& b) {
  const Shape a_batch(a.shape.begin(), a.shape.end() - 2), b_batch(b.shape.begin(), b.shape.end() - 2);
  const Shape batch = broadcast(a_batch, b_batch);
  const int64_t m = a.shape[a_batch.size()], k = a.shape.back(), n = b.shape.back();
  Array out{a.dtype, batch, {}};
  out.shape.insert(out.shape.end(), {m, n});
  const bool floats = is_float(a.dtype);
  const std::vector<double> b_doubles(b.values.begin(), b.values.end());
  std::vector<uint64_t> b_bits(floats ? 0 : b.values.size());
  for (size_t i = 0; i < b_bits.size(); ++i) b_bits[i] = low_bits(b.values[i]);

  for (int64_t row = 0; row < count_of(batch) * m; ++row) {
    const Real* left = &a.values[(project(row / m, batch, a_batch) * m + row % m) * k];
    const int64_t right = project(row / m, batch, b_batch) * k * n;
    std::vector<double> sums(n), sizes(n);
    std::vector<uint64_t> bits(n);
    for (int64_t p = 0; p < k && floats; ++p) {
      const auto factor = static_cast<double>(left[p]);
      for (int64_t j = 0; j < n; ++j) {
        const double product = factor * b_doubles[right + p * n + j];
        sums[j] += product;
        sizes[j] += std::fabs(product);
      }
    }
    for (int64_t p = 0; p < k && !floats; ++p) {
      const uint64_t factor = low_bits(left[p]);
      for (int64_t j = 0; j < n; ++j) bits[j] += factor * b_bits[right + p * n + j];
    }
    for (int64_t j = 0; j < n; ++j)
      push(out, floats ? sums[j] : wrapped(bits[j], a.dtype), kError * sizes[j]);
  }
  return out;
}

Array reduce(ReduceCall call, const Array& t, const std::vector<int>& axes) {
  Shape kept = axes.empty() ? Shape(t.shape.size(), 1) : t.shape;
  Array out{t.dtype, axes.empty() ? Shape{} : t.shape, {}};
  for (const int axis : axes) {
    const size_t index = (axis + t.shape.size()) % t.shape.size();
    kept[index] = 1;
    out.shape[index] = 0;
  }
  std::erase(out.shape, 0);
  if (out.shape.empty()) out.shape = {1};

  const int64_t count = count_of(kept), terms = count_of(t.shape) / count;
  const bool is_max = call == lux_tensor_max, is_min = call == lux_tensor_min;
  out.values.assign(count, is_max ? -kInfinity : is_min ? kInfinity : 0);
  out.slack.assign(count, 0);
  for (int64_t i = 0; i < count * terms; ++i) {
    const int64_t at = project(i, t.shape, kept);
    const Real x = call == lux_tensor_mean ? t.values[i] / terms : t.values[i];
    Real& result = out.values[at];
    if (is_max || is_min) {
      if (std::isnan(x) || (is_max ? x > result : x < result)) result = x;
    } else if (is_float(t.dtype)) {
      result += x;
      if (std::isfinite(x)) out.slack[at] += kError * std::fabs(x);
    } else {
      result = integer_binary(lux_tensor_add, result, x, t.dtype);
    }
  }
  return out;
}

Array softmax(bool logarithm, const Array& t, int axis) {
  const auto at = t.shape.begin() + (axis < 0 ? axis + std::ssize(t.shape) : axis);
  const int64_t length = *at, inner = count_of(Shape(at + 1, t.shape.end()));
  Array out{t.dtype, t.shape, t.values, t.values};
  for (int64_t line = 0; line < count_of(t.shape) / length; ++line) {
    const int64_t first = line / inner * inner * length + line % inner, end = first + length * inner;
    double top = -HUGE_VAL, sum = 0;
    for (int64_t i = first; i < end; i += inner) top = std::max(top, static_cast<double>(t.values[i]));
    for (int64_t i = first; i < end; i += inner) sum += std::exp(static_cast<double>(t.values[i]) - top);
    for (int64_t i = first; i < end; i += inner) {
      const double gap = static_cast<double>(t.values[i]) - top;
      const double y = logarithm ? gap - std::log(sum) : std::exp(gap) / sum;
      // The rounding of the gap is a relative error of its exponential.
      const double slack = logarithm ? 2 * kError * (1 - y) : kError * y * (2 - gap / 5) + FLT_MIN;
      out.values[i] = y;
      out.slack[i] = std::isfinite(slack) ? slack : 0;
    }
  }
  return out;
}

Array norm(bool centred, const Array& t, const Array* gamma, const Array* beta, float eps) {
  const int64_t length = t.shape.back();
  Array out{t.dtype, t.shape, {}};
  for (const Real* row = t.values.data(); row < t.values.data() + t.values.size(); row += length) {
    Real mean = 0, variance = 0;
    for (int64_t j = 0; j < length && centred; ++j) mean += row[j];
    mean /= length;
    for (int64_t j = 0; j < length; ++j) variance += (row[j] - mean) * (row[j] - mean);
    const Real deviation = std::sqrt(variance / length + eps);
    // A float32 mean may be off by a unit in its last place.
    const Real centring = centred ? 2 * kError + FLT_EPSILON * std::fabs(mean) / deviation : 0;
    for (int64_t j = 0; j < length; ++j) {
      const Real scale = gamma != nullptr ? gamma->values[j] : 1,
                 shift = beta != nullptr ? beta->values[j] : 0;
      const Real scaled = (row[j] - mean) / deviation * scale;
      push(out, scaled + shift,
           2 * kError * (std::fabs(scaled) + std::fabs(shift)) + centring * std::fabs(scale));
    }
  }
  return out;
}

Array transpose(const Array& t) {
  Array out{t.dtype, Shape(t.shape.rbegin(), t.shape.rend()), t.values};
  for (int64_t i = 0; i < std::ssize(t.values); ++i) {
    int64_t rest = i, mirrored = 0;
    for (const int64_t length : out.shape) {
      mirrored = mirrored * length + rest % length;
      rest /= length;
    }
    out.values[mirrored] = t.values[i];
  }
  return out;
}

}  // namespace lux::test::expected
