#include "conformance/tensor/fixture.hpp"

#include <cmath>
#include <stdexcept>

namespace lux::test {
namespace {

Shape shape_of(LuxTensor* tensor) {
  Shape shape;
  for (int i = 0; i < lux_tensor_ndim(tensor); ++i) shape.push_back(lux_tensor_shape(tensor, i));
  return shape;
}

// The calling thread's last message, which any context gives.
std::string last_message() {
  static LuxGPU* const any = lux_gpu_create_with_backend(LUX_BACKEND_CPU);
  return lux_gpu_error(any);
}

bool agrees(Real got, const Array& want, size_t i) {
  const Real value = want.values[i];
  if (!is_float(want.dtype)) return got == value;
  if (std::isnan(value)) return std::isnan(got);
  if (want.slack.empty())
    return got == rounded(value, want.dtype) && std::signbit(got) == std::signbit(value);
  return got >= rounded(value - want.slack[i], want.dtype) &&
         got <= rounded(value + want.slack[i], want.dtype);
}

}  // namespace

LUX_ON_EVERY_TARGET(Tensors);

Tensor tensor_on(LuxGPU* gpu, const Array& array) {
  Tensor tensor = lux_tensor_from_data(gpu, encode(array).data(), array.shape.data(),
                                       static_cast<int>(array.shape.size()), array.dtype);
  if (tensor == nullptr) throw std::runtime_error(lux_gpu_error(gpu));
  return tensor;
}

Bytes bytes_of(const Tensor& tensor) {
  if (tensor == nullptr) throw std::runtime_error(last_message());
  Bytes bytes(byte_count(lux_tensor_dtype(tensor), shape_of(tensor)));
  if (lux_tensor_to_host(tensor, bytes.data(), bytes.size()) != LUX_OK)
    throw std::runtime_error(last_message());
  return bytes;
}

testing::AssertionResult holds(const Tensor& tensor, const Array& want) {
  const std::string wanted = describe(want.dtype, want.shape);
  if (tensor == nullptr) return testing::AssertionFailure() << "no " << wanted << ": " << last_message();
  const std::string kind = describe(lux_tensor_dtype(tensor), shape_of(tensor));
  if (kind != wanted) return testing::AssertionFailure() << "got " << kind << ", not " << wanted;
  const Array got = decode(want.dtype, want.shape, bytes_of(tensor));
  for (size_t i = 0; i < got.values.size(); ++i) {
    if (agrees(got.values[i], want, i)) continue;
    return testing::AssertionFailure()
           << "element " << i << " of " << kind << " is " << got.values[i] << ", not " << want.values[i]
           << " +- " << (want.slack.empty() ? 0 : want.slack[i]);
  }
  return testing::AssertionSuccess();
}

Tensor Tensors::full(LuxDtype dtype, const Shape& shape, double value) const {
  return lux_tensor_full(gpu, shape.data(), static_cast<int>(shape.size()), dtype, value);
}

Tensor Tensors::reduce(ReduceCall call, const Tensor& t, const std::vector<int>& axes) const {
  return call(gpu, t, axes.data(), static_cast<int>(axes.size()));
}

Tensor Tensors::reshape(const Tensor& t, const Shape& shape) const {
  return lux_tensor_reshape(gpu, t, shape.data(), static_cast<int>(shape.size()));
}

const char* Tensors::obstacle_to_huge_tensors() const {
  if (on_wgpu()) {  // It does not tell how much memory it has.
    const Shape half{int64_t{17} << 29};
    const Tensor first = full(LUX_BOOL, half, 0), second = full(LUX_BOOL, half, 0);
    return first != nullptr && second != nullptr ? nullptr
                                                 : "tensors past 2^32 elements need two buffers of 8.5 GiB";
  }
  if (!heavy()) return "tensors past 2^32 elements on the CPU need LUX_LONG_TESTS";
  LuxDeviceInfo device{};
  EXPECT_EQ(lux_gpu_device_info(gpu, &device), LUX_OK);
  return device.memory_available < uint64_t{17} << 30 ? "tensors past 2^32 elements need 17 GiB" : nullptr;
}

testing::AssertionResult Tensors::rejects(const Tensor& result, const char* function,
                                          const char* text) const {
  return refused(result == nullptr ? LUX_ERROR_INVALID_ARGUMENT : LUX_OK, function, text);
}

}  // namespace lux::test
