// The backends that a command runs on.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "commands.hpp"

namespace lux::cli {

inline constexpr LuxBackend kBackends[] = {LUX_BACKEND_CPU, LUX_BACKEND_CUDA, LUX_BACKEND_METAL,
                                           LUX_BACKEND_DAWN};

using Context = std::shared_ptr<LuxGPU>;

// Throws if the backend is absent.
Context create_context(LuxBackend backend);

// The backend that was named, or else every available one; but WebGPU only where AUTO picks it. Its shaders
// take minutes to compile, and its adapter may be software.
std::vector<LuxBackend> chosen_backends(BackendOption backend);

// The backend's name; for the CPU "cpu/<level in use>".
std::string label(LuxBackend backend);

// Why the last call with no context failed, without the name of that call.
std::string contextless_error();

}  // namespace lux::cli
