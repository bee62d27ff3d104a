#include "backends/cpu/signature/ecrecover.hpp"
#include "backends/entry.hpp"

namespace lux::cpu::LUX_LEVEL {

extern constinit const LuxSignatureOps signature_ops{
    .size = sizeof(LuxSignatureOps),
    .ecrecover = entry<ecrecover>,
    .ecrecover_seconds = ecrecover_seconds,
};

}  // namespace lux::cpu::LUX_LEVEL
