// The calls of lux/gpu/fhe/ring.h.
#include <lux/gpu/fhe/ring.h>

#include "api/ring/transform.hpp"
#include "api/staged.hpp"
#include "math/ring/primality.hpp"

using namespace lux;
using namespace lux::core;

struct LuxRing {
  RingTransform forward, inverse;
  bool natural;
};

namespace {

template <class... Name>
void require_roots(uint64_t modulus, uint64_t order, const Name&... name) {
  require(modulus != 2 && math::ring::is_prime_var(modulus), name..., " ", modulus, " is not an odd prime");
  require((modulus - 1) % order == 0, name..., " ", modulus, " is not 1 mod ", order);
}

std::vector<LuxRingPrime> checked_primes(const LuxRingOptions& options, uint64_t order) {
  constexpr size_t kMostPrimes = 65535;
  require(options.modulus_count >= 1 && options.modulus_count <= kMostPrimes, "modulus_count ",
          options.modulus_count, " is not from 1 to ", kMostPrimes);
  byte_size(options.modulus_count, 64 * options.size, "modulus_count");
  not_null(options.moduli, "moduli");
  std::vector<LuxRingPrime> primes;
  for (size_t i = 0; i < options.modulus_count; ++i) {
    const uint64_t q = options.moduli[i];
    require_roots(q, order, "moduli[", i, "]");
    const uint64_t root =
        options.roots != nullptr ? options.roots[i] : math::ring::default_root_var(q, order);
    require(math::ring::has_order_var(root, q, order), "roots[", i, "] ", root, " is not a residue of order ",
            order);
    primes.push_back({q, root});
  }
  return primes;
}

// The checks that the calls on a ring share.
class RingCall {
 public:
  RingCall(LuxGPU* gpu, const LuxRing* ring, LuxStream* stream)
      : gpu_(gpu), queue_(queue_of(gpu, stream)), element_(not_null(ring, "ring").forward.element_bytes()) {
    require(ring->forward.queue().shares_device(*queue_), "ring belongs to another backend or device");
  }

  LuxBuffer elements(const LuxBuffer& given, size_t count, const char* name) const {
    const LuxBuffer buffer = checked_buffer(*queue_, given, byte_size(count, element_, "count"), name);
    require(reinterpret_cast<uintptr_t>(buffer.data) % 8 == 0, name, " is not 8-byte aligned");
    return buffer;
  }

  LuxBuffer input(const LuxBuffer& given, size_t count, const char* name, const LuxBuffer& output) const {
    const LuxBuffer buffer = elements(given, count, name);
    require(same_range(buffer, output) || !overlap(buffer, output), "output overlaps ", name, " in part");
    return buffer;
  }

  Steps steps() const { return {route_to(*gpu_, queue_, LUX_OP_RING), {}}; }

 private:
  LuxGPU* gpu_;
  const std::shared_ptr<Queue>& queue_;
  size_t element_;
};

void transform(LuxGPU* gpu, const LuxRing* ring, bool inverse, const LuxBuffer& input, size_t count,
               const LuxBuffer& output, LuxStream* stream) {
  const RingCall call(gpu, ring, stream);
  const LuxBuffer to = call.elements(output, count, "output"), from = call.input(input, count, "input", to);
  if (count != 0) (inverse ? ring->inverse : ring->forward).run(call.steps(), ring->natural, from, to);
}

// Both products. `fused` wraps the pointwise one in transforms.
void product(LuxGPU* gpu, const LuxRing* ring, bool fused, LuxBuffer a, LuxBuffer b, size_t count,
             uint32_t flags, LuxBuffer output, LuxStream* stream) {
  const RingCall call(gpu, ring, stream);
  const uint32_t known = LUX_RING_SHARED | (fused ? LUX_RING_VALUES : LUX_RING_ACCUMULATE);
  require((flags & ~known) == 0, "flags ", flags, " has a bit that this call does not take");
  const bool shared = (flags & LUX_RING_SHARED) != 0, accumulate = (flags & LUX_RING_ACCUMULATE) != 0;
  const bool b_is_values = !fused || (flags & LUX_RING_VALUES) != 0;
  output = call.elements(output, count, "output");
  a = call.input(a, count, "a", output);
  b = call.input(b, shared ? std::min<size_t>(count, 1) : count, "b", output);
  if (count == 0) return;

  const Steps steps = call.steps();
  constexpr size_t kAlignment = 1;  // The ring's steps take any address.
  const auto usable = [&](const LuxBuffer& buffer) { return Staged::usable(steps, buffer, kAlignment); };
  // Values that the caller never sees are in the faster order.
  const bool natural = ring->natural && b_is_values;
  const bool in_place = !fused && usable(a) && usable(b) && usable(output);
  const size_t element = ring->forward.element_bytes();
  const size_t most = in_place ? count : std::min(count, ring_piece(steps, 3 * element));
  const Temporary room = steps.allocate(b_is_values ? 0 : shared ? element : most * element);
  std::optional<Staged> second;
  const auto multiply = [&](const Piece& piece) {
    const LuxBuffer b_piece = shared ? b : piece.of(b);
    const bool fresh = piece.first == 0 || !shared;
    if (fresh && b_is_values) second.emplace(Staged::input(steps, b_piece, kAlignment));
    const LuxBuffer b_values = b_is_values ? second->buffer() : slice(room.buffer(), 0, b_piece.size);
    if (fresh && !b_is_values) ring->forward.run(steps, natural, b_piece, b_values);

    const Staged first = Staged::input(steps, piece.of(a), kAlignment);
    const auto write = [&](const LuxBuffer& result) {
      // The values of `a` go to the output, unless `b` still lies there.
      const Temporary spare = steps.allocate(fused && b_values.data == result.data ? result.size : 0);
      const LuxBuffer a_values = !fused ? first.buffer() : spare.buffer().size != 0 ? spare.buffer() : result;
      if (fused) ring->forward.run(steps, natural, first.buffer(), a_values);
      const LuxRingSum sum{piece.count, 1, 1, shared, accumulate, a_values, b_values, result};
      check(steps.table.ring->multiply(steps.handle(), ring->forward.use_on(steps), &sum));
      if (fused) ring->inverse.run(steps, natural, result, result);
    };
    Staged::output(steps, piece.of(output), write, kAlignment, accumulate);
  };
  in_stream_order(steps, {a, b, output}, [&] { for_pieces(count, most, multiply); });
}

}  // namespace

