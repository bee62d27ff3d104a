#pragma once

#include "conformance/ring/reference.hpp"
#include "support/target.hpp"

namespace lux::test::ring {

using Ring = std::unique_ptr<LuxRing, decltype(&lux_ring_destroy)>;

inline constexpr LuxRingKind kKinds[] = {LUX_RING_NEGACYCLIC, LUX_RING_CYCLIC};
inline constexpr LuxRingOrder kOrders[] = {LUX_RING_NATURAL, LUX_RING_BIT_REVERSED};
inline constexpr LuxMemory kMemories[] = {LUX_MEMORY_HOST, LUX_MEMORY_PINNED, LUX_MEMORY_DEVICE};

inline LuxBuffer host(const Words& words) { return lux_host_buffer(words.data(), 8 * words.size()); }

// A failure names the first index that differs.
testing::AssertionResult same(const Words& got, const Words& expected);

// Primes on both sides of each size at which some backend changes its arithmetic.
Words edge_primes(uint64_t order);

class Rings : public OnTarget {
 protected:
  static bool on_gpu() { return backend() != LUX_BACKEND_CPU; }

  // Only WebGPU has a limit besides its memory.
  bool has_buffers_of(size_t size);
  static constexpr const char* kNoSuchBuffer = "it needs more than the adapter's largest buffer";

  Ring create(const Shape& shape);

  // A copy between guard words, at an address that is only 8-byte aligned. read() checks the guards.
  LuxBuffer place(LuxMemory memory, const Words& words);
  Words read(const LuxBuffer& placed, LuxStream* stream = nullptr);

  // Checks `checks` values by evaluation, and all of them by the way back.
  void check_transforms(const Shape& shape, const Words& coefficients, size_t checks);

  Random random{1};
};

}  // namespace lux::test::ring
