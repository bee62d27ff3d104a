// The entries of the polynomial family's table.
#pragma once

#include <lux/gpu/plugin/polynomial.h>

#include "backends/webgpu/runtime/device.hpp"
#include "common/buffer.hpp"

namespace lux::webgpu::polynomial {

// The alignment at which kernels use an array where it lies, and the instructions of a field product.
inline constexpr size_t kAlignment = 16, kBytes = LUX_SCALAR_BYTES;
inline constexpr double kProductCost = 450;

inline bool is_usable(const LuxBuffer& buffer) {
  return on_device(buffer) && reinterpret_cast<uintptr_t>(buffer.data) % kAlignment == 0;
}

void plan_ntt(Device& device, LuxTransform* transform);
void fill_ntt(Device& device, const LuxTransform* transform);
void ntt(Device& device, const LuxTransform* transform, LuxBuffer input, LuxBuffer output);
void map_field(Device& device, LuxField field, LuxFieldOp op, LuxScalarForm form, LuxBuffer a, LuxBuffer b,
               LuxBuffer output);
void divide_polynomial(Device& device, LuxField field, LuxBuffer coefficients, LuxScalars point,
                       LuxBuffer quotient, LuxBuffer remainder);

}  // namespace lux::webgpu::polynomial
