// A LuxMapTask. An element has one thread, and an item one in G1 and a team in G2. Each element takes the
// isogeny by itself, so that no kernel needs the group law of two curves.
#define LUX_SMALL_CODE

#include "backends/map_layout.hpp"
#include "backends/unaligned.hpp"
#include "backends/webgpu/hash_to_curve/steps.hpp"
#include "backends/webgpu/runtime/exchange.hpp"
#include "backends/webgpu/runtime/memory.hpp"
#include "math/hash_to_curve/team_law.hpp"

namespace lux::webgpu::hash_to_curve {

using Fp = math::MontgomeryField<math::Bls12381::Base, uint32_t>;
template <class Curve>
using Point = math::Jacobian<math::Extension<Curve, Fp>>;

template <class Curve>
struct MapElement {
  const void* integers;
  Point<Curve>* mapped;

  void operator()(uint32_t element) const {
    const auto isogenous = math::map_to_isogenous<Curve, Fp>([&](uint32_t part) LUX_INLINE_LAMBDA {
      return read_map_integer<uint32_t>(integers, element * Curve::kDegree + part);
    });
    store_aligned(mapped + element, math::isogeny<math::Isogenous<Curve>>(math::to_jacobian(isogenous)));
  }
};

// The sum of element(0) and so on, with its cofactor cleared.
template <class Curve, class Law, class Element>
LUX_INLINE auto cleared_sum_var(uint32_t elements, const Element& element) {
  typename Law::Point sum{};
  LUX_NO_UNROLL
  for (uint32_t i = 0; i < elements; ++i) {
    const typename Law::Point term = element(i);
    sum = i == 0 ? term : Law::sum_var(sum, term);
  }
  return math::clear_cofactor_var<Curve, Law>(sum);
}

template <class Curve>
struct ClearAlone {
  const Point<Curve>* mapped;
  uint32_t elements;
  Point<Curve>* points;

  void operator()(uint32_t item) const {
    const auto element = [&](uint32_t i) LUX_INLINE_LAMBDA {
      return load_aligned<Point<Curve>>(mapped + (item * elements + i));
    };
    store_aligned(points + item, cleared_sum_var<Curve, math::SoloLaw<Curve, Fp>>(elements, element));
  }
};

// A point of G2 and its formulas' temporaries overflow one thread's registers.
struct ThreadTeam {
  using Fp = hash_to_curve::Fp;
  static constexpr uint32_t kMembers = 8, kInGroup = 4;

  static LUX_INLINE uint32_t member() { return wgsl_thread() % kMembers; }
  static LUX_INLINE Fp read_whole(const Fp& value, uint32_t source) {
    return exchanged<kMembers * kInGroup, sizeof(Fp)>(value, wgsl_thread() - member() + source);
  }
};

template <class Curve>
struct ClearInTeam {
  static constexpr uint32_t kThreads = ThreadTeam::kMembers * ThreadTeam::kInGroup;

  const Point<Curve>* mapped;
  uint32_t elements, count;
  Point<Curve>* points;

  // Spare teams repeat the last item, since all meet at barriers.
  void operator()(uint32_t group, uint32_t thread) const {
    using Law = math::TeamLaw<ThreadTeam>;
    const uint32_t item = group * ThreadTeam::kInGroup + thread / ThreadTeam::kMembers;
    const auto own = [&](auto& a) LUX_INLINE_LAMBDA { return &a.c0 + thread % 2; };
    const auto element = [&](uint32_t i) LUX_INLINE_LAMBDA {
      const Point<Curve>& p = mapped[std::min(item, count - 1) * elements + i];
      return Law::from_jacobian(
          {load_aligned<Fp>(own(p.x)), load_aligned<Fp>(own(p.y)), load_aligned<Fp>(own(p.z))});
    };
    const math::Jacobian<Fp> p = Law::to_jacobian(cleared_sum_var<Curve, Law>(elements, element));
    if (item >= count || ThreadTeam::member() >= 2) return;
    store_aligned(own(points[item].x), p.x);
    store_aligned(own(points[item].y), p.y);
    store_aligned(own(points[item].z), p.z);
  }
};

template <class Curve>
struct Spoil {
  LuxMapTask task;

  void operator()(uint32_t item) const { spoil_unless_canonical<Curve, uint32_t>(task, item); }
};

namespace {

// The mapped elements of so many items fit any adapter's binding.
constexpr size_t kChunkItems = size_t{1} << 17;

// The threads of an item, and the instructions of each thread.
struct Work {
  size_t members;
  double element, item;

  explicit Work(LuxGroup group) : members(group == LUX_GROUP_BLS12_381_G2 ? ThreadTeam::kMembers : 1) {
    constexpr double kOfFieldProduct = 1200, kTeamsWait = 0.25;
    const MapProducts products(group);
    element = kOfFieldProduct * products.element;
    item = kOfFieldProduct * products.item * (members > 1 ? kTeamsWait : 1);
  }
};

// Items [first, first + count).
template <class Curve>
void map_chunk(Device& device, LuxMapTask task, size_t first, uint32_t count) {
  constexpr double kSpoilCost = 1000;
  const Work work(task.group);
  const size_t elements = size_t{count} * task.elements;
  const size_t item_bytes = task.elements * Curve::kDegree * LUX_MAP_INTEGER_BYTES;
  Point<Curve>* points = window(device, static_cast<Point<Curve>*>(task.points.data) + first, count);
  task.points.data = points;
  task.integers.data = window(device, bytes_of(task.integers) + first * item_bytes, count * item_bytes);

  const Scratch<Point<Curve>> mapped(device, elements);
  for_each(device, elements, MapElement<Curve>{task.integers.data, mapped.data()}, work.element);
  if constexpr (Curve::kDegree == 2) {
    for_groups(device, divide_up(count, ThreadTeam::kInGroup),
               ClearInTeam<Curve>{mapped.data(), task.elements, count, points}, work.item);
  } else {
    for_each(device, count, ClearAlone<Curve>{mapped.data(), task.elements, points}, work.item);
  }
  if (task.strict) for_each(device, count, Spoil<Curve>{task}, kSpoilCost);
}

}  // namespace

void map_to_points(Device& device, const LuxMapTask* task) {
  const auto map =
      task->group == LUX_GROUP_BLS12_381_G2 ? map_chunk<math::Bls12381G2> : map_chunk<math::Bls12381G1>;
  for (size_t first = 0; first < task->count; first += kChunkItems)
    map(device, *task, first, std::min(kChunkItems, task->count - first));
}

double map_seconds(LuxQueue* queue, LuxGroup group, size_t count, uint32_t elements) {
  const Work work(group);
  return expected_seconds(*queue, 0, static_cast<double>(count * elements), work.element) +
         expected_seconds(*queue, 0, static_cast<double>(count * work.members), work.item);
}

}  // namespace lux::webgpu::hash_to_curve
