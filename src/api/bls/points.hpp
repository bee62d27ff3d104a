// The steps of lux/gpu/plugin/bls.h on arrays of any size. A LuxBuffer of points holds dense LUX_POINTS_XY in
// device memory: points of the subgroup, or bad ones, which make what they enter bad.
#pragma once

#include <lux/gpu/plugin/bls.h>

#include <span>

#include "api/steps.hpp"
#include "common/host.hpp"
#include "core/runs.hpp"

namespace lux::core::bls {

inline constexpr LuxGroup kKeyGroup = LUX_GROUP_BLS12_381_G1, kSignatureGroup = LUX_GROUP_BLS12_381_G2;

inline Steps steps_on(const Route& where) {
  return {where, {LUX_OP_CURVE, LUX_OP_HASH_TO_CURVE, LUX_OP_PAIRING}};
}

constexpr size_t xy_bytes(LuxGroup group, size_t count = 1) {
  return count * point_bytes(group, LUX_POINTS_XY);
}

inline LuxPoints xy_points(LuxGroup group, const LuxBuffer& points, size_t first, size_t count) {
  return some_points(group, dense_points(group, points), first, count);
}

// Their count if all are true.
inline size_t first_false(std::span<const uint8_t> verdicts) {
  return std::ranges::find(verdicts, 0) - verdicts.begin();
}

// Calls body(first, count) for consecutive pieces of runs [begin, end). A piece has at most `most` runs and
// elements, unless it is one run.
template <class Body>
void for_each_piece(const Runs& runs, size_t begin, size_t end, size_t most, const Body& body) {
  for (size_t first = begin, next = 0; first < end; first = next) {
    const size_t last = std::min(end, first + most);
    for (next = first + 1; next < last && runs.start(next + 1) - runs.start(first) <= most;) ++next;
    body(first, next - first);
  }
}

// The argument `name`. Each run is short enough for 32-bit offsets.
Runs checked_short_runs(const Queue& queue, const LuxRuns& runs, size_t count, const char* name);
// Those of `count` runs from `first`, counted from 0.
std::vector<uint32_t> offsets_of(const Runs& runs, size_t first, size_t count);

Temporary gather(const Steps& steps, LuxGroup group, const LuxBuffer& points,
                 std::span<const uint32_t> indices);

// Writes the first points, each times its weight.
void weigh(const Steps& steps, LuxGroup group, const LuxBuffer& points, std::span<const uint64_t> weights,
           const LuxPoints& out);

// Writes the sum of each run of the points, or if there are `indices`, of the points that those name. They
// are uint32_t in any memory. An empty run is bad. `verdicts` may be left out.
void sum_runs(const Steps& steps, LuxGroup group, const LuxBuffer& points, const LuxBuffer& indices,
              std::vector<uint32_t> offsets, const LuxPoints& out, const LuxBuffer& verdicts = {});

double weigh_seconds(const Route& where, LuxGroup group, size_t count);
double sum_seconds(const Route& where, LuxGroup group, size_t runs, size_t terms);

// Fails with the reason why point `index` of the argument `name` is bad under LUX_STEP_GENERATOR.
[[noreturn]] void refuse_bad_point(const Steps& steps, LuxGroup group, const LuxPoints& points, size_t index,
                                   const char* name);

}  // namespace lux::core::bls
