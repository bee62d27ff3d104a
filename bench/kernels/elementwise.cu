#include "elementwise/fused.cuh"
#include "elementwise/relu.cuh"
#include "elementwise/sigmoid.cuh"
#include "elementwise/transpose.cuh"
#include "elementwise/vector_add.cuh"
#include "shapes.hpp"

namespace lux::bench {
namespace {

using namespace hpc::elementwise;

double logistic(double x) { return 1 / (1 + std::exp(-x)); }

// `b` has `b_count` elements, and repeats. The last row is checked.
template <class T>
Trial trial(Matrix shape, size_t b_count,
            std::function<void(const T*, const T*, T*, size_t, cudaStream_t)> call,
            double (*exact)(double, double)) {
  const size_t n = shape.count(), length = shape.cols;
  const Buffer<T> a = uniform<T>(n, -4, 4), b = uniform<T>(b_count), output(n);
  return {[=](cudaStream_t stream) { call(a.data(), b.data(), output.data(), n, stream); },
          [=] {
            const auto x = a.read(n - length, length), y = b.read(b_count - length, length);
            const auto actual = output.read(n - length, length);
            for (size_t i = 0; i < length; ++i) require_rounded<T>(actual[i], exact(x[i], y[i]));
          }};
}

template <class T, OptLevel Level>
void add_level(std::vector<Case>& cases, const char* level, Matrix shape) {
  const auto add_unary = [&](const char* op, decltype(&relu<T>) function, double (*exact)(double, double)) {
    const auto call = [=](const T* a, const T*, T* out, size_t n, cudaStream_t stream) {
      function(a, out, n, stream);
    };
    cases.push_back(
        case_for<T>(op, level, shape, 2, [=] { return trial<T>(shape, shape.cols, call, exact); }));
  };
  add_unary("relu", relu<T, Level>, [](double x, double) { return std::max(x, 0.0); });
  add_unary("sigmoid", sigmoid<T, Level>, [](double x, double) { return logistic(x); });
  cases.push_back(case_for<T>("vector_add", level, shape, 3, [=] {
    return trial<T>(shape, shape.count(), &vector_add<T, Level>, [](double a, double b) { return a + b; });
  }));
}

template <class T, TransposeOpt Opt>
Case transposition(const char* level, Matrix shape) {
  return case_for<T>("transpose", level, shape, 2, [=]() -> Trial {
    const Buffer<T> input = uniform<T>(shape.count()), output(shape.count());
    return {[=](cudaStream_t stream) {
              transpose<T, Opt>(input.data(), output.data(), shape.rows, shape.cols, stream);
            },
            [=] {
              for (size_t i = 1; i < shape.count(); i += shape.count() / 61 + 1) {
                require_near(output.at(i % shape.cols * shape.rows + i / shape.cols), input.at(i), 0);
              }
            }};
  });
}

template <class T>
void add_fusions(std::vector<Case>& cases, Matrix shape) {
  cases.push_back(case_for<T>("swiglu", "Best", shape, 3, [=] {
    return trial<T>(shape, shape.count(), &swiglu<T>,
                    [](double gate, double up) { return gate * logistic(gate) * up; });
  }));
  cases.push_back(case_for<T>("bias_gelu", "Best", shape, 2, [=] {
    const auto call = [=](const T* a, const T* bias, T* out, size_t, cudaStream_t stream) {
      bias_gelu(a, bias, out, shape.rows, shape.cols, stream);
    };
    return trial<T>(shape, shape.cols, call, [](double a, double bias) {
      const double x = a + bias;
      return x * logistic(std::sqrt(8 / M_PI) * (x + 0.044715 * x * x * x));
    });
  }));
}

template <class T>
void add_cases(std::vector<Case>& cases) {
  add_level<T, OptLevel::Naive>(cases, "Naive", kUsual);
  add_level<T, OptLevel::Vectorized>(cases, "Vectorized", kUsual);
  add_level<T, OptLevel::GridStride>(cases, "GridStride", kUsual);
  cases.push_back(transposition<T, TransposeOpt::Naive>("Naive", kUsual));
  cases.push_back(transposition<T, TransposeOpt::SharedMemory>("SharedMemory", kUsual));
  cases.push_back(transposition<T, TransposeOpt::SharedMemPadded>("SharedMemPadded", kUsual));
  for (const Matrix shape : kMatrices) {
    add_level<T, OptLevel::Best>(cases, "Best", shape);
    cases.push_back(transposition<T, TransposeOpt::Best>("Best", shape));
    add_fusions<T>(cases, shape);
  }
}

const Registered<Case> singles{add_cases<float>}, bfloats{add_cases<__nv_bfloat16>};

}  // namespace
}  // namespace lux::bench
