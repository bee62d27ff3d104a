#pragma once

#include <lux/gpu/plugin/hash_to_curve.h>

namespace lux::cpu::LUX_LEVEL {

void expand_messages(LuxQueue* queue, const LuxExpandTask* task);
void map_to_points(LuxQueue* queue, const LuxMapTask* task);

}  // namespace lux::cpu::LUX_LEVEL
