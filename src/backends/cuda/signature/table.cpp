#include "backends/cuda/signature/ecrecover.hpp"

namespace lux::cuda {

extern constinit const LuxSignatureOps signature_ops{
    .size = sizeof(LuxSignatureOps),
    .ecrecover = queue_entry<ecrecover>,
    .ecrecover_seconds = ecrecover_seconds,
};

}  // namespace lux::cuda
