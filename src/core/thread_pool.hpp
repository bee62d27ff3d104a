#pragma once

#include <cstddef>

namespace lux::core {

// LuxHostServices::parallel_for. The caller works too and waits only for threads that have begun, so calls
// may nest, and a busy pool or one that cannot start delays nobody.
void run_tasks(size_t count, void (*task)(void* state, size_t index), void* state) noexcept;

}  // namespace lux::core
