// A LuxPointTask as the jobs that the backends run.
#pragma once

#include <lux/gpu/plugin/curve.h>

#include <vector>

#include "common/buffer.hpp"
#include "common/error.hpp"
#include "common/host.hpp"
#include "common/point_sizes.hpp"

namespace lux {

// A fixed base's table is that of math/curve/fixed_base.hpp, in LUX_POINTS_XY.
enum class TableRole : uint8_t {
  kNone,
  kFill,  // `points` holds the rows' entries 1, and `out` is the table
  kUse,   // `points` is the table
};

constexpr bool checks_subgroup(LuxPointStep step) {
  return step == LUX_STEP_SUBGROUP || step == LUX_STEP_GENERATOR;
}

// With a fixed base and no table, the stride of `points` is 0.
struct PointJob : LuxPointTask {
  TableRole role = TableRole::kNone;
  uint32_t width = 0, rows = 0;

  // Whether z is 1 or 0 in every result before it is normalised.
  constexpr bool stays_affine() const {
    return (step == LUX_STEP_KEEP || checks_subgroup(step)) && points.format != LUX_POINTS_JACOBIAN;
  }
  constexpr bool can_fail() const { return verdicts.size == 0 && role == TableRole::kNone; }
  // The point that an item reads.
  constexpr size_t source_of(size_t item) const { return item >> source_shift(); }
  constexpr uint32_t source_shift() const { return role == TableRole::kFill ? width : 0; }
  // The size of one point. Within a backend Ed25519 has LUX_POINTS_XY too.
  constexpr size_t size_of(const LuxPoints& array) const {
    return array.format == LUX_POINTS_XY ? 2 * coordinate_bytes(group) : point_bytes(group, array.format);
  }
};

// What is wrong with an item. Of all that a job finds, it reports the one with the lowest key.
enum class Fault : uint8_t { kPoint, kAddend, kSubgroup, kInfinity };

inline constexpr uint64_t kNoFault = UINT64_MAX;

constexpr uint64_t fault_key(size_t item, Fault fault) {
  return uint64_t{item} << 2 | static_cast<uint8_t>(fault);
}

inline void report_fault(const PointJob& job, uint64_t key) {
  if (key == kNoFault) return;
  const auto fault = static_cast<Fault>(key & 3);
  const char* name = job.step == LUX_STEP_ADD         ? (fault == Fault::kAddend ? "b" : "a")
                     : job.step == LUX_STEP_MUL_FIXED ? "base"
                                                      : "points";
  fail(LUX_ERROR_INVALID_ARGUMENT, name, "[", key >> 2, "] is ",
       fault == Fault::kSubgroup   ? "outside the subgroup"
       : fault == Fault::kInfinity ? "infinity"
                                   : "not a point of the curve");
}

// Rough costs, in products of coordinates.
inline constexpr double kAdditionProducts = 11, kMultipleProducts = 2200;

// The fastest table for `count` multiples of a fixed base. Its width is 0 if that is none.
struct TableShape {
  uint32_t width = 0, rows = 0;
  double products;

  TableShape(LuxGroup group, size_t count) : products(kMultipleProducts * static_cast<double>(count)) {
    constexpr uint32_t kWidest = 12;
    const size_t bits = group == LUX_GROUP_SECP256K1 || group == LUX_GROUP_ED25519   ? 256
                        : group == LUX_GROUP_BN254_G1 || group == LUX_GROUP_BN254_G2 ? 254
                                                                                     : 255;
    for (uint32_t w = 2; w <= kWidest; ++w) {
      const auto row_count = static_cast<uint32_t>(divide_up(bits, w));
      const double filling = kMultipleProducts + (18.0 * w + 10) * (1 << w);
      const double total = row_count * (filling + kAdditionProducts * static_cast<double>(count));
      if (total >= products) continue;
      width = w;
      rows = row_count;
      products = total;
    }
  }
};

constexpr bool is_quadratic(LuxGroup group) { return coordinate_bytes(group) > 48; }

// The work of a product of coordinates, in products of 256-bit integers mod a prime.
constexpr double product_weight(LuxGroup group) {
  const double base = static_cast<double>(coordinate_bytes(group)) / (is_quadratic(group) ? 64 : 32);
  return base * base * (is_quadratic(group) ? 2.7 : 1);
}

// The work of a task, in products of 256-bit integers mod a prime, by which a backend estimates its time.
inline double expected_products(const LuxPointTask& task) {
  const bool quadratic = is_quadratic(task.group);
  const double weight = product_weight(task.group);
  if (task.step == LUX_STEP_MUL_FIXED) return weight * TableShape(task.group, task.count).products;

  const auto reading = [&](const LuxPoints& points) {
    const bool root = task.group == LUX_GROUP_ED25519 || points.format == LUX_POINTS_ZCASH_COMPRESSED ||
                      points.format == LUX_POINTS_SEC1_COMPRESSED;
    return root ? 350.0 : 10.0;
  };
  double each = reading(task.points) + 10;
  if (checks_subgroup(task.step))
    each += task.group == LUX_GROUP_ED25519 ? kMultipleProducts : quadratic ? 600 : 1000;
  if (task.step == LUX_STEP_ADD) each += reading(task.addends) + kAdditionProducts;
  if (task.step == LUX_STEP_MUL) each += kMultipleProducts;
  return weight * each * static_cast<double>(task.count);
}

// Calls run(job) for each job of the task. allocate(size) gives device memory that outlasts them. Up to
// `at_once` multiples take no longer than one, and so gain nothing from a table.
template <class Allocate, class Run>
void run_jobs(const LuxPointTask& task, size_t at_once, const Allocate& allocate, const Run& run) {
  PointJob job{task};
  if (task.step != LUX_STEP_MUL_FIXED) return run(job);
  job.points.stride = 0;
  const TableShape shape(task.group, task.count);
  if (shape.width == 0 || task.count <= at_once) return run(job);

  const size_t size = 2 * coordinate_bytes(task.group), entries = size_t{shape.rows} << shape.width;
  const LuxBuffer room = allocate((entries + shape.rows) * size);
  const LuxPoints table{slice(room, 0, entries * size), LUX_POINTS_XY, size};
  const LuxPoints firsts{slice(room, entries * size, shape.rows * size), LUX_POINTS_XY, size};
  // Each row's weight is below the order, so it counts as the integer that it is.
  std::vector<uint8_t> weights(size_t{shape.rows} * LUX_SCALAR_BYTES);
  for (size_t row = 0; row < shape.rows; ++row) {
    weights[row * LUX_SCALAR_BYTES + row * shape.width / 8] = 1 << row * shape.width % 8;
  }
  const LuxScalars scalars{describe(weights.data(), weights.size(), LUX_MEMORY_HOST), LUX_SCALARS_PLAIN};
  run({{task.step, task.group, shape.rows, job.points, {}, scalars, firsts, {}}});
  run({{task.step, task.group, entries, firsts, {}, {}, table, {}},
       TableRole::kFill,
       shape.width,
       shape.rows});
  job.points = table;
  run({static_cast<const LuxPointTask&>(job), TableRole::kUse, shape.width, shape.rows});
}

}  // namespace lux
