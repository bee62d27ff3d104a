// Poseidon2 with one chain or path in each vector lane.
#include "backends/cpu/wide_field.hpp"
#include "backends/entry.hpp"
#include "backends/poseidon_layout.hpp"

namespace lux::cpu::LUX_LEVEL {
namespace {

using namespace poseidon;

using One = math::MontgomeryField<Prime, uint64_t>;
using Wide = WideField<Prime>;

constexpr size_t kWideLanes = kLanes<WideLimb>;
// A vector costs as much as this many items alone, so fewer are not worth one.
constexpr size_t kFewestForLanes = kWideLanes == 8 ? 2 : 3;
constexpr size_t kGrain = 64;  // compressions

template <class F>
const Keys<F>& keys() {
  static constinit std::atomic<Keys<F>*> table{nullptr};
  return lazily(table, [] {
    auto made = std::make_unique<Keys<F>>();
    for (size_t round = 0; round < made->size(); ++round) {
      for (size_t lane = 0; lane < 2; ++lane)
        (*made)[round][lane] = broadcast<F>(constants().keys[round][lane]);
    }
    return made;
  });
}

// body(F{}, first, size) for the items below `count`, as many at a time as F has lanes. Each item takes
// `length` compressions.
template <class Body>
void for_each_vector(size_t count, size_t length, const Body& body) {
  const size_t grain = round_up(length == 0 ? 64 * kGrain : divide_up(kGrain, length), kWideLanes);
  parallel_ranges(count, grain, [&](size_t first, size_t end) {
    for (; first + kFewestForLanes <= end; first += kWideLanes)
      body(Wide{}, first, std::min(kWideLanes, end - first));
    for (; first < end; ++first) body(One{}, first, size_t{1});
  });
}

// Lane i has the element at address(first + i). Spare lanes repeat the last.
template <class F, class Address>
typename F::Integer load_elements(size_t first, size_t size, const Address& address) {
  return load_each<typename F::Limb, F::kLimbs>(
      [&](size_t lane) { return address(first + std::min(lane, size - 1)); });
}

void hash(LuxQueue*, const LuxChains* all) {
  const Chains chains(*all, 0, all->count, constants().zero_roots.data(), bytes_of);
  for_each_vector(chains.count, chains.rate - 1, [&]<class F>(const F&, size_t first, size_t size) {
    const auto element = [&](size_t position) {
      return load_elements<F>(first, size, [&](size_t item) { return chains.element(item, position); });
    };
    store_words(bytes_of(all->out) + first * kElementBytes, chain<F>(chains.rate, element, keys<F>()), size);
  });
}

void paths(LuxQueue*, LuxBuffer tree, size_t leaf_count, uint32_t depth, LuxBuffer indices, size_t count,
           LuxBuffer out) {
  copy_paths(bytes_of(tree), {leaf_count, depth}, bytes_of(indices), count, bytes_of(out));
}

void verify(LuxQueue*, const LuxPathClaims* all) {
  const Claims claims(*all, 0, all->count, bytes_of);
  for_each_vector(claims.count, claims.depth, [&]<class F>(const F&, size_t first, size_t size) {
    using Limb = typename F::Limb;
    const auto index = [&](size_t lane) {
      return read_index(claims.indices, first + std::min(lane, size - 1));
    };
    const auto element = [&](uint32_t step) {
      return load_elements<F>(first, size, [&](size_t item) { return claims.element(item, step); });
    };
    const auto is_right = [&](uint32_t level) {
      return gather<Limb, Limb>([&](size_t lane) { return math::low_bit_mask(index(lane) >> level); });
    };
    const auto root = load_words<Limb, F::kLimbs>(claims.root, 1);
    const auto right = lanes_of(leads_to<F>(root, claims.depth, element, is_right, keys<F>()));
    for (size_t lane = 0; lane < size; ++lane) {
      bytes_of(all->verdicts)[first + lane] = right[lane] != 0 && has_leaf(claims.depth, index(lane)) ? 1 : 0;
    }
  });
}

// As measured on the host of docs/performance.md.
double seconds(LuxQueue*, size_t count, size_t length) {
  constexpr double kVector = kWideLanes == 8 ? 6e-6 : kWideLanes == 4 ? 10e-6 : 6e-6, kWakeUp = 20e-6;
  const size_t vectors = divide_up(count, kWideLanes);
  const double alone = kVector * static_cast<double>(vectors) * static_cast<double>(length);
  return std::min(alone, kWakeUp + alone / static_cast<double>(std::min(vectors, thread_count())));
}

}  // namespace

extern constinit const LuxPoseidonOps poseidon_ops{
    .size = sizeof(LuxPoseidonOps),
    .piece_depth = 17,  // The scratch stays in a large cache.
    .hash = entry<hash>,
    .paths = entry<paths>,
    .verify = entry<verify>,
    .seconds = seconds,
};

}  // namespace lux::cpu::LUX_LEVEL
