// The entries of the polynomial family's table.
#pragma once

#include "backends/cuda/runtime/pipeline.hpp"

namespace lux::cuda {

void plan_ntt(LuxQueue& queue, LuxTransform* transform);
void fill_ntt(LuxQueue& queue, const LuxTransform* transform);
void ntt(LuxQueue& queue, const LuxTransform* transform, LuxBuffer input, LuxBuffer output);
void map_field(LuxQueue& queue, LuxField field, LuxFieldOp op, LuxScalarForm form, LuxBuffer a, LuxBuffer b,
               LuxBuffer output);
void divide_polynomial(LuxQueue& queue, LuxField field, LuxBuffer coefficients, LuxScalars point,
                       LuxBuffer quotient, LuxBuffer remainder);

}  // namespace lux::cuda
