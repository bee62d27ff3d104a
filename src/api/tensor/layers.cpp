// Top-k, rotary embedding and quantisation.
#include <lux/gpu/nn.h>

#include "api/tensor/tensor.hpp"

using namespace lux;
using namespace lux::tensor;

namespace {

// One value for each row of `shape`.
LuxShape per_row(LuxShape shape) {
  if (shape.ndim == 1) return {1, {1}};
  --shape.ndim;
  return shape;
}

}  // namespace

LuxTensor* lux_tensor_topk(LuxGPU* gpu, LuxTensor* t, int64_t k, LuxTensor** indices) {
  return produce_two<LUX_OP_LAYERS>(__func__, gpu, indices, "indices", [&](const Call& call) {
    LuxShape shape = operand(t, "t", Types::kFloats).shape;
    const int64_t length = last_dim(shape);
    require(length <= INT32_MAX, "expected t to have rows that an int32 can index but got shape ", shape);
    require(k >= 1 && k <= length, "expected k from 1 to ", length, " for shape ", shape, " but got ", k);
    shape.dims[shape.ndim - 1] = k;
    const LuxTensor in = call.local(*t);
    const LuxTensor values = call.make(shape, in.dtype), places = call.make(shape, LUX_INT32);
    call.run(&LuxTensorOps::topk, in.dtype, in.data(), values.data(), places.data<int32_t>(),
             in.size / length, length, k);
    return std::pair(values, places);
  });
}

LuxTensor* lux_tensor_rope(LuxGPU* gpu, LuxTensor* t, LuxTensor* cos_cache, LuxTensor* sin_cache) {
  return produce<LUX_OP_LAYERS>(__func__, gpu, [&](const Call& call) {
    const LuxShape& shape = operand(t, "t", Types::kFloats).shape;
    require(shape.ndim >= 2 && last_dim(shape) % 2 == 0,
            "expected t to be [..., seq, dim] with an even dim but got shape ", shape);
    const LuxAxis heads = around_axis(shape, shape.ndim - 2);
    const LuxShape angles{2, {heads.length, heads.inner / 2}};
    const LuxTensor cos = call.local(operand(cos_cache, "cos_cache", LUX_FLOAT32, angles));
    const LuxTensor sin = call.local(operand(sin_cache, "sin_cache", LUX_FLOAT32, angles));
    const LuxTensor in = call.local(*t);
    LuxTensor out = call.make(shape, in.dtype);
    call.run(&LuxTensorOps::rope, in.dtype, in.data(), cos.data<float>(), sin.data<float>(), out.data(),
             heads);
    return out;
  });
}

LuxTensor* lux_tensor_quantize_int8(LuxGPU* gpu, LuxTensor* t, LuxTensor** scale) {
  return produce_two<LUX_OP_LAYERS>(__func__, gpu, scale, "scale", [&](const Call& call) {
    const LuxTensor in = call.local(operand(t, "t", Types::kFloats));
    const LuxTensor out = call.make(in.shape, LUX_INT8), scales = call.make(per_row(in.shape), LUX_FLOAT32);
    call.run(&LuxTensorOps::quantize_int8, in.dtype, in.data(), out.data<int8_t>(), scales.data<float>(),
             scales.size, last_dim(in.shape));
    return std::pair(out, scales);
  });
}

LuxTensor* lux_tensor_dequantize_int8(LuxGPU* gpu, LuxTensor* t, LuxTensor* scale, LuxDtype dtype) {
  return produce<LUX_OP_LAYERS>(__func__, gpu, [&](const Call& call) {
    const LuxShape& shape = operand(t, "t", Types::kAny).shape;
    operand(t, "t", LUX_INT8, shape);
    require_among(dtype, "dtype", Types::kFloats);
    const LuxTensor scales = call.local(operand(scale, "scale", LUX_FLOAT32, per_row(shape)));
    const LuxTensor in = call.local(*t);
    LuxTensor out = call.make(shape, dtype);
    call.run(&LuxTensorOps::dequantize_int8, dtype, in.data<int8_t>(), scales.data<float>(), out.data(),
             scales.size, last_dim(shape));
    return out;
  });
}
