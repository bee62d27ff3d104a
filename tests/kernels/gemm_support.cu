#include "kernels/gemm_support.hpp"

namespace lux::test {
namespace {

__global__ void exact_product_kernel(const double* a, const double* b, Sides s, double* sums,
                                     double* magnitudes) {
  const int64_t at = hpc::detail::thread_index(), row = at / s.n, column = at % s.n;
  if (row >= s.m) return;
  double sum = 0, magnitude = 0;
  for (int64_t d = 0; d < s.k; ++d) {
    const double product = a[row * s.k + d] * b[d * s.n + column];
    sum += product;
    magnitude += fabs(product);
  }
  sums[at] = sum;
  magnitudes[at] = magnitude;
}

}  // namespace

ExactProduct exact_product(const std::vector<double>& a, const std::vector<double>& b, Sides sides) {
  const int64_t count = int64_t{sides.m} * sides.n;
  const DeviceArray<double> left(a), right(b), sums(count), magnitudes(count);
  exact_product_kernel<<<hpc::detail::grid_for(count, 256), 256>>>(left.data(), right.data(), sides,
                                                                   sums.data(), magnitudes.data());
  CUDA_CHECK_LAST();
  return {sums.values(), magnitudes.values()};
}

}  // namespace lux::test
