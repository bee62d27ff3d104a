// The calls that move elements and leave their values alone.
#include <lux/gpu/nn.h>

#include <algorithm>

#include "api/tensor/tensor.hpp"

using namespace lux;
using namespace lux::tensor;

LuxTensor* lux_tensor_copy(LuxGPU* gpu, LuxTensor* t) {
  return produce(__func__, gpu, [&](const Call& call) { return call.copy(operand(t, "t", Types::kAny)); });
}

LuxTensor* lux_tensor_transpose(LuxGPU* gpu, LuxTensor* t) {
  return produce(__func__, gpu, [&](const Call& call) {
    LuxShape reversed = operand(t, "t", Types::kAny).shape, squeezed{};
    std::reverse(reversed.dims, reversed.dims + reversed.ndim);
    for (const int64_t dim : dims_of(t->shape)) {
      if (dim > 1) append(squeezed, dim);
    }
    LuxTensor in = call.local(*t);
    if (squeezed.ndim < 2) {
      in.shape = reversed;
      return in;
    }
    LuxTensor out = call.make(reversed, in.dtype);
    call.run(&LuxTensorOps::transpose, element_size(in.dtype), in.data(), out.data(), &squeezed);
    return out;
  });
}

LuxTensor* lux_tensor_reshape(LuxGPU* gpu, LuxTensor* t, const int64_t* shape, int ndim) {
  return produce(__func__, gpu, [&](const Call& call) {
    operand(t, "t", Types::kAny);
    const LuxShape asked = read_shape(shape, ndim);
    LuxShape resolved = asked;
    int64_t* open = nullptr;
    int64_t left = t->size;
    bool fits = true;
    for (int64_t& dim : std::span(resolved.dims, resolved.ndim)) {
      if (dim == -1 && open == nullptr) {
        open = &dim;
        continue;
      }
      require(dim >= 1, "expected dimensions of at least 1, and at most one of -1, but got shape ", asked);
      fits = fits && left % dim == 0;
      left /= dim;
    }
    require(fits && (open != nullptr || left == 1), "expected a shape that holds the ", t->size,
            " elements of ", t->shape, " but got shape ", asked);
    if (open != nullptr) *open = left;
    LuxTensor out = call.local(*t);
    out.shape = resolved;
    return out;
  });
}
