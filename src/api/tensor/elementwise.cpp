#include <lux/gpu/nn.h>

#include "api/tensor/tensor.hpp"

using namespace lux::tensor;

namespace {

LuxTensor* unary(const char* function, LuxGPU* gpu, LuxUnary op, const LuxTensor* t) {
  return produce(function, gpu, [&](const Call& call) {
    const bool numeric = op == LUX_UNARY_NEG || op == LUX_UNARY_ABS || op == LUX_UNARY_RELU;
    const LuxTensor in = call.local(operand(t, "t", numeric ? Types::kNumeric : Types::kFloats));
    LuxTensor out = call.make(in.shape, in.dtype);
    call.run(&LuxTensorOps::unary, op, in.dtype, in.data(), out.data(), in.size);
    return out;
  });
}

LuxTensor* binary(const char* function, LuxGPU* gpu, LuxBinary op, const LuxTensor* a, const LuxTensor* b) {
  return produce(function, gpu, [&](const Call& call) {
    operand(a, "a", Types::kNumeric);
    require_same_type(operand(b, "b", Types::kNumeric), "b", *a, "a");
    const auto [shape, layout] = broadcast(a->shape, b->shape, 0);
    LuxTensor out = call.make(shape, a->dtype);
    const LuxTensor left = call.local(*a), right = call.local(*b);
    call.run(&LuxTensorOps::binary, op, out.dtype, left.data(), right.data(), out.data(), &layout);
    return out;
  });
}

}  // namespace

LuxTensor* lux_tensor_add(LuxGPU* gpu, LuxTensor* a, LuxTensor* b) {
  return binary(__func__, gpu, LUX_BINARY_ADD, a, b);
}
LuxTensor* lux_tensor_sub(LuxGPU* gpu, LuxTensor* a, LuxTensor* b) {
  return binary(__func__, gpu, LUX_BINARY_SUB, a, b);
}
LuxTensor* lux_tensor_mul(LuxGPU* gpu, LuxTensor* a, LuxTensor* b) {
  return binary(__func__, gpu, LUX_BINARY_MUL, a, b);
}
LuxTensor* lux_tensor_div(LuxGPU* gpu, LuxTensor* a, LuxTensor* b) {
  return binary(__func__, gpu, LUX_BINARY_DIV, a, b);
}

LuxTensor* lux_tensor_neg(LuxGPU* gpu, LuxTensor* t) { return unary(__func__, gpu, LUX_UNARY_NEG, t); }
LuxTensor* lux_tensor_abs(LuxGPU* gpu, LuxTensor* t) { return unary(__func__, gpu, LUX_UNARY_ABS, t); }
LuxTensor* lux_tensor_relu(LuxGPU* gpu, LuxTensor* t) { return unary(__func__, gpu, LUX_UNARY_RELU, t); }
LuxTensor* lux_tensor_exp(LuxGPU* gpu, LuxTensor* t) { return unary(__func__, gpu, LUX_UNARY_EXP, t); }
LuxTensor* lux_tensor_log(LuxGPU* gpu, LuxTensor* t) { return unary(__func__, gpu, LUX_UNARY_LOG, t); }
LuxTensor* lux_tensor_sqrt(LuxGPU* gpu, LuxTensor* t) { return unary(__func__, gpu, LUX_UNARY_SQRT, t); }
LuxTensor* lux_tensor_tanh(LuxGPU* gpu, LuxTensor* t) { return unary(__func__, gpu, LUX_UNARY_TANH, t); }
LuxTensor* lux_tensor_sigmoid(LuxGPU* gpu, LuxTensor* t) {
  return unary(__func__, gpu, LUX_UNARY_SIGMOID, t);
}
LuxTensor* lux_tensor_gelu(LuxGPU* gpu, LuxTensor* t) { return unary(__func__, gpu, LUX_UNARY_GELU, t); }

LuxTensor* lux_tensor_cast(LuxGPU* gpu, LuxTensor* t, LuxDtype dtype) {
  return produce(__func__, gpu, [&](const Call& call) {
    if (operand(t, "t", Types::kAny).dtype == dtype) return call.copy(*t);
    require_among(t->dtype, "t", Types::kCastable);
    require_among(dtype, "dtype", Types::kCastable);
    LuxTensor out = call.make(t->shape, dtype);
    const LuxTensor in = call.local(*t);
    call.run(&LuxTensorOps::cast, in.dtype, dtype, in.data(), out.data(), in.size);
    return out;
  });
}

LuxTensor* lux_tensor_swiglu(LuxGPU* gpu, LuxTensor* gate, LuxTensor* up) {
  return produce<LUX_OP_LAYERS>(__func__, gpu, [&](const Call& call) {
    operand(gate, "gate", Types::kFloats);
    const LuxTensor factor = call.local(operand(up, "up", gate->dtype, gate->shape)), in = call.local(*gate);
    LuxTensor out = call.make(in.shape, in.dtype);
    call.run(&LuxTensorOps::swiglu, in.dtype, in.data(), factor.data(), out.data(), in.size);
    return out;
  });
}

LuxTensor* lux_tensor_bias_gelu(LuxGPU* gpu, LuxTensor* t, LuxTensor* bias) {
  return produce<LUX_OP_LAYERS>(__func__, gpu, [&](const Call& call) {
    operand(t, "t", Types::kFloats);
    const LuxTensor row = per_column(call, &operand(bias, "bias", Types::kFloats), "bias", *t);
    const LuxTensor in = call.local(*t);
    LuxTensor out = call.make(in.shape, in.dtype);
    call.run(&LuxTensorOps::bias_gelu, in.dtype, in.data(), row.data(), out.data(), in.size / row.size,
             row.size);
    return out;
  });
}
