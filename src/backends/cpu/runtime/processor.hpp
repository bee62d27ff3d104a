#pragma once

#include <lux/gpu.h>

namespace lux::cpu {

LuxDeviceInfo describe_processor();

}  // namespace lux::cpu
