#pragma once

#include <cstdint>

// From now on the Vulkan function `name` gives `result`. A result of 0 has vkGetSemaphoreCounterValue give
// the largest value instead.
[[gnu::visibility("default")]] void make_driver_fail(const char* name, int32_t result);
