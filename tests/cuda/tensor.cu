// The hpc:: kernels, where the C API cannot take them. The conformance suite checks their values.
#include <lux/gpu.h>

#include <cmath>
#include <future>

#include "cuda/tensor_calls.hpp"
#include "support/vectors.hpp"

namespace lux::test {
namespace {

constexpr hpc::Broadcast kOneMatrix{{1, {1}}, {0}, {0}};

// Runs out after `limit` blocks.
struct LimitedAllocator : Allocator {
  explicit LimitedAllocator(int most) : limit(most) {}

  void* allocate(size_t bytes, cudaStream_t stream) const override {
    if (given == limit) throw hpc::OutOfMemory("the limit");
    ++given;
    return Allocator::allocate(bytes, stream);
  }
  void release(void* data, cudaStream_t stream) const noexcept override {
    ++returned;
    Allocator::release(data, stream);
  }

  int limit;
  mutable int given = 0, returned = 0;
};

class Kernels : public testing::Test {
  void SetUp() override {
    LuxGPU* gpu = lux_gpu_create_with_backend(LUX_BACKEND_CUDA);
    if (gpu == nullptr) LUX_SKIP_WITHOUT("cuda", lux_gpu_error(nullptr));
    lux_gpu_destroy(gpu);
  }
};

template <class T>
class KernelsOf : public Kernels {};
using Types = testing::Types<float, __nv_bfloat16, int64_t>;
TYPED_TEST_SUITE(KernelsOf, Types);

// It comes first, so the capture also sees each kernel's first use and the loading of cuBLASLt.
TYPED_TEST(KernelsOf, RunInAGraph) {
  using T = TypeParam;
  cudaStream_t stream = nullptr;
  CUDA_CHECK(cudaStreamCreate(&stream));
  for (const Call<T>& call : calls<T>()) {
    const DeviceArray<T> a(sample<T>(call.a_count, 1)), b(sample<T>(call.b_count, 2)), out(call.out_count);
    const Bytes untouched = out.bytes();
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t runnable = nullptr;
    CUDA_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    EXPECT_NO_THROW(call.run(a.data(), b.data(), out.data(), stream, {})) << call.name;
    CUDA_CHECK(cudaStreamEndCapture(stream, &graph));
    CUDA_CHECK(cudaGraphInstantiate(&runnable, graph));
    EXPECT_TRUE(out.bytes() == untouched) << call.name;
    for (int launch = 0; launch < 2; ++launch) CUDA_CHECK(cudaGraphLaunch(runnable, stream));
    EXPECT_TRUE(out.bytes() == call.result()) << call.name;
    CUDA_CHECK(cudaGraphExecDestroy(runnable));
    CUDA_CHECK(cudaGraphDestroy(graph));
  }
  CUDA_CHECK(cudaStreamDestroy(stream));
}

TYPED_TEST(KernelsOf, GiveTheSameBytesAtAnyAddressAndWriteNoOthers) {
  for (const auto& call : calls<TypeParam>()) {
    const Bytes aligned = call.result();
    EXPECT_TRUE(call.result(1, 1, 1) == aligned) << call.name;
    EXPECT_TRUE(call.result(3, 0, 0) == aligned) << call.name;
    EXPECT_TRUE(call.result(0, 2, 0) == aligned) << call.name;
    EXPECT_TRUE(call.result(0, 0, 5) == aligned) << call.name;
  }
}

TYPED_TEST(KernelsOf, WorkInPlace) {
  using T = TypeParam;
  for (const Call<T>& call : calls<T>()) {
    if (!call.in_place) continue;
    const DeviceArray<T> a(sample<T>(call.a_count, 1)), b(sample<T>(call.b_count, 2));
    call.run(a.data(), b.data(), a.data(), nullptr, {});
    EXPECT_TRUE(a.bytes() == call.result()) << call.name;
  }
}

TYPED_TEST(KernelsOf, ReturnTheirWorkingMemoryEvenWhenItRunsOut) {
  int failures = 0;
  for (const auto& call : calls<TypeParam>()) {
    const LimitedAllocator plenty(-1);
    call.result(0, 0, 0, plenty);
    EXPECT_EQ(plenty.returned, plenty.given) << call.name;
    for (int limit = 0; limit < plenty.given; ++limit, ++failures) {
      const LimitedAllocator scarce(limit);
      EXPECT_THROW(call.result(0, 0, 0, scarce), hpc::OutOfMemory) << call.name;
      EXPECT_EQ(scarce.returned, limit) << call.name;
    }
  }
  EXPECT_GT(failures, 0);
}

// These are refused before CUDA is called, so they need no GPU.
TEST(KernelArguments, AreChecked) {
  for (const auto& call : calls<float>()) {
    EXPECT_THROW(call.run(nullptr, nullptr, nullptr, nullptr, {}), std::invalid_argument) << call.name;
  }
  float x = 0;
  int32_t i = 0;
  uint8_t byte = 0;
  EXPECT_THROW(unary(Unary::Exp, &x, &x, 0), std::invalid_argument);
  EXPECT_THROW(unary(Unary::Exp, &i, &i, 1), std::invalid_argument);
  EXPECT_THROW(binary(Binary::Add, &x, &x, &x, {{1, {4}}, {2}, {1}}), std::invalid_argument);
  EXPECT_THROW(binary(Binary::Add, &x, &x, &x, {{9, {}}, {}, {}}), std::invalid_argument);
  EXPECT_THROW(reverse_axes(&byte, &byte, {1, {4}}), std::invalid_argument);
  EXPECT_THROW(reduce(Reduction::Mean, &i, &i, {1, 1, 1}), std::invalid_argument);
  EXPECT_THROW(softmax(&x, &x, {INT64_MAX, 2, 1}), std::invalid_argument);
  EXPECT_THROW(rms_norm(&x, &x, &x, 1, 1, -1), std::invalid_argument);
  EXPECT_THROW(matmul(&x, &x, &x, {1, 1, -1}, kOneMatrix), std::invalid_argument);
}

// Each length is the last of one way to hold a row, or the first of the next.
TEST_F(Kernels, NormalizeRowsOnBothSidesOfEachLimit) {
  for (const int64_t length : {256, 257, 1024, 1025, 8192, 8193, 32768, 32769, 262144, 262145}) {
    const std::vector<float> values = sample<float>(3 * length, 1);
    const DeviceArray<float> in(values), probabilities(values.size()), normal(values.size());
    softmax(in.data(), probabilities.data(), {3, length, 1});
    normalize<float>({.centered = true}, in.data(), normal.data(), 3, length);
    double sum = 0, squares = 0, powers = 0;
    for (const double x : std::span(values).last(length)) sum += x, squares += x * x, powers += std::exp(x);
    const double mean = sum / length, deviation = std::sqrt(squares / length - mean * mean);
    for (const int64_t i : {2 * length, 5 * length / 2, 3 * length - 1}) {
      EXPECT_NEAR(probabilities.at(i) * powers / std::exp(values[i]), 1, 1e-6) << length;
      EXPECT_NEAR(normal.at(i), (values[i] - mean) / deviation, 1e-6) << length;
    }
  }
}

TEST_F(Kernels, MultiplyMatricesOnManyThreads) {
  std::vector<std::future<void>> threads;
  for (int thread = 0; thread < 8; ++thread) {
    threads.push_back(std::async(std::launch::async, [] {
      for (int64_t k = 1000; k < 1020; ++k) {
        const DeviceArray<float> ones(std::vector<float>(16 * k, 1)), out(16 * 16);
        matmul(ones.data(), ones.data(), out.data(), {16, 16, k}, kOneMatrix, cudaStreamPerThread);
        EXPECT_EQ(out.at(255), k);
      }
    }));
  }
  for (auto& thread : threads) thread.get();
}

// The longest side that cuBLASLt is given, and one that 32 bits cannot count.
TEST_F(Kernels, MultiplyMatricesWithVeryLongSides) {
  size_t available = 0, total = 0;
  CUDA_CHECK(cudaMemGetInfo(&available, &total));
  if (available < size_t{17} << 30) GTEST_SKIP() << "matrices past 2^32 elements need 17 GiB";
  using T = __nv_bfloat16;
  const DeviceArray<T> three(std::vector<T>{3.0F});
  for (const int64_t side : {(int64_t{1} << 24) + 1, int64_t{1} << 30, (int64_t{1} << 32) + 5}) {
    const DeviceArray<T> line(side), out(side);
    CUDA_CHECK(cudaMemset(line.data(), 0, side * sizeof(T)));
    for (const int64_t i : {int64_t{0}, side - 1}) cast(three.data(), line.data() + i, 1);
    matmul(line.data(), three.data(), out.data(), {side, 1, 1}, kOneMatrix);
    EXPECT_EQ(static_cast<float>(out.at(side - 1)), 9) << side;
    matmul(line.data(), line.data(), out.data() + side - 1, {1, 1, side}, kOneMatrix);
    EXPECT_EQ(static_cast<float>(out.at(side - 1)), 18) << side;
    matmul(three.data(), line.data(), out.data(), {1, side, 1}, kOneMatrix);
    EXPECT_EQ(static_cast<float>(out.at(side - 1)), 9) << side;
  }
}

}  // namespace
}  // namespace lux::test
