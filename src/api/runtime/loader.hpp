#pragma once

#include <lux/gpu/plugin/loader.h>

#include "core/backend.hpp"

namespace lux::core {

// NULL if the backend runs no kernels of the caller's. Throws if it is not available.
inline const LuxLoaderOps* find_loader(const Backend& backend) {
  const LuxRuntimeOps& runtime = backend.runtime();
  return later_entry(runtime, &LuxRuntimeOps::loader);
}

}  // namespace lux::core
