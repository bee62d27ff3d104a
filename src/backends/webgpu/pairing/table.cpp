#define LUX_SMALL_CODE

#include "backends/webgpu/pairing/kernels.hpp"
#include "backends/webgpu/runtime/stage.hpp"
#include "common/run_parts.hpp"

namespace lux::webgpu {
namespace pairing {
namespace {

using Offsets = std::vector<uint32_t>;

// So many teams fill a large device. More pairs than that share their squarings.
constexpr size_t kEnoughTeams = 16384;
// A chunk has at most twice as many shares, whose elements then fit any adapter's binding.
constexpr size_t kChunkProducts = size_t{1} << 16;
// The lines of as many steps as fit this are found at once.
constexpr size_t kLineBytes = size_t{120} << 20;
// A round of joining multiplies up to this many elements.
constexpr uint32_t kJoinWidth = 4;

// The instructions of one thread, for all steps.
struct Instructions {
  double lines, times_lines, squarings, final_exponent, product;

  explicit Instructions(LuxCurve curve) {
    constexpr double kOfFieldProduct = 1400, kProductsInElements = 66;
    const PairingCosts costs = PairingCosts::of(curve);
    const double alone = kOfFieldProduct * costs.product_size, in_team = alone / math::kPlaces;
    lines = alone * costs.lines;
    times_lines = in_team * costs.times_lines;
    squarings = in_team * costs.squarings;
    final_exponent = in_team * costs.final_exponent;
    product = in_team * kProductsInElements;
  }
};

// No longer than the average product, so that few teams wait for their neighbours.
uint32_t longest_share(size_t pairs, size_t products) {
  return std::max<size_t>(divide_up(pairs, std::max(products, kEnoughTeams)), 1);
}

uint32_t longest_run(std::span<const uint32_t> offsets) {
  uint32_t longest = 0;
  for (size_t i = 1; i < offsets.size(); ++i) longest = std::max(longest, offsets[i] - offsets[i - 1]);
  return longest;
}

LuxBuffer on_host(const void* data, size_t size) {
  return describe(data, data != nullptr ? size : 0, LUX_MEMORY_HOST);
}

TeamRuns staged(Stage& stage, std::span<const uint32_t> offsets) {
  return {reinterpret_cast<const uint32_t*>(stage.input(on_host(offsets.data(), offsets.size_bytes()))),
          static_cast<uint32_t>(offsets.size() - 1), longest_run(offsets)};
}

// Products [first, first + count) of a task.
template <class Pairing>
class Chunk {
 public:
  Chunk(const LuxPairingTask& task, size_t first, size_t count, Stage& stage)
      : task_(task),
        first_(first),
        count_(count),
        stage_(stage),
        device_(stage.device()),
        costs_(task.curve) {}

  void run() const {
    const uint32_t first_pair = task_.offsets[first_];
    Offsets runs(task_.offsets + first_, task_.offsets + first_ + count_ + 1);
    for (uint32_t& offset : runs) offset -= first_pair;
    const uint32_t longest = longest_share(runs.back(), count_);
    const Offsets shares = cut_into_parts(runs, longest);
    const Scratch<Element<Pairing>> partials(device_, runs.back());
    const size_t most = device_.most_items(sizeof(Walk<Pairing>)) / longest;
    for (size_t done = 0; done < runs.back(); done += most) {
      miller_loops(first_pair, std::span(shares).subspan(done, std::min(most, runs.back() - done) + 1),
                   partials.data() + done);
    }
    finish(partials.data(), std::move(runs));
  }

 private:
  template <class Curve>
  const uint8_t* points(const LuxBuffer& all, size_t first, size_t count) const {
    constexpr size_t kBytes = sizeof(StoredPoint<Curve, uint32_t>);
    return stage_.input(slice(all, first * kBytes, count * kBytes));
  }

