#pragma once

#include <memory>

#include "conformance/tensor/reference.hpp"
#include "support/target.hpp"

namespace lux::test {

// Owns a tensor, or holds the NULL of a failed call.
class Tensor {
 public:
  Tensor(LuxTensor* tensor) : tensor_(tensor, lux_tensor_destroy) {}  // NOLINT(google-explicit-constructor)
  operator LuxTensor*() const { return tensor_.get(); }               // NOLINT(google-explicit-constructor)

 private:
  std::shared_ptr<LuxTensor> tensor_;
};

// These throw if a call fails.
Tensor tensor_on(LuxGPU* gpu, const Array& array);
Bytes bytes_of(const Tensor& tensor);

// That `tensor` has the type, shape and values of `want`. Zeros have a sign only if `want` has no slack.
testing::AssertionResult holds(const Tensor& tensor, const Array& want);

class Tensors : public OnTarget {
 protected:
  Tensor put(const Array& array) const { return tensor_on(gpu, array); }
  Tensor full(LuxDtype dtype, const Shape& shape, double value) const;
  Tensor reduce(ReduceCall call, const Tensor& t, const std::vector<int>& axes) const;
  Tensor reshape(const Tensor& t, const Shape& shape) const;

  // That a call gave NULL, with a message that names the function and has `text` in it.
  testing::AssertionResult rejects(const Tensor& result, const char* function, const char* text) const;
  // Whether to run sizes that take a GPU no time and the CPU long.
  static bool heavy() { return (backend() != LUX_BACKEND_CPU && !on_lavapipe()) || long_tests(); }
  // Why tensors past 2^32 elements cannot be tested here, or NULL if they can.
  const char* obstacle_to_huge_tensors() const;

  Random random{1};
};

}  // namespace lux::test
