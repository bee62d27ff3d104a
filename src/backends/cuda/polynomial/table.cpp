#include "backends/cuda/polynomial/polynomial.hpp"

namespace lux::cuda {
namespace {

// The copies take all the time, as measured on an H100.
double vector_seconds(LuxQueue*, size_t count, uint32_t) {
  constexpr double kLatency = 250e-6, kElement = 1.8e-9;
  return kLatency + kElement * static_cast<double>(count);
}

}  // namespace

extern constinit const LuxPolynomialOps polynomial_ops{
    .size = sizeof(LuxPolynomialOps),
    .plan_ntt = queue_entry<plan_ntt>,
    .fill_ntt = queue_entry<fill_ntt>,
    .ntt = queue_entry<ntt>,
    .map = queue_entry<map_field>,
    .divide = queue_entry<divide_polynomial>,
    .vector_seconds = vector_seconds,
};

}  // namespace lux::cuda
