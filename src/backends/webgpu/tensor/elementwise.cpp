// The operations that compute each element from the same place in their operands.
#include "backends/webgpu/tensor/functions.hpp"
#include "backends/webgpu/tensor/operations.hpp"

namespace lux::webgpu::tensor {

using std::type_identity;

// LuxUnary's values, LuxBinary's, and the fusions.
enum Function : uint32_t {
  kNeg,
  kAbs,
  kRelu,
  kExp,
  kLog,
  kSqrt,
  kTanh,
  kSigmoid,
  kGelu,
  kAdd,
  kSub,
  kMul,
  kDiv,
  kSwiglu,
  kBiasGelu
};
static_assert(kGelu == static_cast<Function>(LUX_UNARY_GELU) &&
              kDiv - kAdd == static_cast<uint32_t>(LUX_BINARY_DIV));

template <class View>
struct Unary {
  static constexpr uint32_t kWidth = View::kWidth;

  View in, out;
  Function function;

  auto of(const typename View::Values& x) const {
    switch (function) {
      case kNeg: return mapped(x, exact::negate);
      case kAbs: return mapped(x, [](float v) { return float_of(exact::magnitude(v)); });
      case kRelu:
        return mapped(x,
                      [](float v) { return float_of(exact::order_of(v) < exact::kSign ? 0 : bits_of(v)); });
      case kExp: return mapped(x, exponential);
      case kLog: return mapped(x, logarithm);
      case kSqrt: return mapped(x, exact::square_root);
      case kTanh: return mapped(x, hyperbolic_tangent);
      case kSigmoid: return mapped(x, sigmoid);
      default: return mapped(x, gelu);
    }
  }

  void operator()(const Offsets& at, const Walk&) const { store(out, at[kOut], of(load(in, at[kA]))); }
};

// For integers it has the unary functions too, with `a` as both operands.
template <class View>
struct Binary {
  static constexpr uint32_t kWidth = View::kWidth;
  using Value = typename View::Value;
  using Values = typename View::Values;

  View a, b, out;
  Function function;

  static Values read(const View& view, uint32_t index, bool repeats) {
    if (kWidth == 1 || !repeats) return load(view, index);
    return tabulate<kWidth>([value = view.element(index)](uint32_t) { return value; });
  }

  Values of(const Values& x, const Values& y) const {
    const auto pairs = [&](const auto& f) {
      return tabulate<kWidth>([&](uint32_t i) { return f(x[i], y[i]); });
    };
    if constexpr (std::is_same_v<Value, float>) {
      const uint32_t flip = function == kSub ? exact::kSign : 0;
      switch (function) {
        case kMul: return pairs(exact::multiply);
        case kDiv: return pairs(exact::divide);
        case kSwiglu: return pairs([](float gate, float up) { return gate * sigmoid(gate) * up; });
        case kBiasGelu: return pairs([](float v, float bias) { return gelu(v + bias); });
        default: return pairs([&](float u, float v) { return exact::add(u, float_of(bits_of(v) ^ flip)); });
      }
    } else {
      switch (function) {
        case kNeg: return mapped(x, math::negate<Value>);
        case kAbs: return mapped(x, math::absolute<Value>);
        case kRelu: return mapped(x, math::relu<Value>);
        case kAdd: return pairs(math::add<Value>);
        case kSub: return pairs(math::subtract<Value>);
        case kMul: return pairs(math::multiply<Value>);
        default: return pairs(math::divide<Value>);
      }
    }
  }

  void operator()(const Offsets& at, const Walk& walk) const {
    store(out, at[kOut], of(read(a, at[kA], walk.repeats(kA)), read(b, at[kB], walk.repeats(kB))));
  }
};

// Each half of a head has its own views, since they may lie further apart than a binding reaches.
template <class View>
struct Rope {
  static constexpr uint32_t kWidth = View::kWidth;
  using Angles = Packed<float, kWidth>;

  View in_x, in_y, out_x, out_y;
  Angles cos, sin;

  void operator()(const Offsets& at, const Walk&) const {
    const auto x = load(in_x, at[kA]), y = load(in_y, at[kA]), c = load(cos, at[kB]), s = load(sin, at[kB]);
    store(out_x, at[kOut], tabulate<kWidth>([&](uint32_t i) { return x[i] * c[i] - y[i] * s[i]; }));
    store(out_y, at[kOut], tabulate<kWidth>([&](uint32_t i) { return y[i] * c[i] + x[i] * s[i]; }));
  }
};

template <class View>
struct Dequantize {
  static constexpr uint32_t kWidth = View::kWidth;
  using Levels = Packed<int8_t, kWidth>;

  Levels in;
  Packed<float, 1> scales;
  View out;

