// Softmax and the norms.
#include <lux/gpu/nn.h>

#include <cmath>

#include "api/tensor/tensor.hpp"

using namespace lux;
using namespace lux::tensor;

namespace {

LuxTensor* softmax(const char* function, LuxGPU* gpu, bool logarithm, const LuxTensor* t, int axis) {
  return produce(function, gpu, [&](const Call& call) {
    const int index = axis_index(operand(t, "t", Types::kFloats).shape, axis, "axis");
    const LuxTensor in = call.local(*t);
    LuxTensor out = call.make(in.shape, in.dtype);
    call.run(&LuxTensorOps::softmax, logarithm, in.dtype, in.data(), out.data(),
             around_axis(in.shape, index));
    return out;
  });
}

void check_eps(float eps) {
  require(std::isfinite(eps) && eps >= 0, "expected eps to be finite and not negative but got ", eps);
}

LuxTensor* norm(const char* function, LuxGPU* gpu, LuxNorm kind, const LuxTensor* t, const LuxTensor* gamma,
                const LuxTensor* beta, float eps) {
  return produce(function, gpu, [&](const Call& call) {
    operand(t, "t", Types::kFloats);
    check_eps(eps);
    const LuxTensor scale = per_column(call, gamma, kind == LUX_NORM_RMS ? "weight" : "gamma", *t);
    const LuxTensor shift = per_column(call, beta, "beta", *t);
    const LuxTensor in = call.local(*t);
    LuxTensor out = call.make(in.shape, in.dtype);
    const int64_t length = last_dim(in.shape);
    call.run(&LuxTensorOps::norm, kind, in.dtype, in.data(), scale.storage ? scale.data() : nullptr,
             shift.storage ? shift.data() : nullptr, out.data(), in.size / length, length, eps);
    return out;
  });
}

}  // namespace

LuxTensor* lux_tensor_softmax(LuxGPU* gpu, LuxTensor* t, int axis) {
  return softmax(__func__, gpu, false, t, axis);
}

LuxTensor* lux_tensor_log_softmax(LuxGPU* gpu, LuxTensor* t, int axis) {
  return softmax(__func__, gpu, true, t, axis);
}

LuxTensor* lux_tensor_layer_norm(LuxGPU* gpu, LuxTensor* t, LuxTensor* gamma, LuxTensor* beta, float eps) {
  return norm(__func__, gpu, LUX_NORM_LAYER, t, gamma, beta, eps);
}

LuxTensor* lux_tensor_rms_norm(LuxGPU* gpu, LuxTensor* t, LuxTensor* weight, float eps) {
  return norm(__func__, gpu, LUX_NORM_RMS, t, weight, nullptr, eps);
}

LuxTensor* lux_tensor_add_rms_norm(LuxGPU* gpu, LuxTensor* t, LuxTensor* residual, LuxTensor* weight,
                                   float eps, LuxTensor** sum) {
  return produce_two<LUX_OP_LAYERS>(__func__, gpu, sum, "sum", [&](const Call& call) {
    operand(t, "t", Types::kFloats);
    operand(residual, "residual", t->dtype, t->shape);
    check_eps(eps);
    const LuxTensor scale = per_column(call, weight, "weight", *t);
    const LuxTensor in = call.local(*t), other = call.local(*residual);
    const LuxTensor out = call.make(in.shape, in.dtype), total = call.make(in.shape, in.dtype);
    const int64_t length = last_dim(in.shape);
    call.run(&LuxTensorOps::add_rms_norm, in.dtype, in.data(), other.data(),
             scale.storage ? scale.data() : nullptr, total.data(), out.data(), in.size / length, length, eps);
    return std::pair(out, total);
  });
}
