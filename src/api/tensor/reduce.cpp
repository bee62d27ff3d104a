#include <algorithm>
#include <limits>

#include "api/tensor/tensor.hpp"

using namespace lux;
using namespace lux::tensor;

namespace {

// Bit i stands for axis i.
unsigned axis_set(const LuxShape& shape, const int* axes, int naxes) {
  require(naxes >= 0 && naxes <= shape.ndim, "expected naxes from 0 to ", shape.ndim, " for shape ", shape,
          " but got ", naxes);
  if (naxes == 0) return (1U << shape.ndim) - 1;
  require(axes != nullptr, "axes is NULL");
  unsigned set = 0;
  for (const int axis : std::span(axes, naxes)) {
    const int index = axis_index(shape, axis, "axes");
    require((set >> index & 1) == 0, "axes repeats axis ", index, " of shape ", shape);
    set |= 1U << index;
  }
  return set;
}

LuxTensor reduce_axes(const Call& call, LuxReduction op, const LuxTensor& t, unsigned set) {
  // Neighbouring axes that are both reduced, or both kept, act as one.
  LuxShape kept{}, runs{};
  bool reduced[LUX_MAX_DIMS] = {};
  for (int i = 0; i < t.shape.ndim; ++i) {
    const int64_t dim = t.shape.dims[i];
    const bool in_set = (set >> i & 1) != 0;
    if (!in_set) append(kept, dim);
    if (dim == 1) continue;
    if (runs.ndim > 0 && reduced[runs.ndim - 1] == in_set) {
      runs.dims[runs.ndim - 1] *= dim;
    } else {
      reduced[runs.ndim] = in_set;
      append(runs, dim);
    }
  }
  if (kept.ndim == 0) append(kept, 1);

  const bool rounds =
      (t.dtype == LUX_FLOAT16 || t.dtype == LUX_BFLOAT16) && (op == LUX_REDUCE_SUM || op == LUX_REDUCE_MEAN);
  LuxTensor value = call.local(t);
  for (auto left = std::ranges::count(reduced, true); left > 0; --left) {
    // The longest run goes first, which leaves the least for the others.
    int longest = -1;
    for (int i = 0; i < runs.ndim; ++i) {
      if (reduced[i] && (longest < 0 || runs.dims[i] > runs.dims[longest])) longest = i;
    }
    const LuxAxis axis = around_axis(runs, longest);
    runs.dims[longest] = 1;
    reduced[longest] = false;
    LuxTensor next = call.make(runs, rounds && left > 1 ? LUX_FLOAT32 : t.dtype);
    call.run(&LuxTensorOps::reduce, op, value.dtype, next.dtype, value.data(), next.data(), axis);
    value = std::move(next);
  }
  value.shape = kept;
  return value;
}

LuxTensor* reduce(const char* function, LuxGPU* gpu, LuxReduction op, const LuxTensor* t, const int* axes,
                  int naxes) {
  return produce(function, gpu, [&](const Call& call) {
    const LuxTensor& in = operand(t, "t", op == LUX_REDUCE_MEAN ? Types::kFloats : Types::kNumeric);
    return reduce_axes(call, op, in, axis_set(in.shape, axes, naxes));
  });
}

float reduce_all(const char* function, LuxGPU* gpu, LuxReduction op, const LuxTensor* t) {
  return core::guard_value(function, std::numeric_limits<float>::quiet_NaN(), [&] {
    const Call call(gpu);
    const LuxTensor in = call.local(operand(t, "t", Types::kNumeric));
    const LuxTensor out = call.make({1, {1}}, LUX_FLOAT32);
    call.run(&LuxTensorOps::reduce, op, in.dtype, out.dtype, in.data(), out.data(), LuxAxis{1, in.size, 1});
    float value = 0;
    read(out, &value);
    return value;
  });
}

}  // namespace

LuxTensor* lux_tensor_sum(LuxGPU* gpu, LuxTensor* t, const int* axes, int naxes) {
  return reduce(__func__, gpu, LUX_REDUCE_SUM, t, axes, naxes);
}
LuxTensor* lux_tensor_mean(LuxGPU* gpu, LuxTensor* t, const int* axes, int naxes) {
  return reduce(__func__, gpu, LUX_REDUCE_MEAN, t, axes, naxes);
}
LuxTensor* lux_tensor_max(LuxGPU* gpu, LuxTensor* t, const int* axes, int naxes) {
  return reduce(__func__, gpu, LUX_REDUCE_MAX, t, axes, naxes);
}
LuxTensor* lux_tensor_min(LuxGPU* gpu, LuxTensor* t, const int* axes, int naxes) {
  return reduce(__func__, gpu, LUX_REDUCE_MIN, t, axes, naxes);
}

float lux_tensor_reduce_sum(LuxGPU* gpu, LuxTensor* t) {
  return reduce_all(__func__, gpu, LUX_REDUCE_SUM, t);
}
float lux_tensor_reduce_mean(LuxGPU* gpu, LuxTensor* t) {
  return reduce_all(__func__, gpu, LUX_REDUCE_MEAN, t);
}
float lux_tensor_reduce_max(LuxGPU* gpu, LuxTensor* t) {
  return reduce_all(__func__, gpu, LUX_REDUCE_MAX, t);
}
float lux_tensor_reduce_min(LuxGPU* gpu, LuxTensor* t) {
  return reduce_all(__func__, gpu, LUX_REDUCE_MIN, t);
}
