// A row's name is operation/type/shape, and perhaps /option: the second operand's shape, "axisN", or the type
// to cast to. A matmul's shape is [batch x] M x K x N. bench/tensor_peers.py reads the same names.
#include <lux/gpu/nn.h>

#include <cmath>
#include <numeric>
#include <optional>
#include <random>
#include <vector>

#include "bench/case.hpp"

namespace lux::cli {
namespace {

using Shape = std::vector<int64_t>;

struct Type {
  const char* name;
  LuxDtype dtype;
  int bytes;
  int digits;  // of the significand
};
constexpr Type kF32{"f32", LUX_FLOAT32, 4, 24}, kF16{"f16", LUX_FLOAT16, 2, 11},
    kBf16{"bf16", LUX_BFLOAT16, 2, 8};

int64_t count_of(const Shape& shape) {
  return std::reduce(shape.begin(), shape.end(), int64_t{1}, std::multiplies{});
}

std::string text_of(const Shape& shape) {
  std::string text;
  for (const int64_t dim : shape) text += (text.empty() ? "" : "x") + std::to_string(dim);
  return text;
}

// Values in [-2, 2) that the type holds exactly.
struct Operand {
  Operand(LuxGPU* gpu, const Type& type, const Shape& shape, std::mt19937& random) : values(count_of(shape)) {
    const float unit = std::ldexp(4.0F, -type.digits);
    for (float& value : values) value = static_cast<float>(random() >> (32 - type.digits)) * unit - 2;
    const int ndim = static_cast<int>(shape.size());
    const Tensor floats = own(gpu, lux_tensor_from_data(gpu, values.data(), shape.data(), ndim, LUX_FLOAT32));
    tensor = own(gpu, lux_tensor_cast(gpu, floats.get(), type.dtype));
  }

  double operator[](int64_t index) const { return values[index]; }
  operator LuxTensor*() const { return tensor.get(); }  // NOLINT(google-explicit-constructor)

  std::vector<float> values;
  Tensor tensor;
};
using Operands = std::vector<Operand>;

struct Job {
  std::vector<Shape> operands;
  std::function<LuxTensor*(LuxGPU*, const Operands&)> call;
  std::function<double(const Operands&, int64_t)> element;  // of the result, computed plainly
  double error_floor;                                       // what a result near zero may be off by
};

class Trial {
 public:
  Trial(LuxGPU* gpu, const Type& type, Job job) : gpu_(gpu), job_(std::move(job)) {
    std::mt19937 random(1);
    for (const Shape& shape : job_.operands) operands_.emplace_back(gpu, type, shape, random);
  }

  void run() {
    result_.reset();
    result_ = own(gpu_, job_.call(gpu_, operands_));
    check(gpu_, lux_gpu_sync(gpu_));
  }

  void check_and_spoil() {
    constexpr int64_t kSamples = 11;
    const int64_t size = lux_tensor_size(result_.get());
    const LuxDtype dtype = lux_tensor_dtype(result_.get());
    const double relative = dtype == LUX_FLOAT32 ? 1e-5 : dtype == LUX_FLOAT16 ? 0x1p-10 : 0x1p-7;
    const Tensor floats =
        dtype == LUX_FLOAT32 ? result_ : own(gpu_, lux_tensor_cast(gpu_, result_.get(), LUX_FLOAT32));
    got_.resize(size);
    check(gpu_, lux_tensor_to_host(floats.get(), got_.data(), size * sizeof(float)));
    for (int64_t i = 0; i <= kSamples; ++i) {
      const int64_t index = (size - 1) * i / kSamples;
      if (i == std::ssize(wanted_)) wanted_.push_back(job_.element(operands_, index));
      if (!(std::abs(got_[index] - wanted_[i]) <= relative * std::abs(wanted_[i]) + job_.error_floor)) {
        throw std::runtime_error("element " + std::to_string(index) + " of the result is wrong");
      }
    }
    // The peers' runs follow each other with no check between, so the operands go back into the caches.
    for (const Operand& operand : operands_) lux_tensor_reduce_max(gpu_, operand);
    // The next result gets this memory.
    result_.reset();
    result_ = own(gpu_, lux_tensor_full(gpu_, &size, 1, dtype, NAN));
    check(gpu_, lux_gpu_sync(gpu_));
  }

