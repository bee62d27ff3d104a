#pragma once

#include "api/steps.hpp"
#include "backends/blob_layout.hpp"

namespace lux::eth {

// The NTT between coefficients and the values on a coset, which are in bit-reversed order.
class Transform {
 public:
  using Fr = blob::Field<uint64_t>;
  enum Direction : uint8_t { kToValues, kToCoefficients };

  Transform(const core::Steps& steps, Direction direction, uint32_t bits,
            const Fr& shift = Fr::constant<math::kOne>());

  // For as many polynomials as `input` holds. `output` may be larger.
  void run(const core::Steps& steps, const LuxBuffer& input, const LuxBuffer& output) const;

 private:
  LuxTransform transform_{};
  core::Temporary tables_;
};

}  // namespace lux::eth
