// A list of calls that reaches every hpc:: kernel, for tests of what they all promise.
#pragma once

#include <functional>
#include <string>

#include "cuda/device_array.hpp"
#include "elementwise/binary.cuh"
#include "elementwise/cast.cuh"
#include "elementwise/fill.cuh"
#include "elementwise/transpose.cuh"
#include "elementwise/unary.cuh"
#include "gemm/matmul.cuh"
#include "reduction/layernorm.cuh"
#include "reduction/norm.cuh"
#include "reduction/reduce.cuh"
#include "reduction/rmsnorm.cuh"
#include "reduction/softmax.cuh"

namespace lux::test {

using namespace hpc::elementwise;
using namespace hpc::gemm;
using namespace hpc::reduction;
using hpc::Allocator;
using hpc::Axis;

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
  for (const Axis axis : {Axis{5, 3, 1},
                          {37, 64, 1},
                          {5, 781, 1},
                          {2, 4096, 1},
                          {2, 40001, 1},
                          {1, 262152, 1},
                          {2, 5, 9},
                          {3, 131, 40}}) {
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

#undef CALL

}  // namespace lux::test
