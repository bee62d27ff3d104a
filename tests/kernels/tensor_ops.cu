// The functions behind the tensor calls, once for each type and kernel. The values are small integers, which
// every type holds exactly; the conformance tests have the rounding and the special values.
#include <cmath>

#include "elementwise/binary.cuh"
#include "elementwise/cast.cuh"
#include "elementwise/fill.cuh"
#include "elementwise/transpose.cuh"
#include "elementwise/unary.cuh"
#include "kernels/gemm/tiled.cuh"
#include "kernels/support.hpp"
#include "reduction/reduce.cuh"

namespace lux::test {
namespace {

using namespace hpc::elementwise;
using hpc::reduction::Reduction;
using Values = std::vector<double>;

constexpr size_t kCount = 4099;

// From 0 to `largest`.
Values integers(size_t count, int largest, uint64_t seed = 1) {
  Values values = widened(uniform<float>(count, seed, 0, static_cast<float>(largest + 1)));
  for (double& value : values) value = std::min<double>(std::floor(value), largest);
  return values;
}

template <class T>
DeviceArray<T> on_device(const Values& values) {
  return {std::vector<T>(values.begin(), values.end()), 1};
}

// What call(output, stream) writes.
template <class T>
Values result(size_t count, const std::function<void(T*, cudaStream_t)>& call) {
  const DeviceArray<T> output(count, 1, kGuard);
  run_in_graph([&](cudaStream_t stream) { call(output.data(), stream); });
  return widened(output.values());
}

template <class T>
class TensorOps : public OnGpu {};
using Numbers = testing::Types<float, __half, __nv_bfloat16, int32_t, int64_t, uint32_t, uint64_t>;
TYPED_TEST_SUITE(TensorOps, Numbers);

TYPED_TEST(TensorOps, MapAndBroadcast) {
  using T = TypeParam;
  constexpr int64_t kRows = 7, kCols = 601;
  const Values x = integers(kRows * kCols, 15), y = integers(kCols, 15, 2);
  const DeviceArray<T> a = on_device<T>(x), b = on_device<T>(y);
  Values products = x;
  for (size_t i = 0; i < x.size(); ++i) products[i] *= y[i % kCols];
  EXPECT_TRUE(x == result<T>(x.size(), [&](T* out, cudaStream_t stream) {
                unary(Unary::Abs, a.data(), out, x.size(), stream);
              }));
  EXPECT_TRUE(products == result<T>(x.size(), [&](T* out, cudaStream_t stream) {
                binary(Binary::Mul, a.data(), b.data(), out, {{2, {kRows, kCols}}, {kCols, 1}, {0, 1}},
                       stream);
              }));
}

// A std::vector<bool> has no bytes to copy.
template <class T>
using Stored = std::conditional_t<std::same_as<T, bool>, uint8_t, T>;

template <class From, class To>
void expect_cast() {
  const Values x = integers(kCount, std::same_as<From, bool> || std::same_as<To, bool> ? 1 : 200);
  const auto input = on_device<Stored<From>>(x);
  EXPECT_TRUE(x == result<Stored<To>>(kCount,
                                      [&](Stored<To>* out, cudaStream_t stream) {
                                        cast(reinterpret_cast<const From*>(input.data()),
                                             reinterpret_cast<To*>(out), kCount, stream);
                                      }))
      << " to " << typeid(To).name();
}

TYPED_TEST(TensorOps, Cast) {
  []<class... To>(testing::Types<To...>) { (expect_cast<TypeParam, To>(), ...); }(Numbers{});
  expect_cast<TypeParam, bool>();
  expect_cast<bool, TypeParam>();
}

// Each axis is too long for one pass.
TYPED_TEST(TensorOps, Reduce) {
  using T = TypeParam;
  for (const hpc::Axis axis : {hpc::Axis{3, 9001, 1}, {2, 301, 19}}) {
    const Values x = integers(axis.outer * axis.length * axis.inner, 250);
    const DeviceArray<T> input = on_device<T>(x);
    for (const Reduction op : {Reduction::Sum, Reduction::Max, Reduction::Min}) {
      Values expected(axis.outer * axis.inner, op == Reduction::Min ? INFINITY : 0);
      for (size_t i = 0; i < x.size(); ++i) {
        double& total = expected[i / (axis.length * axis.inner) * axis.inner + i % axis.inner];
        total = op == Reduction::Sum   ? total + x[i]
                : op == Reduction::Max ? std::max(total, x[i])
                                       : std::min(total, x[i]);
      }
      EXPECT_EQ(expected, result<float>(expected.size(), [&](float* out, cudaStream_t stream) {
                  reduce(op, input.data(), out, axis, stream);
                }));
    }
  }
}

// Floats take this kernel only when a side is longer than cuBLASLt allows.
TYPED_TEST(TensorOps, TiledMatmul) {
  using T = TypeParam;
  constexpr hpc::gemm::Product kSides{5, 67, 600};
  const Values x = integers(kSides.m * kSides.k, 1), y = integers(kSides.k * kSides.n, 1, 2);
  const DeviceArray<T> a = on_device<T>(x), b = on_device<T>(y);
  Values expected(kSides.m * kSides.n);
  for (size_t i = 0; i < expected.size(); ++i) {
    for (int d = 0; d < kSides.k; ++d)
      expected[i] += x[i / kSides.n * kSides.k + d] * y[d * kSides.n + i % kSides.n];
  }
  EXPECT_TRUE(expected == result<T>(expected.size(), [&](T* out, cudaStream_t stream) {
                const hpc::Broadcast one{{1, {1}}, {0}, {0}};
                if constexpr (hpc::Float<T>) {
                  hpc::detail::tiled_matmul(a.data(), b.data(), out, kSides, one, stream, {});
                } else {
                  hpc::gemm::matmul(a.data(), b.data(), out, kSides, one, stream);
                }
              }));
}

template <class T>
class WordOps : public OnGpu {};
using Words = testing::Types<uint8_t, uint16_t, uint32_t, uint64_t>;
TYPED_TEST_SUITE(WordOps, Words);

TYPED_TEST(WordOps, FillAndReverseAxes) {
  using T = TypeParam;
  EXPECT_TRUE(Values(kCount, 7) ==
              result<T>(kCount, [](T* out, cudaStream_t stream) { fill<T>(7, out, kCount, stream); }));
  for (const hpc::Shape shape : {hpc::Shape{2, {131, 67, 1}}, {3, {9, 11, 70}}, {3, {2, 50, 3}}}) {
    const int64_t a = shape.dims[0], b = shape.dims[1], c = shape.dims[2];
    const Values x = integers(a * b * c, 255);
    const DeviceArray<T> input = on_device<T>(x);
    Values expected(x.size());
    for (size_t i = 0; i < x.size(); ++i) expected[(i % c * b + i / c % b) * a + i / c / b] = x[i];
    EXPECT_TRUE(expected == result<T>(x.size(),
                                      [&](T* out, cudaStream_t stream) {
                                        reverse_axes(input.data(), out, shape, stream);
                                      }))
        << a;
  }
}

}  // namespace
}  // namespace lux::test
