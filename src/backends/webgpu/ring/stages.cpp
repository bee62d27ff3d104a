// A polynomial that is larger than a binding goes stage by stage, with a window on each side of the
// butterflies.
#include "backends/webgpu/ring/ring.hpp"
#include "backends/webgpu/runtime/kernel.hpp"

namespace lux::webgpu::ring {

struct RunStage {
  static constexpr uint32_t kThreads = 256;

  RingTables tables;  // of one prime, whose factors start with that of `first_node`
  uint64_t *lower, *upper;
  uint32_t bit, first_node;
  bool inverse;

  void operator()(uint32_t item) const {
    const Montgomery field(*tables.primes);
    const uint32_t node = item >> bit, at = item + (node << bit);
    const RingFactor w = field.read(
        tables.factors + (tables.node_place(bit, first_node + node) - tables.node_place(bit, first_node)));
    uint64_t x = field.reduce(lower[at]), y = field.reduce(upper[at]);
    inverse ? field.inverse<true>(x, y, w) : field.forward<true>(x, y, w);
    lower[at] = inverse && bit + 1 == tables.bits ? field.times(x, tables.primes->scale) : x;
    upper[at] = y;
  }
};

// Swaps the words of one window with those that have their reversed indices and lie in the other.
struct SwapReversed {
  static constexpr uint32_t kThreads = 256;

  uint64_t *one, *other;
  uint32_t one_bits, other_bits;  // the reversed numbers of the windows
  uint32_t outer, inner;          // the bits of those numbers, and of an item

  void operator()(uint32_t item) const {
    const auto partner = static_cast<uint32_t>(reverse_bits(item, inner));
    if (one_bits != other_bits || item < partner)
      std::swap(one[item << outer | other_bits], other[partner << outer | one_bits]);
  }
};

namespace {

void reverse(Device& device, const LuxBuffer& words, uint32_t bits, uint32_t window_bits) {
  const uint32_t outer = bits - window_bits, inner = window_bits - outer;
  const auto at = [&](size_t number) {
    return words_at(device, words, number << window_bits, size_t{1} << window_bits);
  };
  const auto reversed = [&](uint32_t number) { return static_cast<uint32_t>(reverse_bits(number, outer)); };
  for (uint32_t one = 0; one < 1U << outer; ++one) {
    for (uint32_t other = one; other < 1U << outer; ++other) {
      for_each(device, size_t{1} << inner,
               SwapReversed{at(one), at(other), reversed(one), reversed(other), outer, inner}, 100);
    }
  }
}

}  // namespace

void transform_by_stages(Device& device, const LuxRingTransform& transform, bool natural, uint32_t prime,
                         LuxBuffer input, LuxBuffer output) {
  const RingTables tables = tables_on(device, transform);
  const uint32_t bits = tables.bits, window_bits = std::bit_width(device.most_items(sizeof(uint64_t))) - 1;
  const size_t most = size_t{1} << (window_bits - 1);  // butterflies
  const Scratch<uint64_t> words(device, size_t{1} << bits);
  copy(device, words.buffer(), input);
  if (natural && transform.inverse) reverse(device, words.buffer(), bits, window_bits);
  for (uint32_t stage = 0; stage < bits; ++stage) {
    const uint32_t bit = transform.inverse ? stage : bits - 1 - stage;
    const size_t distance = size_t{1} << bit, span = distance >= most ? most : 2 * most - distance;
    for (size_t first = 0; first < size_t{1} << (bits - 1); first += most) {
      const auto node = static_cast<uint32_t>(first >> bit),
                 last_node = static_cast<uint32_t>((first + most - 1) >> bit);
      const size_t at = first + node * distance, factor = tables.node_place(bit, node);
      RunStage task{tables,
                    words_at(device, words.buffer(), at, span),
                    words_at(device, words.buffer(), at + distance, span),
                    bit,
                    node,
                    transform.inverse};
      task.tables.primes = window(device, tables.primes + prime, 1);
      task.tables.factors = window(device, tables.factors + prime * tables.prime_factors + factor,
                                   tables.node_place(bit, last_node) - factor + 1);
      for_each(device, most, task, 8 * kButterflyCost);
    }
  }
  if (natural && !transform.inverse) reverse(device, words.buffer(), bits, window_bits);
  copy(device, output, words.buffer());
}

}  // namespace lux::webgpu::ring
