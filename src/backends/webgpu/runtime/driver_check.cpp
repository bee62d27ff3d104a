#include "backends/webgpu/runtime/driver_check.hpp"

#include "backends/webgpu/runtime/kernel.hpp"
#include "backends/webgpu/runtime/memory.hpp"

namespace lux::webgpu {

// No compiler can shorten its loop.
struct Scramble {
  uint32_t* result;
  uint32_t trips;

  void operator()(uint32_t) const {
    uint32_t state = 1;
    LUX_NO_UNROLL
    for (uint32_t trip = 0; trip < trips; ++trip) state = (state ^ state >> 7) * 3 + trip;
    *result = state;
  }
};

void require_long_loops(Device& device) {
  constexpr uint32_t kTrips = 70'000;
  uint32_t expected = 0, found = 0;
  Scramble{&expected, kTrips}(0);
  const Scratch<uint32_t> result(device, 1);
  for_each(device, 1, Scramble{result.data(), kTrips}, 4 * kTrips);
  copy(device, describe(&found, sizeof found, LUX_MEMORY_HOST), result.buffer());
  if (found != expected) {
    fail(LUX_ERROR_BACKEND_NOT_AVAILABLE,
         "this software adapter cuts long loops short, and would give wrong results: update Mesa");
  }
}

}  // namespace lux::webgpu