  void operator()(const Offsets& at, const Walk&) const {
    const float scale = scales.element(at[kB]);
    const auto levels = mapped(load(in, at[kA]), [](int8_t level) { return static_cast<float>(level); });
    store(out, at[kOut],
          is_usual_scale(scale) ? mapped(levels, [&](float level) { return level * scale; })
                                : mapped(levels, [&](float level) { return exact::multiply(level, scale); }));
  }
};

namespace {

void combine(Device& device, Function function, LuxDtype dtype, const void* left, const void* right,
             void* result, const Box& box) {
  const Elements a(left, dtype), b(right, dtype), out(result, dtype);
  for_runs(device, box, {a, b, out}, out.width(), [&](const Box& piece, bool wide) {
    const auto launch = [&]<class View>(type_identity<View>) {
      launch_over(device, piece,
                  Binary<View>{piece.view<View>(device, kA, a), piece.view<View>(device, kB, b),
                               piece.view<View>(device, kOut, out), function});
    };
    if (is_float(dtype)) return with_float_view(dtype, wide, launch);
    Types::numbers(dtype, [&]<class T>(type_identity<T>) {
      if constexpr (std::is_integral_v<T>)
        wide ? launch(type_identity<Packed<T>>{}) : launch(type_identity<Packed<T, 1>>{});
    });
  });
}

// Dense rows, whose second operand has these strides.
Box rows_with(size_t rows, size_t length, size_t row_stride, size_t column_stride) {
  return {{{rows, {length, row_stride, length}}, {length, {1, column_stride, 1}}}};
}

}  // namespace

void unary(Device& device, LuxUnary op, LuxDtype dtype, const void* source, void* result, int64_t count) {
  const auto function = static_cast<Function>(op);
  if (!is_float(dtype)) return combine(device, function, dtype, source, source, result, Box::flat(count));
  const Elements in(source, dtype), out(result, dtype);
  for_runs(device, Box::flat(count), {in, {}, out}, out.width(), [&](const Box& piece, bool wide) {
    with_float_view(dtype, wide, [&]<class View>(type_identity<View>) {
      launch_over(
          device, piece,
          Unary<View>{piece.view<View>(device, kA, in), piece.view<View>(device, kOut, out), function});
    });
  });
}

void binary(Device& device, LuxBinary op, LuxDtype dtype, const void* a, const void* b, void* out,
            const LuxBroadcast* layout) {
  combine(device, static_cast<Function>(kAdd + static_cast<uint32_t>(op)), dtype, a, b, out,
          Box::of(*layout));
}

void swiglu(Device& device, LuxDtype dtype, const void* gate, const void* up, void* out, int64_t count) {
  combine(device, kSwiglu, dtype, gate, up, out, Box::flat(count));
}

void bias_gelu(Device& device, LuxDtype dtype, const void* in, const void* bias, void* out, int64_t rows,
               int64_t length) {
  combine(device, kBiasGelu, dtype, in, bias, out, rows_with(rows, length, 0, 1));
}

void rope(Device& device, LuxDtype dtype, const void* source, const float* cos_cache, const float* sin_cache,
          void* result, LuxAxis heads) {
  const Elements in(source, dtype), out(result, dtype), cos(cos_cache, LUX_FLOAT32),
      sin(sin_cache, LUX_FLOAT32);
  const size_t outer = heads.outer, seq = heads.length, dim = heads.inner, half = dim / 2,
               width = out.width();
  const Box box{{{outer, {seq * dim, 0, seq * dim}}, {seq, {dim, half, dim}}, {half, {1, 1, 1}}}};
  const bool aligned = half % width == 0 && sin.is_aligned(width);
  for_runs(device, box, {in, cos, out}, aligned ? width : 1, [&](const Box& piece, bool wide) {
    with_float_view(dtype, wide, [&]<class View>(type_identity<View>) {
      using Angles = typename Rope<View>::Angles;
      launch_over(device, piece,
                  Rope<View>{piece.view<View>(device, kA, in), piece.view<View>(device, kA, in + half),
                             piece.view<View>(device, kOut, out), piece.view<View>(device, kOut, out + half),
                             piece.view<Angles>(device, kB, cos), piece.view<Angles>(device, kB, sin)});
    });
  });
}

void dequantize_int8(Device& device, LuxDtype dtype, const int8_t* levels, const float* scale, void* result,
                     int64_t rows, int64_t length) {
  const Elements in(levels, LUX_INT8), scales(scale, LUX_FLOAT32), out(result, dtype);
  for_runs(device, rows_with(rows, length, 1, 0), {in, scales, out}, out.width(),
           [&](const Box& piece, bool wide) {
             with_float_view(dtype, wide, [&]<class View>(type_identity<View>) {
               launch_over(device, piece,
                           Dequantize<View>{piece.view<typename Dequantize<View>::Levels>(device, kA, in),
                                            piece.view<Packed<float, 1>>(device, kB, scales),
                                            piece.view<View>(device, kOut, out)});
             });
           });
}

}  // namespace lux::webgpu::tensor