 private:
  LuxGPU* gpu_;
  Job job_;
  Operands operands_;
  Tensor result_;
  std::vector<float> got_;
  std::vector<double> wanted_;
};

double sum_of(int64_t count, const auto& term) {
  double sum = 0;
  for (int64_t i = 0; i < count; ++i) sum += term(i);
  return sum;
}

// The rows of one type and shape. All but matmul take a matrix.
class Rows {
 public:
  Rows(std::vector<Case>& cases, Type type, Shape shape, Where where = Where::kAnywhere)
      : cases_(cases),
        type_(type),
        shape_(std::move(shape)),
        where_(where),
        rows_(shape_[0]),
        columns_(shape_.back()) {}

  Rows& unary(const char* name, LuxTensor* (*call)(LuxGPU*, LuxTensor*), double (*function)(double)) {
    return add(name, "", 2,
               {{shape_},
                [=](LuxGPU* gpu, const Operands& x) { return call(gpu, x[0]); },
                [=](const Operands& x, int64_t i) { return function(x[0][i]); },
                1e-6});
  }

  Rows& exp() {
    return unary("exp", lux_tensor_exp, [](double x) { return std::exp(x); });
  }

  Rows& gelu() {
    return unary("gelu", lux_tensor_gelu,
                 [](double x) { return x / 2 * (1 + std::tanh(0.7978845608 * (x + 0.044715 * x * x * x))); });
  }

  Rows& cast_to_bfloat16() {
    return add("cast", "/bf16", 1.5,
               {{shape_},
                [](LuxGPU* gpu, const Operands& x) { return lux_tensor_cast(gpu, x[0], LUX_BFLOAT16); },
                [](const Operands& x, int64_t i) { return x[0][i]; },
                0});
  }

  // With a second operand of the same shape, or one row.
  Rows& add(bool row = false) {
    const Shape second = row ? Shape{columns_} : shape_;
    return add("add", row ? "/" + text_of(second) : "", row ? 2 : 3,
               {{shape_, second},
                [](LuxGPU* gpu, const Operands& x) { return lux_tensor_add(gpu, x[0], x[1]); },
                [size = count_of(second)](const Operands& x, int64_t i) { return x[0][i] + x[1][i % size]; },
                0});
  }

  Rows& sum(std::optional<int> axis = {}) {
    const int64_t length = axis ? shape_[*axis] : count_of(shape_), step = axis == 0 ? columns_ : 1;
    const auto call = [=](LuxGPU* gpu, const Operands& x) {
      return lux_tensor_sum(gpu, x[0], axis ? &*axis : nullptr, axis ? 1 : 0);
    };
    const auto element = [=](const Operands& x, int64_t i) {
      return sum_of(length, [&](int64_t j) { return x[0][(step == 1 ? i * length : i) + j * step]; });
    };
    return add("sum", axis ? "/axis" + std::to_string(*axis) : "", 1,
               {{shape_}, call, element, 1e-5 * std::sqrt(length)});
  }

  Rows& softmax() {
    const auto element = [n = columns_](const Operands& x, int64_t i) {
      return std::exp(x[0][i]) / sum_of(n, [&](int64_t j) { return std::exp(x[0][i - i % n + j]); });
    };
    return add("softmax", "", 2,
               {{shape_},
                [](LuxGPU* gpu, const Operands& x) { return lux_tensor_softmax(gpu, x[0], -1); },
                element,
                0});
  }

