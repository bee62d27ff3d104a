// Launches a Step of secp256k1_layout.hpp.
#pragma once

#include "backends/secp256k1_thread.hpp"
#include "backends/webgpu/runtime/items.hpp"
#include "backends/webgpu/runtime/kernel.hpp"

namespace lux::webgpu::secp256k1 {

using namespace math::secp256k1;

// The instructions of one ecrecover.
inline constexpr double kStepCost = 600e3;
inline constexpr ItemPlan kPlan{size_t{1} << 20};

// The generator's table.
ThreadPoints points_on(Device& device);

void ecrecover(Device& device, LuxBuffer signatures, size_t count, uint32_t flags, LuxBuffer addresses,
               LuxBuffer public_keys);

template <class Step>
struct RunStep {
  static constexpr uint32_t kThreads = 128;

  Step step;
  ThreadPoints points;

  void operator()(uint32_t item) const { run_step(step, item, points); }
};

template <class Step>
void launch_step(Device& device, const Step& step, size_t count) {
  for_each(device, count, RunStep<Step>{step, points_on(device)}, kStepCost);
}

}  // namespace lux::webgpu::secp256k1
