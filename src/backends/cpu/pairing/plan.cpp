#include "backends/cpu/pairing/plan.hpp"

#include <algorithm>

#include "backends/cpu/lane_limb.hpp"
#include "backends/pairing_layout.hpp"
#include "common/host.hpp"

namespace lux::cpu::LUX_LEVEL {
namespace {

constexpr size_t kWidth = kHasLaneField ? LaneLimb::kCount : 1;
constexpr bool kNarrowHasLanes = kWidth >= 6;
// Longer loops would save few squarings, and their pairs would leave the cache.
constexpr size_t kLongestLoop = 32;

// The seconds of a product of BLS12-381's coordinates, in a vector and alone, with its share of the
// additions, on the host of docs/performance.md.
constexpr double kAlone = 55e-9, kVector = kWidth == 8 ? 85e-9 : kWidth == 4 ? 150e-9 : kAlone;
constexpr double kNarrowSextic = kNarrowHasLanes ? kVector * 1.45 / 6 : kAlone;

// The expected seconds of each kind of job, on one thread.
class Times {
 public:
  explicit Times(LuxCurve curve) : costs_(PairingCosts::of(curve)) {}

  double wide_loop(size_t pairs) const {
    return kVector * costs_.product_size * (sextic(pairs) + lines(pairs));
  }
  double narrow_loop(size_t pairs) const {
    const double walk = kNarrowHasLanes ? kVector * lines(divide_up(pairs, kWidth)) : kAlone * lines(pairs);
    return costs_.product_size * (kNarrowSextic * sextic(pairs) + walk);
  }
  double wide_end() const { return kVector * costs_.product_size * costs_.final_exponent; }
  double narrow_end() const { return kNarrowSextic * costs_.product_size * costs_.final_exponent; }

 private:
  double lines(size_t pairs) const { return costs_.lines * static_cast<double>(pairs); }
  double sextic(size_t pairs) const {
    return costs_.squarings + costs_.times_lines * static_cast<double>(pairs);
  }

  PairingCosts costs_;
};

struct Split {
  size_t wide;  // items
  double seconds;
};

// The best way to share `count` equal items between the engines. Whole rounds of vectors are wide, and the
// rest goes to one or the other.
Split split(size_t count, double wide_job, double narrow_job) {
  const size_t threads = thread_count(), rounds = count / (threads * kWidth),
               rest = count % (threads * kWidth);
  const double narrow_rest = narrow_job * static_cast<double>(divide_up(rest, threads));
  const double whole = wide_job * static_cast<double>(rounds);
  return narrow_rest < wide_job ? Split{count - rest, whole + narrow_rest} : Split{count, whole + wide_job};
}

struct Cut {
  size_t longest;
  Split loops;
};

// The fastest length for the loops, taking the products as equally long.
Cut best_cut(const Times& times, size_t pairs, size_t products) {
  const size_t each = std::max<size_t>(divide_up(pairs, products), 1);
  const double joining = times.narrow_end() / 100;  // an Fp12 product
  Cut best{};
  for (size_t longest = std::min(each, kLongestLoop); longest > 0; --longest) {
    const size_t parts = divide_up(each, longest), length = divide_up(each, parts);
    Split loops = split(parts * products, times.wide_loop(length), times.narrow_loop(length));
    loops.seconds += joining * static_cast<double>(parts * divide_up(products, thread_count()));
    if (best.longest == 0 || loops.seconds < best.loops.seconds)
      best = {parts == 1 ? kLongestLoop : longest, loops};
  }
  return best;
}

}  // namespace

PairingPlan::PairingPlan(const LuxPairingTask& task) : first_partials(task.count + 1) {
  const Times times(task.curve);
  const size_t pairs = task.offsets[task.count];
  // Among few products, one that is much longer than the others must not be left to one thread.
  const size_t share = divide_up(pairs, thread_count());
  const size_t longest =
      std::min(best_cut(times, pairs, task.count).longest, std::max(share, divide_up(pairs, task.count)));
  for (size_t product = 0; product < task.count; ++product) {
    uint32_t first = task.offsets[product];
    const uint32_t end = task.offsets[product + 1];
    for (size_t parts = first == end ? 0 : divide_up(end - first, longest); parts > 0; --parts) {
      const auto count = static_cast<uint32_t>(divide_up(end - first, parts));
      loops.push_back({first, count, static_cast<uint32_t>(loops.size())});
      first += count;
    }
    first_partials[product + 1] = loops.size();
  }
  std::ranges::stable_sort(loops, std::greater{}, &Loop::count);
  if (!loops.empty()) {
    const size_t length = divide_up(pairs, loops.size());
    wide_loops = split(loops.size(), times.wide_loop(length), times.narrow_loop(length)).wide;
  }
  wide_products = split(task.count, times.wide_end(), times.narrow_end()).wide;
}

double pairing_seconds(LuxQueue*, LuxCurve curve, size_t pairs, size_t products) {
  const Times times(curve);
  return best_cut(times, pairs, std::max<size_t>(products, 1)).loops.seconds +
         split(products, times.wide_end(), times.narrow_end()).seconds;
}

}  // namespace lux::cpu::LUX_LEVEL
