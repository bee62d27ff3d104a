#include <lux/gpu/zk/polynomial.h>

#include <array>
#include <optional>

#include "api/polynomial/checks.hpp"
#include "core/allocation.hpp"

using namespace lux;
using namespace lux::core;

namespace {

void check_field(LuxField field) {
  require(field == LUX_FIELD_BLS12_381_FR || field == LUX_FIELD_BN254_FR, "field ", field,
          " is not a LuxField");
}

Route route_vectors(LuxGPU* gpu, LuxStream* stream, std::initializer_list<LuxBuffer> buffers, size_t count,
                    uint32_t products) {
  return route(gpu, stream, LUX_OP_POLYNOMIAL, buffers, [&](const Route& candidate) {
    return candidate.table.polynomial->vector_seconds(candidate.handle(), count, products);
  });
}

LuxScalars in_any_form(LuxBuffer buffer) { return {buffer, LUX_SCALARS_MONTGOMERY}; }

// The one scalar of a call, which is copied if a result is to replace it.
class Operand {
 public:
  Operand(const std::shared_ptr<Queue>& queue, const LuxBuffer& scalar, bool is_replaced) : buffer_(scalar) {
    if (!is_replaced) return;
    buffer_ = on_device(scalar) ? on_device_.emplace(queue, LUX_MEMORY_DEVICE, scalar.size).buffer()
                                : lux_host_buffer(on_host_.data(), scalar.size);
    check(queue->backend().runtime().copy(queue->handle(), buffer_, scalar));
  }

  const LuxBuffer& buffer() const { return buffer_; }

 private:
  std::optional<LuxAllocation> on_device_;
  std::array<uint8_t, LUX_SCALAR_BYTES> on_host_{};
  LuxBuffer buffer_;
};

LuxError map(const char* function, LuxGPU* gpu, LuxField field, LuxFieldOp op, LuxScalars a, LuxScalars b,
             size_t count, LuxScalars output, LuxStream* stream) {
  return guard(function, [&] {
    const Queue& queue = *queue_of(gpu, stream);
    const bool scales = op == LUX_FIELD_OP_SCALE, unary = op > LUX_FIELD_OP_SCALE;
    check_field(field);
    a = checked_scalars(queue, a, count, "a");
    b = checked_scalars(queue, b, unary || count == 0 ? 0 : scales ? 1 : count, scales ? "factor" : "b");
    output = checked_scalars(queue, output, count, "output");
    require(coincide_or_are_apart(output.data, a.data), "output overlaps a in part");
    require(scales || coincide_or_are_apart(output.data, b.data), "output overlaps b in part");
    if (count == 0) return;
    const Operand second(queue_of(gpu, stream), b.data, scales && overlap(output.data, b.data));

    if (op == LUX_FIELD_OP_CONVERT && a.form == output.form) op = LUX_FIELD_OP_REDUCE;
    const uint32_t products = op == LUX_FIELD_OP_INVERT ? 3 : op < LUX_FIELD_OP_MUL ? 0 : 1;
    const Route where = route_vectors(gpu, stream, {a.data, b.data, output.data}, count, products);
    check(where.table.polynomial->map(where.handle(), field, op, (unary ? a : b).form, a.data,
                                      second.buffer(), output.data));
  });
}

// `quotient` is NULL for an evaluation.
void divide(LuxGPU* gpu, LuxField field, LuxBuffer coefficients, size_t count, LuxScalars point,
            const LuxBuffer* quotient, LuxBuffer remainder, LuxStream* stream) {
  const Queue& queue = *queue_of(gpu, stream);
  const char* const name = quotient != nullptr ? "remainder" : "value";
  const bool left_out =
      remainder.data == nullptr && remainder.size == 0 && (quotient != nullptr || count == 0);
  check_field(field);
  coefficients = checked_scalars(queue, in_any_form(coefficients), count, "coefficients").data;
  point = checked_scalars(queue, point, count == 0 ? 0 : 1, "point");
  const LuxBuffer rest = checked_buffer(queue, remainder, left_out ? 0 : LUX_SCALAR_BYTES, name);
  const LuxBuffer out =
      quotient != nullptr && count > 1
          ? checked_buffer(queue, *quotient, coefficients.size - LUX_SCALAR_BYTES, "quotient")
          : LuxBuffer{};
  require(coincide_or_are_apart(out, coefficients), "quotient overlaps coefficients in part");
  require((same_range(rest, coefficients) || !overlap(rest, coefficients)) && !overlap(rest, out), name,
          " overlaps the coefficients or the quotient");
  if (rest.size == 0 && out.size == 0) return;

  if (count == 0) {
    static constexpr std::array<uint8_t, LUX_SCALAR_BYTES> kZero{};
    const LuxRuntimeOps& runtime = queue.backend().runtime();
    return check(on_device(rest)
                     ? runtime.zero(queue.handle(), rest.data, rest.size)
                     : runtime.copy(queue.handle(), rest, lux_host_buffer(kZero.data(), kZero.size())));
  }
  const Operand z(queue_of(gpu, stream), point.data, overlap(point.data, out) || overlap(point.data, rest));
  point.data = z.buffer();
  const Route where =
      route_vectors(gpu, stream, {coefficients, point.data, out, rest}, count, out.size != 0 ? 2 : 1);
  check(where.table.polynomial->divide(where.handle(), field, coefficients, point, out, rest));
}

}  // namespace

