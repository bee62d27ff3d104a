// What the sources of a verification offer each other.
#pragma once

#include "backends/cuda/runtime/items.hpp"
#include "backends/ed25519_thread.hpp"

namespace lux::cuda::edwards {

using namespace math;
using namespace math::ed25519;
using namespace math::ed25519::per_thread;

// The two rows of the device's GeneratorTable, which is made on first use.
const GeneratorRow* generator_rows(Device& device);

// Queues the kernel that fills `multipliers` and `scalars_valid`.
template <class Hash>
void find_scalars(const DeviceClaims& claims, Rule rule, const Hash& hash, Work* work, cudaStream_t stream);

}  // namespace lux::cuda::edwards
