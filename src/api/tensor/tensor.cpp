#include "api/tensor/tensor.hpp"

#include <iterator>

using namespace lux::core;

namespace lux::tensor {
namespace {

struct Type {
  const char* name;
  size_t size;
};

// In the order of LuxDtype.
constexpr Type kTypes[] = {{"float32", 4}, {"float16", 2}, {"bfloat16", 2}, {"int32", 4},
                           {"int64", 8},   {"uint32", 4},  {"uint64", 8},   {"bool", 1}};

bool on_cpu(const Queue& queue) { return queue.backend().id() == LUX_BACKEND_CPU; }

void copy_on(const Queue& queue, const LuxBuffer& destination, const LuxBuffer& source) {
  check(queue.backend().runtime().copy(queue.handle(), destination, source));
}

Route route_call(LuxGPU* gpu) {
  const std::shared_ptr<Queue>& queue = queue_of(gpu, nullptr);
  return route_to(*gpu, queue, LUX_OP_TENSOR);
}

}  // namespace

size_t element_size(LuxDtype dtype) {
  require(dtype >= 0 && dtype < std::ssize(kTypes), "dtype ", dtype, " is not a LuxDtype");
  return kTypes[dtype].size;
}

const LuxTensor& operand(const LuxTensor* tensor, const char* name, Types types) {
  const LuxDtype dtype = not_null(tensor, name).dtype;
  const bool is_float = dtype == LUX_FLOAT32 || dtype == LUX_FLOAT16 || dtype == LUX_BFLOAT16;
  require(types != Types::kFloats || is_float, "expected ", name, " to have a float type but got ",
          kTypes[dtype].name);
  require(types != Types::kNumeric || dtype != LUX_BOOL, "expected ", name,
          " to have a numeric type but got bool");
  return *tensor;
}

void require_same_type(const LuxTensor& tensor, const char* name, const LuxTensor& model,
                       const char* model_name) {
  require(tensor.dtype == model.dtype, "expected ", name, " to have the type of ", model_name, ", ",
          kTypes[model.dtype].name, ", but got ", kTypes[tensor.dtype].name);
}

void read(const LuxTensor& tensor, void* host_data) {
  const LuxBuffer& source = tensor.storage->buffer();
  copy_on(*tensor.storage->queue(), lux_host_buffer(host_data, source.size), source);
}

Call::Call(LuxGPU* gpu) : route_(route_call(gpu)) {}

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

}  // namespace lux::tensor