  Rows& norm(bool layer) {
    constexpr float kEps = 1e-5F;
    const auto call = [=](LuxGPU* gpu, const Operands& x) {
      return layer ? lux_tensor_layer_norm(gpu, x[0], x[1], x[2], kEps)
                   : lux_tensor_rms_norm(gpu, x[0], x[1], kEps);
    };
    const auto element = [=, n = columns_](const Operands& x, int64_t i) {
      const auto average = [&](const auto& f) {
        return sum_of(n, [&](int64_t j) { return f(x[0][i - i % n + j]); }) / static_cast<double>(n);
      };
      const double mean = layer ? average([](double v) { return v; }) : 0;
      const double variance = average([&](double v) { return (v - mean) * (v - mean); });
      return (x[0][i] - mean) / std::sqrt(variance + kEps) * x[1][i % n] + (layer ? x[2][i % n] : 0);
    };
    return add(layer ? "layer_norm" : "rms_norm", "", 2,
               {{shape_, {columns_}, {columns_}}, call, element, 1e-5});
  }

  Rows& transpose() {
    return add("transpose", "", 2,
               {{shape_},
                [](LuxGPU* gpu, const Operands& x) { return lux_tensor_transpose(gpu, x[0]); },
                [m = rows_, n = columns_](const Operands& x, int64_t i) { return x[0][i % m * n + i / m]; },
                0});
  }

  void matmul() {
    const int64_t m = shape_.rbegin()[2], k = shape_.rbegin()[1], n = columns_;
    Shape a(shape_.begin(), shape_.end() - 1), b = shape_;
    b.erase(b.end() - 3);
    const auto element = [=](const Operands& x, int64_t i) {
      return sum_of(k,
                    [&](int64_t p) { return x[0][i / n * k + p] * x[1][(i / n / m * k + p) * n + i % n]; });
    };
    add("matmul", "", 0,
        {{a, b},
         [](LuxGPU* gpu, const Operands& x) { return lux_tensor_matmul(gpu, x[0], x[1]); },
         element,
         1e-6 * static_cast<double>(k)});
    Case& row = cases_.back();
    row.size /= k;
    row.work = 2 * static_cast<double>(count_of(shape_));
    row.unit = "FLOP";
  }

 private:
  // `passes` counts the tensors of this shape and type that are read or written.
  Rows& add(const std::string& name, const std::string& option, double passes, const Job& job) {
    const auto prepare = [job, type = type_](LuxGPU* gpu) {
      const auto trial = std::make_shared<Trial>(gpu, type, job);
      return Workload{[trial] { trial->run(); }, [trial] { trial->check_and_spoil(); }};
    };
    const auto size = static_cast<uint64_t>(count_of(shape_));
    cases_.push_back({name + '/' + type_.name + '/' + text_of(shape_) + option, size, "c",
                      passes * static_cast<double>(size * type_.bytes), "B", where_, prepare});
    return *this;
  }

  std::vector<Case>& cases_;
  Type type_;
  Shape shape_;
  Where where_;
  int64_t rows_, columns_;
};

const Registered<Case> registered{[](std::vector<Case>& cases) {
  constexpr bool kLayer = true, kRms = false, kRow = true;
  Rows(cases, kF32, {8, 8}).add();
  Rows(cases, kF32, {128, 512}, Where::kCpu).add(kRow).exp().softmax().norm(kLayer).transpose();
  Rows(cases, kF32, {1024, 4096}).add().gelu().sum().sum(0).softmax().norm(kLayer).norm(kRms).transpose();
  Rows(cases, kBf16, {1024, 4096}, Where::kCpu).add().gelu().softmax().norm(kLayer);
  Rows(cases, kF32, {16384, 4096}, Where::kGpu)
      .add()
      .cast_to_bfloat16()
      .sum(1)
      .softmax()
      .norm(kLayer)
      .transpose();
  Rows(cases, kBf16, {16384, 4096}, Where::kGpu).gelu().softmax().norm(kRms);
  for (const Shape& shape :
       {Shape{256, 256, 256}, {1024, 1024, 1024}, {1, 4096, 4096}, {16, 4096, 4096}, {96, 128, 64, 128}}) {
    Rows(cases, kF32, shape).matmul();
  }
  Rows(cases, kBf16, {1024, 1024, 1024}, Where::kCpu).matmul();
  for (const Type& type : {kF32, kF16}) Rows(cases, type, {4096, 4096, 4096}, Where::kGpu).matmul();
}};

}  // namespace
}  // namespace lux::cli
