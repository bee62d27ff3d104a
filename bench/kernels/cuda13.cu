// The tensor memory accelerator and clusters.
#include <numeric>

#include "case.hpp"
#include "cuda13/cluster.cuh"
#include "cuda13/tma.cuh"

namespace lux::bench {
namespace {

using namespace hpc::cuda13;

constexpr size_t kRows = 16384, kCols = 4096, kCount = kRows * kCols;

Case copy_case(const std::string& name, const TMAConfig& config) {
  const auto prepare = [=] {
    const Buffer<float> source = uniform<float>(kCount), destination(kCount);
    const auto check = [=] {
      for (size_t i = 0; i <= 64; ++i)
        require_near(destination.at((kCount - 1) * i / 64), source.at((kCount - 1) * i / 64), 0);
    };
    return Trial{[=](cudaStream_t stream) {
                   tma_copy_2d(source.data(), destination.data(), kRows, kCols, config, stream);
                 },
                 check};
  };
  return {"tma_copy_2d/f32/16384x4096/" + name, 2.0 * kCount * sizeof(float), 0, prepare};
}

Case sum_case(const std::string& name, const ClusterConfig& config) {
  const auto prepare = [=] {
    const Buffer<float> input = uniform<float>(kCount, 0, 1), output(1);
    const auto check = [=] {
      double sum = 0;
      for (size_t first = 0; first < kCount; first += kCount / 256) {
        const std::vector<double> terms = input.read(first, kCount / 256);
        sum += std::reduce(terms.begin(), terms.end());
      }
      require_near(output.at(0), sum, 2e-7 * sum);
    };
    return Trial{
        [=](cudaStream_t stream) { cluster_reduce(input.data(), output.data(), kCount, config, stream); },
        check};
  };
  return {"cluster_reduce/f32/16384x4096/" + name, 1.0 * kCount * sizeof(float), 0, prepare};
}

const Registered<Case> registered{[](std::vector<Case>& cases) {
  cases.insert(cases.end(),
               {copy_case("default", {}), copy_case("depth1", {1, 1, 1}), copy_case("depth4", {1, 1, 4}),
                copy_case("cluster2x2", {2, 2}), copy_case("runtime", {.use_tma = false}),
                sum_case("default", {}), sum_case("cluster8", {8})});
}};

}  // namespace
}  // namespace lux::bench
