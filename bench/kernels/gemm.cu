#include "gemm/gemm.cuh"

#include <algorithm>

#include "case.hpp"
#include "cuda13/fp8_gemm.cuh"
#include "kernels/gemm/best.cuh"
#include "kernels/gemm/steps.cuh"

namespace lux::bench {
namespace {

using namespace hpc::detail;
using hpc::gemm::GemmOpt;
using hpc::gemm::Product;

constexpr Product kHeadline{4096, 4096, 4096};

// Given a problem, it does what is not timed, and returns what is.
template <class T>
using Way = std::function<std::function<void(cudaStream_t)>(const Problem<T>&)>;

// Checks some results of the last row, against operands rounded to Format.
template <class Format, class T>
void check(const Buffer<T>& a, const Buffer<T>& b, const Buffer<T>& c, Product p, float alpha) {
  const auto rounded = [](double value) {
    return static_cast<float>(static_cast<std::conditional_t<Fp8<Format>, Format, T>>(value));
  };
  const std::vector<double> row = a.read((p.m - 1) * p.k, p.k);
  std::vector<T> column(p.k);
  for (const int64_t j : {int64_t{0}, p.n / 3, p.n - 1}) {
    CUDA_CHECK(cudaMemcpy2D(column.data(), sizeof(T), b.data() + j, p.n * sizeof(T), sizeof(T), p.k,
                            cudaMemcpyDeviceToHost));
    double sum = 0, magnitude = 0;
    for (int64_t d = 0; d < p.k; ++d) {
      const double product = double{alpha} * rounded(row[d]) * rounded(static_cast<float>(column[d]));
      sum += product;
      magnitude += std::abs(product);
    }
    const double rounding = sizeof(T) == 1 ? 0.5 : sizeof(T) == 2 ? std::abs(sum) * 0x1p-8 : 0;
    require_near(c.at((p.m - 1) * p.n + j), sizeof(T) == 1 ? std::clamp(sum, -128., 127.) : sum,
                 rounding + magnitude * (Fp8<Format> ? 1e-4 : 1e-6));
  }
}

template <class Format, class T = Source<Format>>
void add(std::vector<Case>& cases, Product p, const std::string& name, const Way<T>& way) {
  const std::string type = Fp8<Format> ? "e4m3" : kTypeName<T>;
  const std::string shape = std::to_string(p.m) + 'x' + std::to_string(p.n) + 'x' + std::to_string(p.k);
  const double bytes = (p.m * p.k + p.k * p.n + p.m * p.n) * sizeof(T);
  cases.push_back({"gemm/" + type + '/' + shape + '/' + name, bytes, 2.0 * p.m * p.n * p.k, [=] {
                     const float range = sizeof(T) == 1 ? 127 : 1,
                                 alpha = sizeof(T) == 1 ? 0.005F / std::sqrt(p.k) : 1;
                     const Buffer<T> a = uniform<T>(p.m * p.k, -range, range),
                                     b = uniform<T>(p.k * p.n, -range, range), c(p.m * p.n);
                     return Trial{way({a.data(), b.data(), {c.data(), p.m, p.n, alpha, 0}, p.k}),
                                  [=] { check<Format>(a, b, c, p, alpha); }};
                   }});
}

template <class T, GemmOpt Opt>
auto step(const Problem<T>& p) {
  return [=](cudaStream_t stream) {
    hpc::gemm::gemm<T, Opt>(p.a, p.b, p.c.data, p.c.m, p.c.n, p.k, p.c.alpha, 0, stream);
  };
}

template <class T>
auto cublas(const Problem<T>& p) {
  return [=](cudaStream_t stream) {
    cublas_matmul(kCublasType<T>, p.a, p.b, p.c.data, {p.c.m, p.c.n, p.k}, {1, 0, 0, 0}, 1, 0, stream, {});
  };
}

template <class T>
auto cutlass(const Problem<T>& p) {
  return [=](cudaStream_t stream) {
    hpc::gemm::gemm_cutlass(p.a, p.b, p.c.data, p.c.m, p.c.n, p.k, 1, 0, stream);
  };
}

auto fp8(const Problem<__half>& p) {
  return
      [=](cudaStream_t stream) { hpc::cuda13::fp8_gemm(p.a, p.b, p.c.data, p.c.m, p.c.n, p.k, {}, stream); };
}

// The wgmma kernel alone, on operands that are already converted.
template <class Format>
void add_kernel_only(std::vector<Case>& cases) {
  if constexpr (HPC_SM90A) {
    add<Format>(cases, kHeadline, "without_conversion",
                Way<Source<Format>>([](const Problem<Source<Format>>& p) {
                  if (!wgmma_takes(p)) throw std::runtime_error("it needs a Hopper GPU");
                  static const hpc::Allocator allocator;
                  const auto prepared =
                      std::make_shared<Prepared<Format>>(p, kWgmmaLayout<Format>, nullptr, allocator);
                  return [=](cudaStream_t stream) { wgmma_gemm<Format>(prepared->operands(), p.c, stream); };
                }));
  }
}

template <class T>
void add_type(std::vector<Case>& cases) {
  using enum GemmOpt;
  const std::pair<const char*, Way<T>> ladder[] = {{"Naive", step<T, Naive>},
                                                   {"SharedMemTiling", step<T, SharedMemTiling>},
                                                   {"DoubleBuffer", step<T, DoubleBuffer>},
                                                   {"RegisterTiling", step<T, RegisterTiling>},
                                                   {"TensorCoreWMMA", step<T, TensorCoreWMMA>},
                                                   {"TensorCoreMMA", step<T, TensorCoreMMA>},
                                                   {"SoftwarePipeline", step<T, SoftwarePipeline>}};
  for (const auto& [name, way] : ladder) add<T>(cases, kHeadline, name, way);
  if constexpr (hpc::Float<T>) add<T>(cases, kHeadline, "CUTLASS", Way<T>(cutlass<T>));
  for (const Product p : {kHeadline,
                          {4095, 4097, 4093},
                          {1024, 1024, 1024},
                          {256, 256, 256},
                          {16, 4096, 4096},
                          {4096, 4096, 128},
                          {64, 64, 65536},
                          {63, 65, 65537},
                          {512, 512, 32768}}) {
    add<T>(cases, p, "Best", Way<T>(step<T, Best>));
    if constexpr (hpc::Float<T>) add<T>(cases, p, "cuBLASLt", Way<T>(cublas<T>));
  }
}

const Registered<Case> registered{[](std::vector<Case>& cases) {
  add_type<float>(cases);
  add_kernel_only<Thirds>(cases);
  add_type<__half>(cases);
  add_type<__nv_bfloat16>(cases);
  add_type<int8_t>(cases);
  add_kernel_only<int8_t>(cases);
  add<__nv_fp8_e4m3>(cases, kHeadline, "fp8_gemm", Way<__half>(fp8));
  add_kernel_only<__nv_fp8_e4m3>(cases);
}};

}  // namespace
}  // namespace lux::bench
