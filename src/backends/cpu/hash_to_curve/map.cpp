// A LuxMapTask with one element, and then one item, to a lane. A few items take a whole vector each where
// that is faster.
#include "backends/cpu/hash_to_curve/steps.hpp"
#include "backends/cpu/wide_field.hpp"
#include "backends/map_layout.hpp"
#include "common/host.hpp"
#include "math/hash_to_curve/team_law.hpp"

namespace lux::cpu::LUX_LEVEL {
namespace {

using namespace math;

using One = MontgomeryField<Bls12381::Base, uint64_t>;
using Wide = WideField<Bls12381::Base>;
constexpr size_t kWidth = kLanes<WideLimb>;
// A vector costs as much as this many items alone, so fewer are not worth one.
constexpr size_t kFewestForLanes = kWidth == 8 ? 2 : 3;
constexpr size_t kFewestPastTeams = 4;  // the same, where a team can take an item

struct LaneTeam {
  using Fp = Wide;
  static LUX_INLINE LaneLimb member() { return hn::Iota(LaneLimb::Tag{}, 0); }
  static LUX_INLINE LaneLimb read(LaneLimb limb, LaneLimb source) {
    return hn::TableLookupLanes(limb.v, hn::IndicesFromVec(LaneLimb::Tag{}, source.v));
  }
};

template <class Curve>
using Mapped = Affine<Extension<Curve, One>>;
template <class Curve>
using Result = Jacobian<Extension<Curve, One>>;

// The elements from `first`: `count` of them, which fit the lanes of Fp.
template <class Curve, class Fp>
[[gnu::noinline]] void map_elements(const LuxMapTask& task, size_t first, size_t count, Mapped<Curve>* out) {
  using Limb = typename Fp::Limb;
  const auto integer = [&](size_t part) {
    return gather<Integer512<Limb>, Limb>([&](size_t lane) {
      return read_map_integer<uint64_t>(task.integers.data,
                                        (first + std::min(lane, count - 1)) * Curve::kDegree + part);
    });
  };
  store_lanes(out, map_to_isogenous<Curve, Fp>(integer), count);
}

// The same for `count` items and their elements.
template <class Curve, class Fp, class F = Extension<Curve, Fp>>
[[gnu::noinline]] Jacobian<F> images(const Mapped<Curve>* mapped, size_t elements, size_t count) {
  const auto element = [&](size_t i) {
    return from_words<Affine<F>>(load_words<typename Fp::Limb, Stored<Affine<F>>::kWords>(
        mapped + i, count, elements * sizeof *mapped));
  };
  return image_of_sum_var<Curve, F>(element, elements == 2);
}

template <class Curve, class Fp, class F = Extension<Curve, Fp>>
[[gnu::noinline]] void finish(const Mapped<Curve>* mapped, size_t elements, size_t count,
                              Result<Curve>* out) {
  const Jacobian<F> p =
      clear_cofactor_var<Curve, SoloLaw<Curve, F>>(images<Curve, Fp>(mapped, elements, count));
  for (const auto& [to, from] : {std::pair{&out->x, &p.x}, {&out->y, &p.y}, {&out->z, &p.z}}) {
    store_words(to, to_words(*from), count, sizeof *out);
  }
}

template <class Curve, class Team>
[[gnu::noinline]] void finish_in_team(const Mapped<Curve>* mapped, size_t elements, Result<Curve>* out) {
  using Law = TeamLaw<Team>;
  using Fp = typename Team::Fp;
  const auto spread = [](const Quadratic<One>& a) {
    return from_words<Fp>(
        load_each<WideLimb, One::kLimbs>([&](size_t lane) { return lane % 2 == 0 ? &a.c0 : &a.c1; }));
  };
  const Result<Curve> image = images<Curve, One>(mapped, elements, 1);
  const Jacobian<Fp> p = Law::to_jacobian(clear_cofactor_var<Curve, Law>(
      Law::from_jacobian({spread(image.x), spread(image.y), spread(image.z)})));
  for (const auto& [to, from] : {std::pair{&out->x, &p.x}, {&out->y, &p.y}, {&out->z, &p.z}}) {
    store_lanes(to, *from, 2);
  }
}

// Up to kWidth items.
template <class Curve>
void map_items(const LuxMapTask& task, size_t first, size_t count) {
  std::array<Mapped<Curve>, 2 * kWidth> mapped;
  const size_t each = task.elements;
  for (size_t done = 0; done < count * each;) {
    const size_t left = count * each - done, now = left < kFewestForLanes ? 1 : std::min(left, kWidth);
    (now == 1 ? map_elements<Curve, One> : map_elements<Curve, Wide>)(task, first * each + done, now,
                                                                      &mapped[done]);
    done += now;
  }

  Result<Curve>* out = static_cast<Result<Curve>*>(task.points.data) + first;
  constexpr bool kHasTeam = Curve::kDegree == 2 && kWidth == 8;
  if (count >= (kHasTeam ? kFewestPastTeams : kFewestForLanes)) {
    return finish<Curve, Wide>(mapped.data(), each, count, out);
  }
  for (size_t i = 0; i < count; ++i) {
    if constexpr (kHasTeam) {
      finish_in_team<Curve, LaneTeam>(&mapped[i * each], each, out + i);
    } else {
      finish<Curve, One>(&mapped[i * each], each, 1, out + i);
    }
  }
}

template <class Curve>
void map_all(const LuxMapTask& task) {
  parallel_ranges(task.count, task.count <= thread_count() ? 1 : kWidth, [&](size_t begin, size_t end) {
    for (size_t first = begin; first < end; first += kWidth) {
      map_items<Curve>(task, first, std::min(kWidth, end - first));
    }
    for (size_t i = begin; task.strict && i < end; ++i) spoil_unless_canonical<Curve, uint64_t>(task, i);
  });
}

}  // namespace

void map_to_points(LuxQueue*, const LuxMapTask* task) {
  (task->group == LUX_GROUP_BLS12_381_G2 ? map_all<Bls12381G2> : map_all<Bls12381G1>)(*task);
}

}  // namespace lux::cpu::LUX_LEVEL
