// Cuts a transform into passes.
#include <vector>

#include "backends/cuda/ring/pass.cuh"
#include "backends/cuda/ring/small.cuh"
#include "backends/cuda/runtime/memory.hpp"

namespace lux::cuda {
namespace {

PassSide side_of(const TileMap& map, uint32_t layout) { return {map, layout, map.offset(1U << layout)}; }

// The pass of `count` rounds whose lowest is `last`, in the forward direction.
Pass make_pass(const RingTables& tables, uint32_t last, uint32_t count, bool natural) {
  constexpr uint32_t kRoundBits = RingTables::kRoundBits;
  const uint32_t tile_bits = std::min(tables.bits, kTileBits), low = kRoundBits * last;
  const uint32_t row_bits = std::min(kRoundBits * count, tables.bits - low);
  Pass pass{.tables = tables, .round_count = count};
  pass.top = last + count == tables.rounds();
  pass.bottom = last == 0;
  pass.reorders = pass.bottom && natural;

  TileMap upper{tile_bits, tile_bits, tile_bits}, lower = upper;
  if (!pass.bottom) {
    upper = lower = {tile_bits, tile_bits - row_bits, low};
  } else if (natural && !pass.top) {
    // The subtrees of a tile differ in the top bits of their places, which become the low bits of the
    // values'.
    upper = {tile_bits, row_bits, tables.bits - (tile_bits - row_bits)};
    lower = {tile_bits, tile_bits - row_bits, tables.bits - row_bits};
  }
  const uint32_t lowest = pass.bottom ? 0 : upper.column_bits;
  for (uint32_t i = 0; i < count; ++i) {
    const uint32_t round = last + count - 1 - i;
    const uint32_t layout = std::min(lowest + kRoundBits * (round - last), tile_bits - kRoundBits);
    pass.rounds[i] = {layout, tables.stages(round), tables.bits - tables.depth(round),
                      tables.round_start(round)};
  }
  pass.upper = side_of(upper, pass.rounds[0].layout);
  pass.lower = side_of(lower, pass.bottom ? kValueLayout : lowest);
  return pass;
}

// From the top. A pass that is not the only one needs rows of 16 words or more for whole cache lines, which
// leaves room for two rounds, except at the bottom in bit-reversed order.
std::vector<Pass> make_passes(const RingTables& tables, bool natural) {
  const uint32_t rounds = tables.rounds(), bottom = rounds == 3 || (rounds % 2 == 1 && !natural) ? 3 : 2;
  std::vector<Pass> passes;
  for (uint32_t left = rounds; left > bottom;) {
    const uint32_t count = std::min(left - bottom, 2U);
    passes.push_back(make_pass(tables, left -= count, count, natural));
  }
  passes.push_back(make_pass(tables, 0, bottom, natural));
  return passes;
}

template <class Arithmetic, bool Inverse>
void queue_passes(Device& device, cudaStream_t stream, const RingTables& tables, bool natural,
                  const uint64_t* input, uint64_t* output, size_t count) {
  const size_t words = count * tables.prime_count << tables.bits;
  if (tables.bits <= kSmallBits) {
    small_kernel<Arithmetic, Inverse>
        <<<divide_up(words, kSmallWords), kSmallWords, 0, stream>>>(tables, natural, input, output, words);
    return check_launch();
  }
  std::vector<Pass> passes = make_passes(tables, natural);
  if (Inverse) std::ranges::reverse(passes);
  // A pass that reorders moves words between tiles, and so cannot work in place.
  const bool moves = natural && passes.size() > 1 && (!Inverse || input == output);
  const Scratch<uint64_t> moved(device, stream, moves ? words : 0);
  for (Pass& pass : passes) {
    if (Inverse) std::reverse(pass.rounds, pass.rounds + pass.round_count);
    pass.elements = count;
    pass.input = input;
    input = pass.output = moves && pass.bottom == Inverse ? moved.data() : output;
    const uint32_t tile = 1U << pass.upper.map.tile_bits;
    pass_kernel<Arithmetic, Inverse><<<words / tile, tile / kThreadWords, 8 * padded(tile), stream>>>(pass);
    check_launch();
  }
}

template <class Arithmetic>
auto in_direction(bool inverse) {
  return inverse ? queue_passes<Arithmetic, true> : queue_passes<Arithmetic, false>;
}

}  // namespace

void queue_transform(Device& device, cudaStream_t stream, const LuxRingTransform& transform, bool natural,
                     const uint64_t* input, uint64_t* output, size_t count) {
  const RingArithmetic arithmetic = arithmetic_of(transform);
  const auto run = arithmetic == RingArithmetic::kShoup ? in_direction<DeviceShoup>(transform.inverse)
                   : arithmetic == RingArithmetic::kMontgomery
                       ? in_direction<DeviceMontgomery>(transform.inverse)
                       : in_direction<Goldilocks>(transform.inverse);
  run(device, stream, RingTables(transform), natural, input, output, count);
}

}  // namespace lux::cuda
