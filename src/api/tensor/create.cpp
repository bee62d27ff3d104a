// Making, reading and destroying tensors.
#include <hwy/base.h>

#include <bit>

#include "api/tensor/tensor.hpp"
#include "math/tensor/scalar.hpp"

using namespace lux;
using namespace lux::core;
using namespace lux::tensor;

namespace {

// The low bytes are those of `value` as a `dtype`.
uint64_t element_bits(double value, LuxDtype dtype) {
  switch (dtype) {
    case LUX_FLOAT32: return std::bit_cast<uint32_t>(math::convert<float>(value));
    case LUX_FLOAT16: return hwy::BitCastScalar<uint16_t>(hwy::F16FromF64(value));
    case LUX_BFLOAT16: return hwy::BitCastScalar<uint16_t>(hwy::BF16FromF64(value));
    case LUX_INT32: return static_cast<uint32_t>(math::convert<int32_t>(value));
    case LUX_INT64: return static_cast<uint64_t>(math::convert<int64_t>(value));
    case LUX_UINT32: return math::convert<uint32_t>(value);
    case LUX_UINT64: return math::convert<uint64_t>(value);
    case LUX_INT8: return static_cast<uint8_t>(math::convert<int8_t>(value));
    case LUX_BOOL: break;
  }
  return math::convert<bool>(value) ? 1 : 0;
}

LuxTensor* filled(const char* function, LuxGPU* gpu, const int64_t* shape, int ndim, LuxDtype dtype,
                  double value) {
  return produce(function, gpu, [&](const Call& call) {
    LuxTensor out = call.make(read_shape(shape, ndim), dtype);
    call.run(&LuxTensorOps::fill, element_size(dtype), element_bits(value, dtype), out.data(), out.size);
    return out;
  });
}

}  // namespace

LuxTensor* lux_tensor_zeros(LuxGPU* gpu, const int64_t* shape, int ndim, LuxDtype dtype) {
  return filled(__func__, gpu, shape, ndim, dtype, 0);
}

LuxTensor* lux_tensor_ones(LuxGPU* gpu, const int64_t* shape, int ndim, LuxDtype dtype) {
  return filled(__func__, gpu, shape, ndim, dtype, 1);
}

LuxTensor* lux_tensor_full(LuxGPU* gpu, const int64_t* shape, int ndim, LuxDtype dtype, double value) {
  return filled(__func__, gpu, shape, ndim, dtype, value);
}

LuxTensor* lux_tensor_from_data(LuxGPU* gpu, const void* data, const int64_t* shape, int ndim,
                                LuxDtype dtype) {
  return produce(__func__, gpu, [&](const Call& call) {
    require(data != nullptr, "data is NULL");
    return call.upload(data, read_shape(shape, ndim), dtype);
  });
}

void lux_tensor_destroy(LuxTensor* tensor) { delete tensor; }

int lux_tensor_ndim(LuxTensor* tensor) { return tensor != nullptr ? tensor->shape.ndim : 0; }

int64_t lux_tensor_shape(LuxTensor* tensor, int dim) {
  return dim >= 0 && dim < lux_tensor_ndim(tensor) ? tensor->shape.dims[dim] : 0;
}

int64_t lux_tensor_size(LuxTensor* tensor) { return tensor != nullptr ? tensor->size : 0; }

LuxDtype lux_tensor_dtype(LuxTensor* tensor) { return tensor != nullptr ? tensor->dtype : LUX_FLOAT32; }

LuxError lux_tensor_to_host(LuxTensor* tensor, void* data, size_t size) {
  return guard(__func__, [&] {
    const size_t needed = not_null(tensor, "tensor").storage->buffer().size;
    require(data != nullptr, "data is NULL");
    require(size >= needed, "expected size to be at least ", needed, " bytes for shape ", tensor->shape,
            " but got ", size);
    read(*tensor, data);
  });
}
