// One line of `luxgpu selftest`. Each family offers its checks as Registered<Check>, in the file of its name.
#pragma once

#include <functional>
#include <string>

#include "handles.hpp"
#include "registry.hpp"

namespace lux::cli {

struct Check {
  std::string name;
  // Whether the context gives the known answers. A failed call throws.
  std::function<bool(LuxGPU*)> passes;
};

}  // namespace lux::cli
