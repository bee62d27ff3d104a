// Hashing to BLS12-381, as a step of other calls. Their Steps need LUX_OP_HASH_TO_CURVE and LUX_OP_CURVE.
#pragma once

#include <lux/gpu/plugin/hash_to_curve.h>

#include <span>

#include "api/steps.hpp"
#include "core/runs.hpp"

namespace lux::core {

using Tag = std::span<const uint8_t>;

// The arguments `tag` and `tag_size`. It refuses an empty one.
Tag checked_tag(const void* tag, size_t tag_size);

// RFC 9380's RO and NU suites. The value counts a message's field elements.
enum class Suite : uint8_t { kNonUniform = 1, kRandomOracle = 2 };

// Writes a point of the subgroup for each run of `data`, which may lie in any memory; there may be any number
// of them. `out` is in any memory and format, with its real stride, such as dense_points(group, buffer). With
// `data` and `out` in device memory, and no offsets, it only queues.
void hash_to_points(const Steps& steps, LuxGroup group, Tag tag, const LuxBuffer& data, const Runs& messages,
                    const LuxPoints& out, Suite suite = Suite::kRandomOracle);

// The expected time of that, for `data` in host memory.
double hash_to_points_seconds(const Route& where, LuxGroup group, const Runs& messages,
                              Suite suite = Suite::kRandomOracle);

constexpr uint32_t integers_in_element(LuxGroup group) { return group == LUX_GROUP_BLS12_381_G2 ? 2 : 1; }

// Runs `task`, whose `points` are not set, and writes its results as Steps::convert() does.
void map_to_points(const Steps& steps, LuxMapTask task, const LuxPoints& out, const LuxBuffer& verdicts);
double map_to_points_seconds(const Route& where, LuxGroup group, size_t count, uint32_t elements);

}  // namespace lux::core