LuxError lux_ring_create(LuxGPU* gpu, const LuxRingOptions* options, LuxRing** ring) {
  return guard(__func__, [&] {
    const std::shared_ptr<Queue>& queue = queue_of(gpu, nullptr);
    not_null(ring, "ring");
    const LuxRingKind kind = not_null(options, "options").kind;
    const LuxRingOrder order = options->order;
    require(kind == LUX_RING_NEGACYCLIC || kind == LUX_RING_CYCLIC, "kind ", kind, " is not a LuxRingKind");
    require(order == LUX_RING_NATURAL || order == LUX_RING_BIT_REVERSED, "order ", order,
            " is not a LuxRingOrder");
    const RingShape shape{checked_bits(options->size, "size"), kind == LUX_RING_NEGACYCLIC, false};
    const std::vector<LuxRingPrime> primes = checked_primes(*options, shape.root_order());
    const Route where = route_to(*gpu, queue, LUX_OP_RING);
    *ring = new LuxRing{{where, shape, primes},
                        {where, {shape.bits, shape.negacyclic, true}, primes},
                        order == LUX_RING_NATURAL};
  });
}

void lux_ring_destroy(LuxRing* ring) { delete ring; }

uint64_t lux_ring_memory(const LuxRing* ring) {
  return ring != nullptr ? ring->forward.memory() + ring->inverse.memory() : 0;
}

LuxError lux_ring_smallest_root(uint64_t modulus, uint64_t order, uint64_t* root) {
  return guard_contextless(__func__, [&] {
    constexpr uint32_t kMostBits = 28;  // It tries every root.
    not_null(root, "root");
    require(checked_bits(order, "order") <= kMostBits, "order ", order, " is past 2^", kMostBits);
    require_roots(modulus, order, "modulus");
    const math::ring::Modulus field(modulus);
    uint64_t power = math::ring::default_root_var(modulus, order), least = power;
    const uint64_t square = field.mul(power, power);
    for (uint64_t exponent = 3; exponent < order; exponent += 2) {
      power = field.mul(power, square);
      least = std::min(least, power);
    }
    *root = least;
  });
}

LuxError lux_ring_forward(LuxGPU* gpu, const LuxRing* ring, LuxBuffer input, size_t count, LuxBuffer output,
                          LuxStream* stream) {
  return guard(__func__, [&] { transform(gpu, ring, false, input, count, output, stream); });
}

LuxError lux_ring_inverse(LuxGPU* gpu, const LuxRing* ring, LuxBuffer input, size_t count, LuxBuffer output,
                          LuxStream* stream) {
  return guard(__func__, [&] { transform(gpu, ring, true, input, count, output, stream); });
}

LuxError lux_ring_pointwise(LuxGPU* gpu, const LuxRing* ring, LuxBuffer a, LuxBuffer b, size_t count,
                            uint32_t flags, LuxBuffer output, LuxStream* stream) {
  return guard(__func__, [&] { product(gpu, ring, false, a, b, count, flags, output, stream); });
}

LuxError lux_ring_multiply(LuxGPU* gpu, const LuxRing* ring, LuxBuffer a, LuxBuffer b, size_t count,
                           uint32_t flags, LuxBuffer output, LuxStream* stream) {
  return guard(__func__, [&] { product(gpu, ring, true, a, b, count, flags, output, stream); });
}
