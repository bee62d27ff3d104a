// The hpc:: kernels, where the C API cannot take them. The conformance suite checks their values.
#include <lux/gpu.h>

#include <cmath>
#include <functional>
#include <future>
#include <memory>

#include "elementwise/binary.cuh"
#include "elementwise/cast.cuh"
#include "elementwise/fill.cuh"
#include "elementwise/transpose.cuh"
#include "elementwise/unary.cuh"
#include "gemm/matmul.cuh"
#include "reduction/layernorm.cuh"
#include "reduction/reduce.cuh"
#include "reduction/rmsnorm.cuh"
#include "reduction/softmax.cuh"
#include "support/bytes.hpp"
#include "support/vectors.hpp"

namespace lux::test {
namespace {

using namespace hpc::elementwise;
using namespace hpc::gemm;
using namespace hpc::reduction;
using hpc::Allocator;
using hpc::Axis;

constexpr hpc::Broadcast kOneMatrix{{1, {1}}, {0}, {0}};

// An array that starts `offset` elements past an aligned address, with `guard` marked bytes on each side.
// With no guard it ends where its allocation does, so compute-sanitizer sees a read past it.
template <class T>
class DeviceArray {
 public:
  DeviceArray(size_t count, size_t offset = 0, size_t guard = 0)
      : before_(guard + offset * sizeof(T)), size_(count * sizeof(T)), total_(before_ + size_ + guard) {
    uint8_t* memory = nullptr;
    CUDA_CHECK(cudaMalloc(&memory, total_));
    memory_.reset(memory);
    CUDA_CHECK(cudaMemset(memory, kMark, total_));
  }
  DeviceArray(const std::vector<T>& values, size_t offset = 0) : DeviceArray(values.size(), offset) {
    CUDA_CHECK(cudaMemcpy(data(), values.data(), size_, cudaMemcpyHostToDevice));
  }

  T* data() const { return reinterpret_cast<T*>(memory_.get() + before_); }

  T at(size_t index) const {
    T value;
    CUDA_CHECK(cudaMemcpy(&value, data() + index, sizeof(T), cudaMemcpyDeviceToHost));
    return value;
  }

  // It also checks the guards.
  Bytes bytes() const {
    Bytes all(total_);
    CUDA_CHECK(cudaMemcpy(all.data(), memory_.get(), total_, cudaMemcpyDeviceToHost));
    const auto first = all.begin() + before_, last = first + size_;
    EXPECT_EQ(std::count(all.begin(), first, kMark) + std::count(last, all.end(), kMark), total_ - size_);
    return {first, last};
  }

 private:
  static constexpr uint8_t kMark = 0xa5;
  size_t before_, size_, total_;
  std::unique_ptr<uint8_t, cudaError_t (*)(void*)> memory_{nullptr, cudaFree};
};

// Multiples of 1/64 for floats, whose matrix products are then exact in any order.
template <class T>
std::vector<T> sample(size_t count, uint64_t seed) {
  Random random(seed);
  std::vector<T> values(count);
  for (T& value : values) {
    if constexpr (hpc::Float<T>) {
      value = static_cast<float>(random() % 256) / 64 - 2;
    } else {
      value = static_cast<T>(random());
    }
  }
  return values;
}

template <class T>
struct Call {
  std::string name;
  int64_t a_count, b_count, out_count;
  std::function<void(const T* a, const T* b, T* out, cudaStream_t stream, const Allocator& allocator)> run;
  bool in_place = false;  // whether `out` may be `a`

  Bytes result(size_t a_offset = 0, size_t b_offset = 0, size_t out_offset = 0,
               const Allocator& allocator = {}) const {
    const DeviceArray<T> a(sample<T>(a_count, 1), a_offset), b(sample<T>(b_count, 2), b_offset);
    const DeviceArray<T> out(out_count, out_offset, 4096);
    run(a.data(), b.data(), out.data(), nullptr, allocator);
    return out.bytes();
  }
};

#define CALL(...) \
  [=](const T* a, const T* b, T* out, cudaStream_t stream, const Allocator& allocator) { __VA_ARGS__; }

// Every kernel, with partial tiles and with whole ones.
template <class T>
std::vector<Call<T>> calls() {
  using Word =
      std::conditional_t<sizeof(T) == 2, uint16_t, std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>>;
  std::vector<Call<T>> all;
  for (const Axis axis :
       {Axis{5, 3, 1}, {37, 64, 1}, {5, 781, 1}, {2, 4096, 1}, {2, 40001, 1}, {2, 5, 9}, {3, 131, 40}}) {
    const auto [outer, length, inner] = axis;
    const int64_t n = outer * length * inner;
    const std::string shape = " of " + testing::PrintToString(std::vector{outer, length, inner});
    const hpc::Shape dims{3, {outer, length, inner}};
    const hpc::Broadcast rows{{2, {outer, n / outer}}, {n / outer, 1}, {0, 1}};
    all.push_back({"fill" + shape, 1, 1, n, CALL(fill(Word{7}, reinterpret_cast<Word*>(out), n, stream))});
    all.push_back({"abs" + shape, n, 1, n, CALL(unary(Unary::Abs, a, out, n, stream)), true});
    all.push_back({"cast" + shape, n, 1, n, CALL(cast(reinterpret_cast<const __half*>(a), out, n, stream))});
    all.push_back({"mul" + shape, n, n / outer, n, CALL(binary(Binary::Mul, a, b, out, rows, stream)), true});
    all.push_back(
        {"transpose" + shape, n, 1, n,
         CALL(reverse_axes(reinterpret_cast<const Word*>(a), reinterpret_cast<Word*>(out), dims, stream))});
    for (const Reduction op : {Reduction::Sum, Reduction::Max}) {
      all.push_back(
          {"reduce" + shape, n, 1, outer * inner, CALL(reduce(op, a, out, axis, stream, allocator))});
    }
    if constexpr (hpc::Float<T>) {
      all.push_back({"softmax" + shape, n, 1, n, CALL(softmax(a, out, axis, stream, allocator)), true});
      all.push_back(
          {"log_softmax" + shape, n, 1, n, CALL(log_softmax(a, out, axis, stream, allocator)), true});
      all.push_back({"layer_norm" + shape, n, axis.length, n,
                     CALL(layer_norm(a, b, b, out, n / axis.length, axis.length, 1e-5F, stream, allocator)),
                     true});
      all.push_back({"rms_norm" + shape, n, axis.length, n,
                     CALL(rms_norm(a, b, out, n / axis.length, axis.length, 1e-5F, stream, allocator)),
                     true});
    }
  }
  for (const Product p : {Product{3, 5, 7}, {128, 64, 32}, {67, 9, 1300}}) {
    const hpc::Broadcast crossed{{2, {2, 3}}, {1, 0}, {0, 1}};
    all.push_back({"matmul with k = " + std::to_string(p.k), 2 * p.m * p.k, 3 * p.k * p.n, 6 * p.m * p.n,
                   CALL(matmul(a, b, out, p, crossed, stream, allocator))});
  }
  return all;
}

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
  for (const int64_t length : {256, 257, 1024, 1025, 32767, 32768, 32769}) {
    const std::vector<float> values = sample<float>(3 * length, 1);
    const DeviceArray<float> in(values), probabilities(values.size()), normal(values.size());
    softmax(in.data(), probabilities.data(), {3, length, 1});
    layer_norm<float>(in.data(), nullptr, nullptr, normal.data(), 3, length, 0);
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
