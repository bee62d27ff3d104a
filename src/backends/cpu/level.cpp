// One CPU level's table. This file and the families' directories are compiled once for each level, with
// LUX_LEVEL as its name. They may have no dynamic initialiser, which would run on processors without the
// level.
#include "backends/cpu/backend.hpp"
#include "backends/entry.hpp"

namespace lux::cpu::LUX_LEVEL {

LUX_DECLARE_FAMILY_TABLES;

extern constinit const LuxBackendPlugin table{
    sizeof(LuxBackendPlugin),
    LUX_BACKEND_ABI,
    LUX_BACKEND_CPU,
    [](LuxOperation operation) { return has_family(table, operation); },
    &runtime_ops,
    LUX_FAMILY_TABLES};

}  // namespace lux::cpu::LUX_LEVEL
