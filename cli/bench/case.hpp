// One row of `luxgpu bench`. Each family offers its rows as Registered<Case>, in the file of its name.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "handles.hpp"
#include "registry.hpp"

namespace lux::cli {

struct Workload {
  // One call, with everything that its caller waits for.
  std::function<void()> run;
  // Not timed, and called after every timed sample. Throws unless the last run's outputs are right, and then
  // spoils them, so that the next run has to write them again.
  std::function<void()> check;
};

// Rows that would take too long on one kind of backend, or say nothing there, are left out.
enum class Where : uint8_t { kAnywhere, kCpu, kGpu };

struct Case {
  std::string op;  // such as "ecrecover", "keccak256/64B" or "softmax/f32/1024x4096"
  uint64_t size;   // the items of a batch, or the elements of a tensor
  std::string
      interface;     // "c" for lux/gpu.h on pageable memory; "general" for a general call on device memory
  double work;       // what one run does, in `unit`
  std::string unit;  // "items", "B" or "FLOP"
  Where where;
  std::function<Workload(LuxGPU*)> prepare;
};

}  // namespace lux::cli
