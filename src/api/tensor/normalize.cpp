// Softmax and the norms.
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

// The optional argument `name`, which has a value for each column of `t`. It has no storage if it is absent.
LuxTensor per_column(const Call& call, const LuxTensor* parameter, const char* name, const LuxTensor& t) {
  if (parameter == nullptr) return {};
  require_same_type(*parameter, name, t, "t");
  const int64_t length = last_dim(t.shape);
  require(parameter->size == length && last_dim(parameter->shape) == length, "expected ", name,
          " to have shape [", length, "] for t of shape ", t.shape, " but got shape ", parameter->shape);
  return call.local(*parameter);
}

LuxTensor* norm(const char* function, LuxGPU* gpu, LuxNorm kind, const LuxTensor* t, const LuxTensor* gamma,
                const LuxTensor* beta, float eps) {
  return produce(function, gpu, [&](const Call& call) {
    operand(t, "t", Types::kFloats);
    require(std::isfinite(eps) && eps >= 0, "expected eps to be finite and not negative but got ", eps);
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
