// What each operation must give, computed plainly and in higher precision, with the error that it is allowed.
#pragma once

#include <lux/gpu/nn.h>

#include "conformance/tensor/array.hpp"

namespace lux::test {

using UnaryCall = LuxTensor* (*)(LuxGPU*, LuxTensor*);
using BinaryCall = LuxTensor* (*)(LuxGPU*, LuxTensor*, LuxTensor*);
using ReduceCall = LuxTensor* (*)(LuxGPU*, LuxTensor*, const int*, int);

template <class Call>
struct Operation {
  const char* name;
  Call call;
  bool takes_integers;
};

#define LUX_OPERATION(call, takes_integers) {#call, call, takes_integers}
inline constexpr Operation<UnaryCall> kUnary[] = {
    LUX_OPERATION(lux_tensor_neg, true),   LUX_OPERATION(lux_tensor_abs, true),
    LUX_OPERATION(lux_tensor_relu, true),  LUX_OPERATION(lux_tensor_exp, false),
    LUX_OPERATION(lux_tensor_log, false),  LUX_OPERATION(lux_tensor_sqrt, false),
    LUX_OPERATION(lux_tensor_tanh, false), LUX_OPERATION(lux_tensor_sigmoid, false),
    LUX_OPERATION(lux_tensor_gelu, false)};
inline constexpr Operation<BinaryCall> kBinary[] = {
    LUX_OPERATION(lux_tensor_add, true), LUX_OPERATION(lux_tensor_sub, true),
    LUX_OPERATION(lux_tensor_mul, true), LUX_OPERATION(lux_tensor_div, true)};
inline constexpr Operation<ReduceCall> kReductions[] = {
    LUX_OPERATION(lux_tensor_sum, true), LUX_OPERATION(lux_tensor_mean, false),
    LUX_OPERATION(lux_tensor_max, true), LUX_OPERATION(lux_tensor_min, true)};
#undef LUX_OPERATION

namespace expected {

Array unary(UnaryCall call, const Array& t);
Array binary(BinaryCall call, const Array& a, const Array& b);
Array cast(const Array& t, LuxDtype dtype);
Array matmul(const Array& a, const Array& b);
Array reduce(ReduceCall call, const Array& t, const std::vector<int>& axes);
Array softmax(bool logarithm, const Array& t, int axis);
// layer_norm if `centred`, otherwise rms_norm. `gamma` and `beta` may be null.
Array norm(bool centred, const Array& t, const Array* gamma, const Array* beta, float eps);
Array transpose(const Array& t);

}  // namespace expected
}  // namespace lux::test
