#pragma once

#include <lux/gpu/runtime.h>
#include <unistd.h>

#include <cstdlib>

namespace lux::test {

// fork(). qemu-user fails an assertion of its own when such a child starts a thread.
inline pid_t fork_child() {
  const pid_t child = fork();
  if (child == 0 && std::getenv("LUX_EMULATED") != nullptr) lux_cpu_set_max_threads(1);
  return child;
}

}  // namespace lux::test