  // The offsets in `shares` count from pair `origin`.
  void miller_loops(size_t origin, std::span<const uint32_t> shares, Element<Pairing>* partials) const {
    using Line = math::Line<Fp<Pairing>>;
    constexpr uint32_t kSteps = math::MillerTables<Pairing>::kPlan.count;
    const uint32_t pairs = shares.back() - shares.front();
    const uint32_t at_once = std::clamp<size_t>(kLineBytes / sizeof(Line) / pairs, 1, kSteps);
    const uint8_t* g1 = points<typename Pairing::G1>(task_.g1, origin + shares.front(), pairs);
    const uint8_t* g2 = points<typename Pairing::G2>(task_.g2, origin + shares.front(), pairs);
    const Scratch<Walk<Pairing>> walks(device_, pairs);
    const Scratch<Line> room(device_, size_t{at_once} * pairs);
    const TeamRuns runs = staged(stage_, shares);
    const double part = static_cast<double>(at_once) / kSteps;
    for (uint32_t step = 0; step < kSteps; step += at_once) {
      const Lines<Pairing> lines{room.data(), pairs, step, std::min(step + at_once, kSteps)};
      for_each(device_, pairs, FindLines<Pairing>{g1, g2, walks.data(), lines}, part * costs_.lines);
      for_groups(device_, divide_up(runs.count, kTeamsInGroup), MultiplyLines<Pairing>{lines, runs, partials},
                 part * (costs_.squarings + runs.longest * costs_.times_lines));
    }
  }

  // `runs` cuts the elements into the products.
  void finish(const Element<Pairing>* elements, Offsets runs) const {
    using Value = Element<Pairing>;
    if (longest_run(runs) > kJoinWidth) {
      const Offsets parts = cut_into_parts(runs, kJoinWidth);
      const Scratch<Value> joined(device_, runs.back());
      launch_join({elements, staged(stage_, parts), false, nullptr, joined.data(), nullptr});
      return finish(joined.data(), std::move(runs));
    }
    const auto output = [&](void* all, size_t each) {
      return all != nullptr
                 ? stage_.output(on_host(static_cast<uint8_t*>(all) + first_ * each, count_ * each))
                 : nullptr;
    };
    const uint8_t* factor = stage_.input(on_host(first_ == 0 ? task_.factor : nullptr, sizeof(Value)));
    launch_join({elements, staged(stage_, runs), true, reinterpret_cast<const Value*>(factor),
                 reinterpret_cast<Value*>(output(task_.values, sizeof(Value))), output(task_.verdicts, 1)});
  }

  void launch_join(const Join<Pairing>& join) const {
    for_groups(device_, divide_up(join.runs.count, kTeamsInGroup), join,
               join.runs.longest * costs_.product + (join.exponentiates ? costs_.final_exponent : 0));
  }

  const LuxPairingTask& task_;
  size_t first_, count_;
  Stage& stage_;
  Device& device_;
  Instructions costs_;
};

void products(Device& device, const LuxPairingTask* task) {
  run_chunks(device, task->count, kChunkProducts, [&](size_t first, size_t count, Stage& stage) {
    with_pairing(task->curve,
                 [&]<class Pairing>(Pairing) { Chunk<Pairing>(*task, first, count, stage).run(); });
  });
}

double seconds(LuxQueue* queue, LuxCurve curve, size_t pairs, size_t products) {
  const Instructions costs(curve);
  const auto step = [&](size_t threads, double cost) {
    return expected_seconds(*queue, 0, static_cast<double>(threads), cost);
  };
  const uint32_t share = longest_share(pairs, products);
  return step(pairs, costs.lines) +
         step(math::kPlaces * divide_up(pairs, share), costs.squarings + share * costs.times_lines) +
         step(math::kPlaces * products, costs.final_exponent);
}

}  // namespace
}  // namespace pairing

extern const LuxPairingOps pairing_ops{
    .size = sizeof(LuxPairingOps),
    .products = queue_entry<pairing::products>,
    .seconds = pairing::seconds,
};

}  // namespace lux::webgpu
