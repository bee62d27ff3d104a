// A direction's tables on one device, and the cache of those that calls ask for by value.
#pragma once

#include <lux/gpu/plugin/ring.h>

#include <memory>
#include <optional>
#include <vector>

#include "api/steps.hpp"

namespace lux::core {

struct RingShape {
  uint32_t bits;
  bool negacyclic, inverse;

  uint64_t root_order() const { return uint64_t{1} << (bits + (negacyclic ? 1 : 0)); }
  bool operator==(const RingShape&) const = default;
};

class RingTransform {
 public:
  // Waits for the tables, but not for what `where` has queued.
  RingTransform(const Route& where, RingShape shape, std::vector<LuxRingPrime> primes);
  RingTransform(const RingTransform&) = delete;
  RingTransform& operator=(const RingTransform&) = delete;
  // Waits for the queues that used it.
  ~RingTransform();

  const Queue& queue() const { return *queue_; }
  uint32_t bits() const { return transform_.bits; }
  const std::vector<LuxRingPrime>& primes() const { return primes_; }
  size_t element_bytes() const { return 8 * primes_.size() << transform_.bits; }
  size_t memory() const { return transform_.tables.size; }

  // The argument for an entry that runs on `where`.
  const LuxRingTransform* use_on(const Route& where) const;
  // LuxRingOps::transform
  void run(const Route& where, bool natural, const LuxBuffer& input, const LuxBuffer& output) const;

 private:
  std::shared_ptr<Queue> queue_;  // its own, so that it keeps no context's alive
  std::vector<LuxRingPrime> primes_;
  std::optional<LuxAllocation> tables_;
  LuxRingTransform transform_;
};

// log2 of the argument `name`, which must be a power of two whose words fit an address range.
uint32_t checked_bits(size_t size, const char* name);

// The transform with the default root, or NULL unless `modulus` is a prime that has roots of that order.
std::shared_ptr<const RingTransform> prime_transform(const Route& where, RingShape shape, uint64_t modulus);

// The product of the first i primes of joined_transform() is above 2^(50 i - 1).
inline constexpr uint32_t kJoinedPrimeBits = 50, kMostJoinedPrimes = 4, kMostJoinedBits = 35;
std::shared_ptr<const RingTransform> joined_transform(const Route& where, RingShape shape, uint32_t primes);

// The items of `bytes` each that a composed call should handle at a time, at least 1.
size_t ring_piece(const Route& where, size_t bytes);

}  // namespace lux::core
