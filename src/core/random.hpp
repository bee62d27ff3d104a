#pragma once

#include <cstddef>

namespace lux::core {

// Fresh bytes from the operating system, so a forked child repeats nothing.
void fill_random(void* bytes, size_t size);

}  // namespace lux::core
