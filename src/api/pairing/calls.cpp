#include "api/operands.hpp"
#include "api/pairing/pieces.hpp"

using namespace lux;
using namespace lux::core;

namespace {

// The points of one group, which are the argument `name`.
struct Side {
  LuxGroup group;
  LuxPoints points;
  const char* name;
};

// The checked arguments of a call with `count` products.
struct Products {
  Products(const Queue& queue, LuxCurve on, const LuxPoints& g1, const LuxPoints& g2, const LuxRuns& runs,
           size_t count, const char* g1_name = "g1", const char* g2_name = "g2")
      : curve(on), sides{{g1_of(on), g1, g1_name}, {g2_of(on), g2, g2_name}} {
    check_pairing_curve(curve);
    pairs = checked_runs(queue, runs, count, "pairs");
    offsets = runs.offsets;
    for (Side& side : sides)
      side.points = checked_points(queue, side.group, side.points, pairs.end(), side.name);
  }

  LuxBuffer checked_output(const Queue& queue, LuxBuffer out, size_t each, const char* name) const {
    out = checked_buffer(queue, out, byte_size(pairs.count, each, "count"), name);
    for (const Side& side : sides) require(!overlap(out, side.points.data), name, " overlaps ", side.name);
    return out;
  }

  Steps steps(LuxGPU* gpu, const LuxBuffer& out, LuxStream* stream) const {
    const size_t count = pairs.end() - pairs.start(0);
    const auto seconds = [&](const Route& where) {
      double total = where.table.pairing->seconds(where.handle(), curve, count, pairs.count);
      for (const Side& side : sides)
        total += Steps::convert_seconds(where, LUX_STEP_SUBGROUP, side.group, side.points, count);
      return total;
    };
    return {route(gpu, stream, LUX_OP_PAIRING, {sides[0].points.data, sides[1].points.data, offsets, out},
                  seconds),
            {LUX_OP_CURVE}};
  }

  LuxCurve curve;
  Side sides[2];
  Runs pairs;
  LuxBuffer offsets{};
};

// The points of a piece, as a task takes them.
struct ReadPairs {
  ReadPairs(const Steps& steps, const Products& products, const PairingPieces& piece) {
    const size_t count = piece.pair_count();
    const Temporary verdicts = steps.allocate(2 * count);
    for (size_t s = 0; s < 2; ++s) {
      const Side& side = products.sides[s];
      points[s] = steps.allocate(count * point_bytes(side.group, LUX_POINTS_XY));
      steps.convert(LUX_STEP_SUBGROUP, side.group,
                    some_points(side.group, side.points, piece.first_pair(), count), count,
                    dense_points(side.group, points[s].buffer()), slice(verdicts.buffer(), s * count, count));
    }
    good = steps.download(verdicts.buffer());
  }

  bool is_good(size_t side, size_t i) const { return good[side * (good.size() / 2) + i] != 0; }

  Temporary points[2];
  std::vector<uint8_t> good;
};

[[noreturn]] void refuse_point(const Steps& steps, const Side& side, size_t index) {
  fail(LUX_ERROR_INVALID_ARGUMENT, side.name, "[", index, "] is ",
       steps.fault_of(side.group, side.points, index));
}

void write_values(LuxGPU* gpu, const Products& products, const LuxBuffer& values, LuxStream* stream) {
  if (products.pairs.count == 0) return;
  const Steps steps = products.steps(gpu, values, stream);
  const size_t each = gt_bytes(products.curve);
  for (PairingPieces piece(steps, products.curve, products.pairs); piece.next();) {
    const ReadPairs read(steps, products, piece);
    for (size_t i = 0; i < piece.pair_count(); ++i) {
      for (size_t s = 0; s < 2; ++s) {
        if (!read.is_good(s, i)) refuse_point(steps, products.sides[s], piece.first_pair() + i);
      }
    }
    std::vector<uint8_t> finished(piece.finished_count() * each);
    piece.multiply(read.points[0].buffer(), read.points[1].buffer(), finished.data(), nullptr);
    steps.copy(slice(values, piece.first_product() * each, finished.size()), host_array(finished));
  }
}

void write_verdicts(LuxGPU* gpu, const Products& products, const LuxBuffer& verdicts, LuxStream* stream) {
  if (products.pairs.count == 0) return;
  const Steps steps = products.steps(gpu, verdicts, stream);
  std::vector<uint8_t> is_one(products.pairs.count);
  std::vector<bool> has_bad_point(products.pairs.count);
  for (PairingPieces piece(steps, products.curve, products.pairs); piece.next();) {
    const ReadPairs read(steps, products, piece);
    for (size_t i = 0; i < piece.pair_count(); ++i) {
      if (!read.is_good(0, i) || !read.is_good(1, i)) has_bad_point[piece.product_of(i)] = true;
    }
    piece.multiply(read.points[0].buffer(), read.points[1].buffer(), nullptr, &is_one[piece.first_product()]);
  }
  for (size_t i = 0; i < is_one.size(); ++i) {
    if (has_bad_point[i]) is_one[i] = 0;
  }
  steps.copy(verdicts, host_array(is_one));
}

LuxPoints affine(const void* points) { return {lux_host_buffer(points, SIZE_MAX), LUX_POINTS_AFFINE, 0}; }

}  // namespace

LuxError lux_pairing(LuxGPU* gpu, LuxCurve curve, LuxPoints g1, LuxPoints g2, LuxRuns pairs, size_t count,
                     LuxBuffer values, LuxStream* stream) {
  return guard(__func__, [&] {
    const Queue& queue = *queue_of(gpu, stream);
    const Products products(queue, curve, g1, g2, pairs, count);
    write_values(gpu, products, products.checked_output(queue, values, gt_bytes(curve), "values"), stream);
  });
}

LuxError lux_pairing_check(LuxGPU* gpu, LuxCurve curve, LuxPoints g1, LuxPoints g2, LuxRuns pairs,
                           size_t count, LuxBuffer verdicts, LuxStream* stream) {
  return guard_verdicts(__func__, gpu, stream, verdicts, count, [&] {
    const Queue& queue = *queue_of(gpu, stream);
    const Products products(queue, curve, g1, g2, pairs, count);
    write_verdicts(gpu, products, products.checked_output(queue, verdicts, 1, "verdicts"), stream);
  });
}

LuxError lux_bls12_381_pairing(LuxGPU* gpu, const void* g1_points, const void* g2_points, void* out,
                               size_t count) {
  return guard(__func__, [&] {
    const Queue& queue = *queue_of(gpu, nullptr);
    if (count == 0 && out == nullptr) return;
    byte_size(count, point_bytes(LUX_GROUP_BLS12_381_G2, LUX_POINTS_AFFINE), "count");
    const Products products(queue, LUX_CURVE_BLS12_381, affine(g1_points), affine(g2_points), {{}, count}, 1,
                            "g1_points", "g2_points");
    const LuxBuffer value = lux_host_buffer(out, LUX_BLS12_381_GT_BYTES);
    write_values(gpu, products, products.checked_output(queue, value, value.size, "out"), nullptr);
  });
}
