#pragma once

#include <lux/gpu/backend_plugin.h>

namespace lux::core {

// Loads the first plugin file of that name on the search path, for good. The result has our ABI's size, with
// NULL for the families that an older plugin does not know. Throws with the reason.
LuxBackendPlugin load_plugin(LuxBackend backend, const char* name);

}  // namespace lux::core
