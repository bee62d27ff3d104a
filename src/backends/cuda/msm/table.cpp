#include "backends/cuda/msm/msm.hpp"

namespace lux::cuda {

extern constinit const LuxMsmOps msm_ops{
    .size = sizeof(LuxMsmOps),
    .msm = queue_entry<msm::msm>,
    .msm_seconds = msm::msm_seconds,
    .plan_bases = queue_entry<msm::plan_bases>,
    .fill_bases = queue_entry<msm::fill_bases>,
    .msm_bases = queue_entry<msm::msm_bases>,
};

}  // namespace lux::cuda