LuxError lux_field_add(LuxGPU* gpu, LuxField field, LuxBuffer a, LuxBuffer b, size_t count, LuxBuffer output,
                       LuxStream* stream) {
  return map(__func__, gpu, field, LUX_FIELD_OP_ADD, in_any_form(a), in_any_form(b), count,
             in_any_form(output), stream);
}

LuxError lux_field_sub(LuxGPU* gpu, LuxField field, LuxBuffer a, LuxBuffer b, size_t count, LuxBuffer output,
                       LuxStream* stream) {
  return map(__func__, gpu, field, LUX_FIELD_OP_SUB, in_any_form(a), in_any_form(b), count,
             in_any_form(output), stream);
}

LuxError lux_field_mul(LuxGPU* gpu, LuxField field, LuxBuffer a, LuxScalars b, size_t count, LuxBuffer output,
                       LuxStream* stream) {
  return map(__func__, gpu, field, LUX_FIELD_OP_MUL, in_any_form(a), b, count, in_any_form(output), stream);
}

LuxError lux_field_scale(LuxGPU* gpu, LuxField field, LuxBuffer a, LuxScalars factor, size_t count,
                         LuxBuffer output, LuxStream* stream) {
  return map(__func__, gpu, field, LUX_FIELD_OP_SCALE, in_any_form(a), factor, count, in_any_form(output),
             stream);
}

LuxError lux_field_invert(LuxGPU* gpu, LuxField field, LuxScalars a, size_t count, LuxBuffer output,
                          LuxStream* stream) {
  return map(__func__, gpu, field, LUX_FIELD_OP_INVERT, a, {}, count, in_any_form(output), stream);
}

LuxError lux_field_convert(LuxGPU* gpu, LuxField field, LuxScalars a, size_t count, LuxScalars output,
                           LuxStream* stream) {
  return map(__func__, gpu, field, LUX_FIELD_OP_CONVERT, a, {}, count, output, stream);
}

LuxError lux_polynomial_evaluate(LuxGPU* gpu, LuxField field, LuxBuffer coefficients, size_t count,
                                 LuxScalars point, LuxBuffer value, LuxStream* stream) {
  return guard(__func__, [&] { divide(gpu, field, coefficients, count, point, nullptr, value, stream); });
}

LuxError lux_polynomial_divide(LuxGPU* gpu, LuxField field, LuxBuffer coefficients, size_t count,
                               LuxScalars point, LuxBuffer quotient, LuxBuffer remainder, LuxStream* stream) {
  return guard(__func__,
               [&] { divide(gpu, field, coefficients, count, point, &quotient, remainder, stream); });
}
