// Poseidon2 with one chain or path in each vector lane.
#include "backends/cpu/wide_field.hpp"
#include "backends/entry.hpp"
#include "backends/poseidon_layout.hpp"

namespace lux::cpu::LUX_LEVEL {
namespace {

using namespace poseidon;

// Items that run together: `Ways` vectors of them.
template <class Field, size_t Ways>
struct Team {
  using F = Field;
  using Limb = typename F::Limb;
  static constexpr size_t kWays = Ways, kWidth = kLanes<Limb>, kSize = Ways * kWidth;

  size_t first, size;

  // Spare lanes repeat the last.
  size_t item(size_t way, size_t lane) const { return first + std::min(way * kWidth + lane, size - 1); }

  // Each lane of a way has the element at address(item).
  template <class Address>
  typename F::Integer load(size_t way, const Address& address) const {
    return load_each<Limb, F::kLimbs>([&](size_t lane) { return address(item(way, lane)); });
  }
};

using Single = Team<math::MontgomeryField<Prime, uint64_t>, 1>;
using Wide = Team<WideField<Prime>, 2>;

// A Wide costs less than this many items alone.
constexpr size_t kFewestForLanes = Wide::kWidth == 4 ? 5 : 2;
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

// body(team) over the items below `count`, each of which takes `length` compressions.
template <class Body>
void for_each_team(size_t count, size_t length, const Body& body) {
  const size_t grain = round_up(length == 0 ? 64 * kGrain : divide_up(kGrain, length), Wide::kSize);
  parallel_ranges(count, grain, [&](size_t first, size_t end) {
    for (; first + kFewestForLanes <= end; first += Wide::kSize)
      body(Wide{first, std::min(Wide::kSize, end - first)});
    for (; first < end; ++first) body(Single{first, 1});
  });
}

void hash(LuxQueue*, const LuxChains* all) {
  const Chains chains(*all, 0, all->count, constants().zero_roots.data(), bytes_of);
  for_each_team(chains.count, chains.rate - 1, [&]<class T>(const T& team) {
    const auto element = [&](size_t way, size_t position) {
      return team.load(way, [&](size_t item) { return chains.element(item, position); });
    };
    const auto hashes = hash_chains<T::kWays>(chains.rate, element, keys<typename T::F>());
    for (size_t done = 0; done < team.size; done += T::kWidth) {
      store_words(bytes_of(all->out) + (team.first + done) * kElementBytes, hashes[done / T::kWidth],
                  team.size - done);
    }
  });
}

void paths(LuxQueue*, LuxBuffer tree, size_t leaf_count, uint32_t depth, LuxBuffer indices, size_t count,
           LuxBuffer out) {
  copy_paths(bytes_of(tree), {leaf_count, depth}, bytes_of(indices), count, bytes_of(out));
}

void verify(LuxQueue*, const LuxPathClaims* all) {
  const Claims claims(*all, 0, all->count, bytes_of);
  for_each_team(claims.count, claims.depth, [&]<class T>(const T& team) {
    using Limb = typename T::Limb;
    const auto element = [&](size_t way, uint32_t step) {
      return team.load(way, [&](size_t item) { return claims.element(item, step); });
    };
    const auto is_right = [&](size_t way, uint32_t level) {
      return std::bit_cast<Limb>(math::make_array<T::kWidth>([&](size_t lane) {
        return math::low_bit_mask(read_index(claims.indices, team.item(way, lane)) >> level);
      }));
    };
    const auto root = team.load(0, [&](size_t) { return claims.root; });
    const auto right = lead_to<T::kWays>(root, claims.depth, element, is_right, keys<typename T::F>());
    for (size_t i = 0; i < team.size; ++i) {
      const bool in_tree = has_leaf(claims.depth, read_index(claims.indices, team.first + i));
      bytes_of(all->verdicts)[team.first + i] =
          in_tree && lanes_of(right[i / T::kWidth])[i % T::kWidth] != 0 ? 1 : 0;
    }
  });
}

// Roughly, for the host of docs/performance.md.
double seconds(LuxQueue*, size_t count, size_t length) {
  constexpr double kTeam = Wide::kWidth == 1 ? 12e-6 : Wide::kWidth == 4 ? 25e-6 : 16e-6, kWakeUp = 20e-6;
  const size_t teams = divide_up(count, Wide::kSize);
  const double alone = kTeam * static_cast<double>(teams) * static_cast<double>(length);
  return std::min(alone, kWakeUp + alone / static_cast<double>(std::min(teams, thread_count())));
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
