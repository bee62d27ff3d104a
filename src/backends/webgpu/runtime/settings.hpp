// The plugin's environment variables, as they were at its first use.
#pragma once

#include <cstdlib>
#include <initializer_list>
#include <string_view>

#include "common/error.hpp"

namespace lux::webgpu {

struct Settings {
  // LUX_GPU_WEBGPU_LIMITS=default: the limits that every adapter has, and no 64-bit integers.
  bool default_limits = choice("LUX_GPU_WEBGPU_LIMITS", "adapter", "default") == 2;
  // LUX_GPU_WEBGPU_TRACE=compile prints the time of each compilation; `run` also waits for each launch, and
  // times it.
  int trace = choice("LUX_GPU_WEBGPU_TRACE", "compile", "run");

 private:
  // 0 if the variable is unset or empty, or else 1 or 2.
  static int choice(const char* variable, std::string_view first, std::string_view second) {
    const char* value = std::getenv(variable);  // NOLINT(concurrency-mt-unsafe)
    if (value == nullptr || *value == '\0') return 0;
    require(value == first || value == second, variable, " is \"", value, "\", and must be ", first, " or ",
            second);
    return value == first ? 1 : 2;
  }
};

inline const Settings& settings() {
  static const Settings read;
  return read;
}

}  // namespace lux::webgpu
