// The entries of LuxRingOps, and the arithmetics with the way that each reads its factors.
#pragma once

#include "backends/ring_tables.hpp"
#include "backends/unaligned.hpp"
#include "backends/webgpu/runtime/memory.hpp"

namespace lux::webgpu::ring {

using namespace lux::ring;

struct Shoup : math::ring::Shoup<math::ring::NearMultiplier<uint64_t>> {
  using Entry = RingFactor;

  explicit Shoup(const Prime& prime) : math::ring::Shoup<math::ring::NearMultiplier<uint64_t>>(prime) {}
  static RingFactor read(const Entry* entry) { return load_aligned<RingFactor>(entry); }
};

template <class Arithmetic>
struct WithValues : Arithmetic {
  using Entry = uint64_t;
  using Arithmetic::Arithmetic;

  RingFactor read(const Entry* entry) const { return this->factor(*entry); }
};

using Montgomery = WithValues<math::ring::Montgomery<uint64_t>>;
using Goldilocks = WithValues<math::ring::Goldilocks>;

// The instructions of a butterfly, with its share of the loads and exchanges.
inline constexpr double kButterflyCost = 50;

// Montgomery's serves every prime, so it alone has kernels for the sizes whose arithmetic matters least.
RingArithmetic arithmetic_on(const Device& device, const LuxRingTransform& transform);

inline RingTables tables_on(const Device& device, const LuxRingTransform& transform) {
  return {transform, arithmetic_on(device, transform)};
}

// Queues the transform of `count` elements in windows, which have `primes` primes from `first_prime` on.
void queue_transform(Device& device, const LuxRingTransform& transform, bool natural, uint32_t first_prime,
                     uint32_t primes, const uint64_t* input, uint64_t* output, size_t count);
// The same for one polynomial that is larger than a binding, in any memory.
void transform_by_stages(Device& device, const LuxRingTransform& transform, bool natural, uint32_t prime,
                         LuxBuffer input, LuxBuffer output);

void fill(Device& device, const LuxRingTransform* transform);
void multiply(Device& device, const LuxRingTransform* transform, const LuxRingSum* sum);
void split(Device& device, const LuxRingTransform* transform, uint64_t modulus, LuxBuffer words,
           LuxBuffer elements);
void join(Device& device, const LuxRingTransform* transform, uint64_t modulus, bool accumulate,
          LuxBuffer elements, LuxBuffer words);

// A window on `count` words of a buffer, from word `first` on.
inline uint64_t* words_at(Device& device, const LuxBuffer& buffer, size_t first, size_t count) {
  return window(device, static_cast<uint64_t*>(buffer.data) + first, count);
}

}  // namespace lux::webgpu::ring
