// Launches a step of fhe_steps.hpp, and cuts its operands to fit bindings.
#pragma once

#include "backends/fhe_steps.hpp"
#include "backends/webgpu/runtime/kernel.hpp"
#include "backends/webgpu/runtime/memory.hpp"

namespace lux::webgpu::fhe {

using namespace lux::fhe;

inline constexpr size_t kWord = sizeof(uint64_t);

extern const LuxRotationOps rotation_ops;
extern const LuxSwitchOps switch_ops;

// Some neighbouring rows of a batch.
struct Rows {
  Device& device;
  size_t first, count;

  // A window on them, in an array that is empty or has `bytes` for each.
  LuxBuffer of(const LuxBuffer& array, size_t bytes) const {
    if (array.size == 0) return {};
    return describe(window(device, bytes_of(array) + first * bytes, count * bytes), count * bytes,
                    LUX_MEMORY_DEVICE);
  }
};

// Calls body(rows) for the rows below `count`, of which none has more than `bytes` in any operand.
template <class Body>
void for_rows(Device& device, size_t count, size_t bytes, const Body& body, size_t most = SIZE_MAX) {
  most = std::clamp<size_t>(device.most_items(bytes), 1, most);
  for (size_t first = 0; first < count; first += most)
    body(Rows{device, first, std::min(most, count - first)});
}

template <class Step>
struct RunStep {
  static constexpr uint32_t kThreads = 256;

  Step step;

  void operator()(uint32_t item) const {
    const auto columns = static_cast<uint32_t>(step.grid.columns);
    step(item / columns, item % columns);
  }
};

template <class Step>
void run(Device& device, const Step& step, double cost = 100) {
  for_each(device, step.grid.rows * step.grid.columns, RunStep<Step>{step}, cost);
}

// Runs the step, whose kernel both forms of the key switch share.
void finish_switch(Device& device, const FinishSwitch& job);

// The instructions of a resident rotation for each word of its key.
inline constexpr double kRotationWordCost = 250;

}  // namespace lux::webgpu::fhe
