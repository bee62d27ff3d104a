#include <numeric>

#include "reduction/layernorm.cuh"
#include "reduction/rmsnorm.cuh"
#include "reduction/softmax.cuh"
#include "shapes.hpp"

namespace lux::bench {
namespace {

using namespace hpc::reduction;

template <class T>
std::vector<double> last_row(const Buffer<T>& buffer, Matrix shape) {
  return buffer.read(shape.count() - shape.cols, shape.cols);
}

template <class T, SoftmaxOpt Opt>
Case softmax_case(const char* level, Matrix shape) {
  return case_for<T>("softmax", level, shape, 2, [=]() -> Trial {
    const Buffer<T> input = uniform<T>(shape.count(), -4, 4), output(shape.count());
    return {[=](cudaStream_t stream) {
              softmax<T, Opt>(input.data(), output.data(), shape.rows, shape.cols, stream);
            },
            [=] {
              const auto x = last_row(input, shape), actual = last_row(output, shape);
              double sum = 0;
              for (const double each : x) sum += std::exp(each);
              for (int i = 0; i < shape.cols; ++i) {
                const double expected = std::exp(x[i]) / sum;
                require_rounded<T>(actual[i], expected, expected);
              }
            }};
  });
}

enum class Kind { Layer, Rms, AddRms };

template <class T>
Trial norm_trial(Kind kind, Matrix shape) {
  const size_t added = kind == Kind::AddRms ? shape.count() : 1;
  const Buffer<T> input = uniform<T>(shape.count()), residual = uniform<T>(added), sum(added),
                  output(shape.count());
  const Buffer<T> gamma = uniform<T>(shape.cols), beta = uniform<T>(shape.cols);
  const auto queue = [=](cudaStream_t stream) {
    const auto [rows, cols] = shape;
    if (kind == Kind::Layer)
      return layer_norm(input.data(), gamma.data(), beta.data(), output.data(), rows, cols, 0, stream);
    if (kind == Kind::Rms) return rms_norm(input.data(), gamma.data(), output.data(), rows, cols, 0, stream);
    add_rms_norm(input.data(), residual.data(), gamma.data(), sum.data(), output.data(), rows, cols, 0,
                 stream);
  };
  const auto check = [=] {
    const auto x = last_row(kind == Kind::AddRms ? sum : input, shape), actual = last_row(output, shape);
    const auto scales = gamma.read(0, shape.cols), shifts = beta.read(0, shape.cols);
    if (kind == Kind::AddRms) require_rounded<T>(x.back(), input.at(added - 1) + residual.at(added - 1));
    const double mean = kind == Kind::Layer ? std::accumulate(x.begin(), x.end(), 0.0) / shape.cols : 0;
    const double spread =
        std::sqrt(std::inner_product(x.begin(), x.end(), x.begin(), 0.0) / shape.cols - mean * mean);
    for (int i = 0; i < shape.cols; ++i) {
      require_rounded<T>(actual[i],
                         (x[i] - mean) / spread * scales[i] + (kind == Kind::Layer ? shifts[i] : 0));
    }
  };
  return {queue, check};
}

template <class T>
void add_cases(std::vector<Case>& cases) {
  cases.push_back(softmax_case<T, SoftmaxOpt::Naive>("Naive", kUsual));
  cases.push_back(softmax_case<T, SoftmaxOpt::WarpShuffle>("WarpShuffle", kUsual));
  cases.push_back(softmax_case<T, SoftmaxOpt::OnlineSoftmax>("OnlineSoftmax", kUsual));
  cases.push_back(softmax_case<T, SoftmaxOpt::Fused>("Fused", kUsual));
  for (const Matrix shape : kMatrices) {
    cases.push_back(softmax_case<T, SoftmaxOpt::Best>("Best", shape));
    cases.push_back(
        case_for<T>("layer_norm", "Best", shape, 2, [=] { return norm_trial<T>(Kind::Layer, shape); }));
    cases.push_back(
        case_for<T>("rms_norm", "Best", shape, 2, [=] { return norm_trial<T>(Kind::Rms, shape); }));
    cases.push_back(
        case_for<T>("add_rms_norm", "Best", shape, 4, [=] { return norm_trial<T>(Kind::AddRms, shape); }));
  }
}

const Registered<Case> singles{add_cases<float>}, bfloats{add_cases<__nv_bfloat16>};

}  // namespace
}  // namespace lux::bench
