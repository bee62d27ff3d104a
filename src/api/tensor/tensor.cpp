#include "api/tensor/tensor.hpp"

#include <algorithm>

using namespace lux::core;

namespace lux::tensor {
namespace {

struct Type {
  LuxDtype dtype;
  const char* name;
  size_t size;
};

constexpr Type kTypes[] = {
    {LUX_FLOAT32, "float32", 4}, {LUX_FLOAT16, "float16", 2}, {LUX_BFLOAT16, "bfloat16", 2},
    {LUX_INT32, "int32", 4},     {LUX_INT64, "int64", 8},     {LUX_UINT32, "uint32", 4},
    {LUX_UINT64, "uint64", 8},   {LUX_BOOL, "bool", 1},       {LUX_INT8, "int8", 1}};

const Type& type_of(LuxDtype dtype) {
  const Type* type = std::ranges::find(kTypes, dtype, &Type::dtype);
  require(type != std::end(kTypes), "dtype ", dtype, " is not a LuxDtype");
  return *type;
}

bool on_cpu(const Queue& queue) { return queue.backend().id() == LUX_BACKEND_CPU; }

void copy_on(const Queue& queue, const LuxBuffer& destination, const LuxBuffer& source) {
  check(queue.backend().runtime().copy(queue.handle(), destination, source));
}

Route route_call(LuxGPU* gpu, LuxOperation operation) {
  const std::shared_ptr<Queue>& queue = queue_of(gpu, nullptr);
  return route_to(*gpu, queue, operation);
}

}  // namespace

size_t element_size(LuxDtype dtype) { return type_of(dtype).size; }

void require_among(LuxDtype dtype, const char* name, Types types) {
  const char* type = type_of(dtype).name;
  const bool is_float = dtype == LUX_FLOAT32 || dtype == LUX_FLOAT16 || dtype == LUX_BFLOAT16;
  require(types != Types::kFloats || is_float, "expected ", name, " to have a float type but got ", type);
  require(types != Types::kNumeric || dtype != LUX_BOOL, "expected ", name,
          " to have a numeric type but got bool");
  require(types == Types::kAny || dtype != LUX_INT8, name,
          " is int8, which only lux_tensor_quantize_int8() and lux_tensor_dequantize_int8() convert");
}

const LuxTensor& operand(const LuxTensor* tensor, const char* name, Types types) {
  require_among(not_null(tensor, name).dtype, name, types);
  return *tensor;
}

const LuxTensor& operand(const LuxTensor* tensor, const char* name, LuxDtype dtype, const LuxShape& shape) {
  const LuxDtype given = not_null(tensor, name).dtype;
  require(given == dtype && std::ranges::equal(dims_of(tensor->shape), dims_of(shape)), "expected ", name,
          " to be ", type_of(dtype).name, " ", shape, " but got ", type_of(given).name, " ", tensor->shape);
  return *tensor;
}

void require_same_type(const LuxTensor& tensor, const char* name, const LuxTensor& model,
                       const char* model_name) {
  require(tensor.dtype == model.dtype, "expected ", name, " to have the type of ", model_name, ", ",
          type_of(model.dtype).name, ", but got ", type_of(tensor.dtype).name);
}

void read(const LuxTensor& tensor, void* host_data) {
  const LuxBuffer& source = tensor.storage->buffer();
  copy_on(*tensor.storage->queue(), lux_host_buffer(host_data, source.size), source);
}

Call::Call(LuxGPU* gpu, LuxOperation operation) : route_(route_call(gpu, operation)) {}

LuxTensor Call::make(const LuxShape& shape, LuxDtype dtype) const {
  const size_t width = element_size(dtype);
  const int64_t size = element_count(shape, width);
  return {std::make_shared<LuxAllocation>(route_.queue, LUX_MEMORY_DEVICE, size * width), shape, size, dtype};
}

LuxTensor Call::upload(const void* host_data, const LuxShape& shape, LuxDtype dtype) const {
  LuxTensor result = make(shape, dtype);
  const LuxBuffer& destination = result.storage->buffer();
  copy_on(*route_.queue, destination, lux_host_buffer(host_data, destination.size));
  return result;
}

LuxTensor Call::copy(const LuxTensor& tensor) const {
  const Queue &here = *route_.queue, &home = *tensor.storage->queue();
  if (on_cpu(home)) return upload(tensor.data(), tensor.shape, tensor.dtype);
  if (!on_cpu(here) && !home.shares_device(here)) {
    const LuxAllocation staging(cpu_queue(), LUX_MEMORY_HOST, tensor.storage->buffer().size);
    read(tensor, staging.data());
    return upload(staging.data(), tensor.shape, tensor.dtype);
  }
  LuxTensor result = make(tensor.shape, tensor.dtype);
  if (on_cpu(here)) {
    read(tensor, result.data());
    return result;
  }
  // The source is written and released in its own queue's order, and the copy must come between the two.
  if (&home != &here) home.sync();
  copy_on(here, result.storage->buffer(), tensor.storage->buffer());
  if (&home != &here) here.sync();
  return result;
}

LuxTensor Call::local(const LuxTensor& tensor) const {
  const Queue &here = *route_.queue, &home = *tensor.storage->queue();
  // The CPU's queues have no order to keep.
  return &home == &here || (on_cpu(home) && on_cpu(here)) ? tensor : copy(tensor);
}

LuxTensor per_column(const Call& call, const LuxTensor* parameter, const char* name, const LuxTensor& t) {
  if (parameter == nullptr) return {};
  require_same_type(*parameter, name, t, "t");
  const int64_t length = last_dim(t.shape);
  require(parameter->size == length && last_dim(parameter->shape) == length, "expected ", name,
          " to have shape [", length, "] for t of shape ", t.shape, " but got shape ", parameter->shape);
  return call.local(*parameter);
}

}  // namespace lux::tensor
