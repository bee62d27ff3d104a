#include "backends/webgpu/tensor/lines.hpp"
#include "math/tensor/scalar.hpp"

namespace lux::webgpu::tensor {

struct Sum {
  float divisor;

  static float none() { return -0.0F; }
  static float term(float value) { return value; }
  static float merge(float a, float b) { return a + b; }
  float result(float sum) const { return divisor == 1 ? sum : exact::divide(sum, divisor); }
};

// The least is the greatest of the negatives.
struct Extreme {
  uint32_t sign;

  float turned(float value) const { return exact::float_of(exact::bits_of(value) ^ sign); }

  static uint32_t none() { return 0; }
  uint32_t term(float value) const { return exact::order_of(turned(value)); }
  static uint32_t merge(uint32_t a, uint32_t b) { return std::max(a, b); }
  float result(uint32_t order) const { return turned(exact::from_order(order)); }
};

// A sum, or the greatest in an order that `flip` makes unsigned.
struct OfIntegers {
  uint64_t flip;
  bool sums;

  static uint64_t none() { return 0; }
  uint64_t term(uint64_t value) const { return value ^ flip; }
  uint64_t merge(uint64_t a, uint64_t b) const { return sums ? a + b : std::max(a, b); }
  uint64_t result(uint64_t merged) const { return merged ^ flip; }
};

struct IntegersAsFloats {
  static constexpr uint32_t kWidth = 1;
  using Raw = AnyInteger::Raw;

  void* data;
  LuxDtype dtype;

  Raw fetch(uint32_t index) const { return AnyInteger{data, dtype}.fetch(index); }
  std::array<float, 1> decode(Raw raw) const {
    return {nearest_float(raw, dtype, math::convert<float, uint64_t>)};
  }
};

namespace {

void reduce_axis(Device& device, LuxReduction op, const Elements& in, const Elements& out, LuxAxis axis,
                 float divisor) {
  if (needs_slabs(device, in, axis)) {
    return for_slabs(device, in, axis, [&](const Slab& slab) {
      reduce_axis(device, op, slab.elements, out + slab.first_line, slab.axis, divisor);
    });
  }
  const bool wide = is_float(in.dtype) && suits_wide(axis, in.width(), {in});
  const Segments segments(device, axis, in.size, wide ? in.width() : 1);
  const bool last = segments.count() == 1, sums = op == LUX_REDUCE_SUM || op == LUX_REDUCE_MEAN;
  const Temporary parts(device, is_float(out.dtype) ? LUX_FLOAT32 : out.dtype,
                        last ? 0 : segments.count() * segments.line_count());
  const Elements& to = last ? out : parts;
  const auto fold_floats = [&]<class In>(std::type_identity<In>) {
    if (sums) return fold_segments<In, AnyFloat>(device, segments, in, to, Sum{last ? divisor : 1});
    fold_segments<In, AnyFloat>(device, segments, in, to, Extreme{op == LUX_REDUCE_MIN ? exact::kSign : 0});
  };
  if (is_float(in.dtype)) {
    with_float_view(in.dtype, wide, fold_floats);
  } else if (is_float(out.dtype)) {
    fold_floats(std::type_identity<IntegersAsFloats>{});
  } else {
    const uint64_t bias = is_signed(in.dtype) ? uint64_t{1} << 63 : 0;
    const OfIntegers rule{sums ? 0 : op == LUX_REDUCE_MIN ? ~bias : bias, sums};
    fold_segments<AnyInteger, AnyInteger>(device, segments, in, to, rule);
  }
  if (!last) reduce_axis(device, op, parts, out, segments.parts(), divisor);
}

}  // namespace

void reduce(Device& device, LuxReduction op, LuxDtype from, LuxDtype to, const void* in, void* out,
            LuxAxis axis) {
  reduce_axis(device, op, {in, from}, {out, to}, axis,
              op == LUX_REDUCE_MEAN ? static_cast<float>(axis.length) : 1);
}

}  // namespace lux::webgpu::tensor
