#pragma once

#include "backends/cuda/runtime/queue.hpp"

namespace lux::cuda::msm {

void msm(LuxQueue& queue, LuxGroup group, LuxScalars scalars, LuxPoints points, size_t count,
         LuxBuffer result);
double msm_seconds(LuxQueue* queue, LuxGroup group, size_t count);
void plan_bases(LuxQueue& queue, LuxBaseTable* table, uint64_t budget);
void fill_bases(LuxQueue& queue, const LuxBaseTable* table, LuxPoints points);
void msm_bases(LuxQueue& queue, const LuxBaseTable* table, size_t first, size_t count, LuxScalars scalars,
               size_t batch, LuxBuffer results);

}  // namespace lux::cuda::msm
