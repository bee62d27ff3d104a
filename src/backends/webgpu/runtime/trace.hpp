#pragma once

#include <chrono>
#include <cstdio>

namespace lux::webgpu {

// Runs `work`, and prints its time for LUX_GPU_WEBGPU_TRACE.
template <class Work>
void traced(const char* verb, const char* kernel, const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;
  static_cast<void>(std::fprintf(stderr, "webgpu: %s %.3f ms %s\n", verb, taken.count(), kernel));
}

}  // namespace lux::webgpu
