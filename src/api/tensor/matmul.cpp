#include "api/tensor/tensor.hpp"

using namespace lux;
using namespace lux::tensor;

LuxTensor* lux_tensor_matmul(LuxGPU* gpu, LuxTensor* a, LuxTensor* b) {
  return produce(__func__, gpu, [&](const Call& call) {
    operand(a, "a", Types::kNumeric);
    require_same_type(operand(b, "b", Types::kNumeric), "b", *a, "a");
    require(a->shape.ndim >= 2, "expected a to have two or more dimensions but got shape ", a->shape);
    require(b->shape.ndim >= 2, "expected b to have two or more dimensions but got shape ", b->shape);
    int64_t m = a->shape.dims[a->shape.ndim - 2];
    const int64_t k = last_dim(a->shape), n = last_dim(b->shape);
    require(b->shape.dims[b->shape.ndim - 2] == k,
            "expected a and b to be [..., M, K] and [..., K, N] but got shapes ", a->shape, " and ",
            b->shape);
    auto [shape, batch] = broadcast(a->shape, b->shape, 2);
    append(shape, m);
    append(shape, n);
    LuxTensor out = call.make(shape, a->dtype);

    // Adjacent matrices of a that meet one matrix of b are one taller matrix.
    const int last = batch.shape.ndim - 1;
    if (batch.b_strides[last] == 0) {
      const int64_t stacked = batch.shape.dims[last];
      m *= stacked;
      for (int i = 0; i < last; ++i) batch.a_strides[i] /= stacked;
      batch.shape.ndim = last;
      if (last == 0) batch = {{1, {1}}, {1}, {1}};
    }
    const LuxTensor left = call.local(*a), right = call.local(*b);
    call.run(&LuxTensorOps::matmul, out.dtype, left.data(), right.data(), out.data(), m, n, k, &batch);
    return out;
  });
}
