// The two long loops of a verification. Their few products are inlined, and all the rest's are calls.
#pragma once

#include "backends/ed25519_thread.hpp"
#include "backends/webgpu/runtime/device.hpp"

namespace lux::webgpu::edwards {

using namespace math;
using namespace math::ed25519;
using namespace math::ed25519::per_thread;

// The instructions of one thread.
inline constexpr double kRaiseCost = 45e3, kDifferenceCost = 400e3;

// Replaces each by its power kRootExponent.
void raise_radicands(Device& device, F* radicands, size_t count);
// Of the items that are valid so far.
void find_differences(Device& device, const Work* work, Completed<F>* differences, size_t count);

}  // namespace lux::webgpu::edwards
