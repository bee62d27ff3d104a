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
  Pass pass{.primes = tables.primes, .prime_factors = tables.prime_factors, .bits = tables.bits};
  pass.bottom = last == 0;
  pass.reorders = pass.bottom && natural;
  pass.by_element = pass.bottom && tables.bits - tile_bits < 16;  // A grid's y is below 2^16.

  TileMap upper{tile_bits, tile_bits, tile_bits}, lower = upper;
  if (!pass.bottom) {
    upper = lower = {tile_bits, tile_bits - row_bits, low};
  } else if (natural && tile_bits < tables.bits) {
    // The subtrees of a tile differ in the top bits of their places, which become the low bits of the
    // values'.
    upper = {tile_bits, row_bits, tables.bits - (tile_bits - row_bits)};
    lower = {tile_bits, tile_bits - row_bits, tables.bits - row_bits};
  }
  const uint32_t lowest = pass.bottom ? 0 : upper.column_bits;
  for (uint32_t round = last + count; round-- > last;) {
    Round& made = tables.stages(round) < kRoundBits ? pass.partial : pass.rounds[pass.round_count];
    made.layout = std::min(lowest + kRoundBits * (round - last), tile_bits - kRoundBits);
    made.stages = tables.stages(round);
    made.subtree_shift = tables.bits - tables.depth(round);
    made.factors = tables.factors + tables.round_start(round) * tables.factor_words;
    if (pass.bottom && upper.row_shift != upper.column_bits) {
      made.row_subtrees = ((1U << upper.row_shift) - (1U << upper.column_bits)) >> made.subtree_shift;
    }
    if (made.stages == kRoundBits) ++pass.round_count;
  }
  pass.upper = side_of(upper, (pass.partial.stages != 0 ? pass.partial : pass.rounds[0]).layout);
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

// Whether a pass may start before the kernel ahead of it ends: it must have been compiled to wait for that.
struct EarlyStart {
  explicit EarlyStart(Device&) {
    cudaFuncAttributes attributes{};
    check(cudaFuncGetAttributes(&attributes, pass_kernel<Goldilocks, false>), "load a kernel");
    allowed = attributes.ptxVersion >= 90;
  }
  bool allowed;
};

void launch(void (*kernel)(Pass), Device& device, cudaStream_t stream, const Pass& pass, uint32_t elements,
            uint32_t primes) {
  const uint32_t words = 1U << pass.upper.map.tile_bits, tiles = 1U << (pass.bits - pass.upper.map.tile_bits);
  cudaLaunchAttribute early{.id = cudaLaunchAttributeProgrammaticStreamSerialization,
                            .val = {.programmaticStreamSerializationAllowed = 1}};
  const cudaLaunchConfig_t config{
      pass.by_element ? dim3(elements, tiles, primes) : dim3(tiles, elements, primes),
      words / kThreadWords,
      8 * padded(words),
      stream,
      &early,
      device.shared<EarlyStart>().allowed ? 1U : 0U};
  check(cudaLaunchKernelEx(&config, kernel, pass), "launch a kernel");
}

template <class Arithmetic, bool Inverse>
void queue_passes(Device& device, cudaStream_t stream, const RingTables& tables, bool natural, bool scales,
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
    pass.scales = scales && &pass == &passes.back();
    pass.input = input;
    input = pass.output = moves && pass.bottom == Inverse ? moved.data() : output;
    launch(pass_kernel<Arithmetic, Inverse>, device, stream, pass, count, tables.prime_count);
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
  // In natural order, a cyclic transform is also the inverse for the inverse root, without the scale. That
  // has the same factors and reorders first, so it needs no memory but the output.
  const bool mirrored = !transform.inverse && !transform.negacyclic && natural && input != output &&
                        transform.bits > kTileBits && arithmetic != RingArithmetic::kShoup;
  const bool inverse = transform.inverse || mirrored;
  const auto run = arithmetic == RingArithmetic::kShoup        ? in_direction<DeviceShoup>(inverse)
                   : arithmetic == RingArithmetic::kMontgomery ? in_direction<DeviceMontgomery>(inverse)
                                                               : in_direction<Goldilocks>(inverse);
  run(device, stream, RingTables(transform), natural, transform.inverse, input, output, count);
}

}  // namespace lux::cuda
