// Bad arguments give NULL or NaN, and a message that names the call and the argument.
#include <cfenv>
#include <cmath>

#include "conformance/tensor/fixture.hpp"

namespace lux::test {
namespace {

TEST_P(Tensors, BadShapesAndTypesAreRefused) {
  const int64_t dims[9] = {1, 1, 1, 1, 1, 1, 1, 1, 1};
  EXPECT_TRUE(rejects(lux_tensor_zeros(nullptr, dims, 1, LUX_FLOAT32), "lux_tensor_zeros", "gpu"));
  EXPECT_TRUE(rejects(lux_tensor_zeros(gpu, nullptr, 1, LUX_FLOAT32), "lux_tensor_zeros", "shape"));
  EXPECT_TRUE(rejects(lux_tensor_from_data(gpu, nullptr, dims, 1, LUX_BOOL), "lux_tensor_from_data", "data"));
  for (const int ndim : {-1, 0, 9}) {
    EXPECT_TRUE(rejects(lux_tensor_ones(gpu, dims, ndim, LUX_FLOAT32), "lux_tensor_ones", "ndim"));
  }
  for (const int dtype : {-1, 8}) {
    EXPECT_TRUE(rejects(full(static_cast<LuxDtype>(dtype), {1}, 0), "lux_tensor_full", "dtype"));
    EXPECT_TRUE(rejects(lux_tensor_cast(gpu, full(LUX_BOOL, {1}, 0), static_cast<LuxDtype>(dtype)),
                        "lux_tensor_cast", "dtype"));
  }
  EXPECT_TRUE(rejects(full(LUX_FLOAT32, {2, 0}, 0), "lux_tensor_full", "shape [2, 0]"));
  EXPECT_TRUE(rejects(full(LUX_FLOAT32, {-2, -3}, 0), "lux_tensor_full", "shape [-2, -3]"));
  for (const Shape& shape : {Shape{int64_t{1} << 61}, {int64_t{1} << 32, int64_t{1} << 32}, Shape(8, 257)}) {
    EXPECT_TRUE(rejects(full(LUX_FLOAT32, shape, 0), "lux_tensor_full", "overflows"));
  }
}

TEST_P(Tensors, TheCallersRoundingModeChangesNothing) {
  const Tensor one = full(LUX_FLOAT32, {1 << 22}, 1), three = full(LUX_FLOAT32, {1}, 3);
  const Bytes nearest = bytes_of(lux_tensor_div(gpu, one, three));
  ASSERT_OK(lux_cpu_set_max_threads(2));  // which starts new threads, on a machine with more
  std::fesetround(FE_TOWARDZERO);
  const Tensor third = lux_tensor_div(gpu, one, three);
  const volatile float divisor = 3;
  const volatile float truncated = 1 / divisor;
  std::fesetround(FE_TONEAREST);
  EXPECT_LT(truncated, 1 / divisor) << "the caller's mode is restored";
  EXPECT_TRUE(bytes_of(third) == nearest);
}

TEST_P(Tensors, ToHostLeavesASmallBufferAlone) {
  const Tensor t = full(LUX_FLOAT32, {2, 3}, 1);
  Bytes out(24, 0xa5);
  EXPECT_TRUE(refused(lux_tensor_to_host(t, out.data(), 23), "lux_tensor_to_host", "size"));
  EXPECT_STREQ(lux_gpu_error(nullptr), "") << "no create has failed";
  EXPECT_TRUE(refused(lux_tensor_to_host(nullptr, out.data(), 24), "lux_tensor_to_host", "tensor"));
  EXPECT_TRUE(refused(lux_tensor_to_host(t, nullptr, 24), "lux_tensor_to_host", "data"));
  EXPECT_EQ(out, Bytes(24, 0xa5));
}

TEST_P(Tensors, EachOperationRefusesNullAndTheTypesThatItLacks) {
  const Tensor good = full(LUX_FLOAT32, {2, 2}, 1);
  const auto check = [&](const char* name, bool takes_integers, const auto& call) {
    EXPECT_TRUE(rejects(call(nullptr, good), name, "gpu is NULL"));
    EXPECT_TRUE(rejects(call(gpu, nullptr), name, "is NULL"));
    EXPECT_TRUE(rejects(call(gpu, full(LUX_BOOL, {2, 2}, 1)), name, "got bool"));
    for (const LuxDtype dtype : kIntegers) {
      EXPECT_TRUE(takes_integers || rejects(call(gpu, full(dtype, {2, 2}, 1)), name, "float type")) << name;
    }
  };
  for (const auto& op : kUnary) check(op.name, op.takes_integers, op.call);
  for (const auto& op : kReductions) {
    check(op.name, op.takes_integers, [&](LuxGPU* g, LuxTensor* t) { return op.call(g, t, nullptr, 0); });
  }
  check("lux_tensor_softmax", false, [](LuxGPU* g, LuxTensor* t) { return lux_tensor_softmax(g, t, 0); });
  check("lux_tensor_log_softmax", false,
        [](LuxGPU* g, LuxTensor* t) { return lux_tensor_log_softmax(g, t, 0); });
  check("lux_tensor_rms_norm", false,
        [](LuxGPU* g, LuxTensor* t) { return lux_tensor_rms_norm(g, t, nullptr, 1); });
  check("lux_tensor_layer_norm", false,
        [](LuxGPU* g, LuxTensor* t) { return lux_tensor_layer_norm(g, t, nullptr, nullptr, 1); });

  std::vector<Operation<BinaryCall>> pairs(std::begin(kBinary), std::end(kBinary));
  pairs.push_back({"lux_tensor_matmul", lux_tensor_matmul, true});
  for (const auto& op : pairs) {
    check(op.name, true, [&](LuxGPU* g, LuxTensor* t) { return op.call(g, t, t); });
    EXPECT_TRUE(rejects(op.call(gpu, good, nullptr), op.name, "b is NULL"));
    EXPECT_TRUE(
        rejects(op.call(gpu, good, full(LUX_FLOAT16, {2, 2}, 1)), op.name, "float32, but got float16"));
  }
  EXPECT_TRUE(rejects(lux_tensor_copy(gpu, nullptr), "lux_tensor_copy", "t is NULL"));
  EXPECT_TRUE(rejects(lux_tensor_transpose(gpu, nullptr), "lux_tensor_transpose", "t is NULL"));
  EXPECT_TRUE(rejects(lux_tensor_cast(gpu, nullptr, LUX_BOOL), "lux_tensor_cast", "t is NULL"));
  EXPECT_TRUE(rejects(reshape(nullptr, {1}), "lux_tensor_reshape", "t is NULL"));
}

TEST_P(Tensors, ScalarReductionsGiveNanOnError) {
  EXPECT_TRUE(std::isnan(lux_tensor_reduce_sum(gpu, nullptr)));
  EXPECT_EQ(message(), "lux_tensor_reduce_sum: t is NULL");
  EXPECT_TRUE(std::isnan(lux_tensor_reduce_mean(nullptr, full(LUX_INT32, {1}, 1))));
  EXPECT_EQ(message(), "lux_tensor_reduce_mean: gpu is NULL");
  EXPECT_TRUE(std::isnan(lux_tensor_reduce_max(gpu, full(LUX_BOOL, {1}, 1))));
  EXPECT_EQ(message(), "lux_tensor_reduce_max: expected t to have a numeric type but got bool");
}

TEST_P(Tensors, ShapesThatDoNotFitAreNamed) {
  const auto ones = [&](const Shape& shape) { return full(LUX_FLOAT32, shape, 1); };
  const Tensor t = ones({2, 3});
  EXPECT_TRUE(rejects(lux_tensor_add(gpu, t, ones({2})), "lux_tensor_add", "shapes [2, 3] and [2]"));
  EXPECT_TRUE(rejects(lux_tensor_matmul(gpu, t, t), "lux_tensor_matmul", "shapes [2, 3] and [2, 3]"));
  EXPECT_TRUE(rejects(lux_tensor_matmul(gpu, t, ones({3})), "lux_tensor_matmul", "b to have two"));
  EXPECT_TRUE(rejects(lux_tensor_matmul(gpu, ones({2}), t), "lux_tensor_matmul", "a to have two"));
  EXPECT_TRUE(
      rejects(lux_tensor_matmul(gpu, ones({2, 1, 1}), ones({3, 1, 1})), "lux_tensor_matmul", "leading"));
  for (const Shape& shape : {Shape{5}, {2}, {4, -1}, {-1, -1}, {0, -1}, {-2, -3}, {6, int64_t{1} << 62, 4}}) {
    EXPECT_TRUE(rejects(reshape(t, shape), "lux_tensor_reshape", "but got shape ["));
  }
  EXPECT_TRUE(
      rejects(lux_tensor_layer_norm(gpu, t, ones({2}), nullptr, 1), "lux_tensor_layer_norm", "gamma"));
  EXPECT_TRUE(rejects(lux_tensor_layer_norm(gpu, t, nullptr, t, 1), "lux_tensor_layer_norm", "beta"));
  EXPECT_TRUE(rejects(lux_tensor_rms_norm(gpu, t, ones({3, 1}), 1), "lux_tensor_rms_norm", "weight"));
  EXPECT_TRUE(
      rejects(lux_tensor_rms_norm(gpu, t, full(LUX_FLOAT16, {3}, 1), 1), "lux_tensor_rms_norm", "weight"));
}

TEST_P(Tensors, BadAxesAndEpsilonsAreRefused) {
  const Tensor t = full(LUX_FLOAT32, {2, 3}, 1);
  for (const auto& op : kReductions) {
    for (const std::vector<int>& axes : {std::vector{2}, {-3}, {0, 0}, {1, -1}, {0, 1, 0}, {INT32_MIN}}) {
      EXPECT_TRUE(rejects(reduce(op.call, t, axes), op.name, "axes"));
    }
    EXPECT_TRUE(rejects(op.call(gpu, t, nullptr, 1), op.name, "axes is NULL"));
    EXPECT_TRUE(rejects(op.call(gpu, t, nullptr, -1), op.name, "naxes"));
  }
  for (const int axis : {2, -3}) {
    EXPECT_TRUE(rejects(lux_tensor_softmax(gpu, t, axis), "lux_tensor_softmax", "axis from -2 to 1"));
  }
  for (const float eps : {-1.0F, NAN, INFINITY}) {
    EXPECT_TRUE(rejects(lux_tensor_rms_norm(gpu, t, nullptr, eps), "lux_tensor_rms_norm", "eps"));
  }
}

}  // namespace
}  // namespace lux::test
