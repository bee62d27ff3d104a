#include <lux/gpu/zk/curve.h>

#include "api/operands.hpp"

using namespace lux;
using namespace lux::core;

namespace {

// An input of the call, which `out` may replace point by point.
LuxPoints checked_input(const Queue& queue, const LuxPointTask& task, const LuxPoints& given,
                        const char* name) {
  const bool single = task.step == LUX_STEP_MUL_FIXED;
  const LuxPoints in =
      checked_points(queue, task.group, given, single ? std::min<size_t>(task.count, 1) : task.count, name);
  const bool in_place = !single && in.data.data == task.out.data.data && in.stride == task.out.stride;
  require(in_place || !overlap(task.out.data, in.data), "out overlaps ", name,
          single ? "" : ", and differs from it in address or stride");
  require(!overlap(task.verdicts, in.data), "verdicts overlaps ", name);
  return in;
}

// `task` holds the caller's arguments, as they came.
void run(LuxGPU* gpu, LuxPointTask task, LuxStream* stream, bool has_out = true) {
  const Queue& queue = *queue_of(gpu, stream);
  check_group(task.group);
  if (has_out) task.out = checked_points(queue, task.group, task.out, task.count, "out");
  const bool has_verdicts = task.verdicts.data != nullptr || task.verdicts.size != 0;
  task.verdicts = checked_buffer(queue, task.verdicts, has_verdicts ? task.count : 0, "verdicts");
  require(!overlap(task.verdicts, task.out.data), "verdicts overlaps out");

  const bool adds = task.step == LUX_STEP_ADD, fixed = task.step == LUX_STEP_MUL_FIXED;
  task.points = checked_input(queue, task, task.points, adds ? "a" : fixed ? "base" : "points");
  if (adds) task.addends = checked_input(queue, task, task.addends, "b");
  if (fixed || task.step == LUX_STEP_MUL) {
    task.scalars = checked_scalars(queue, task.scalars, task.count, "scalars");
    require(!overlap(task.out.data, task.scalars.data), "out overlaps scalars");
  }
  if (task.count == 0) return;

  const Route where = route(
      gpu, stream, LUX_OP_CURVE,
      {task.points.data, task.addends.data, task.scalars.data, task.out.data, task.verdicts},
      [&](const Route& candidate) { return candidate.table.curve->seconds(candidate.handle(), &task); });
  check(where.table.curve->run(where.handle(), &task));
}

LuxError convert(const char* function, LuxGPU* gpu, LuxGroup group, const LuxPoints& points, size_t count,
                 uint32_t flags, const LuxPoints* out, const LuxBuffer& verdicts, LuxStream* stream) {
  return guard_verdicts(function, gpu, stream, verdicts, count, [&] {
    require((flags & ~LUX_POINTS_ANY_SUBGROUP) == 0, "flags ", flags, " has unknown bits");
    const LuxPointStep step = flags != 0 || has_prime_order(group) ? LUX_STEP_KEEP : LUX_STEP_SUBGROUP;
    run(gpu, {step, group, count, points, {}, {}, out != nullptr ? *out : LuxPoints{}, verdicts}, stream,
        out != nullptr);
  });
}

LuxError add(const char* function, LuxGPU* gpu, LuxGroup group, const LuxPoints& a, const LuxPoints& b,
             size_t count, const LuxPoints& out, LuxStream* stream = nullptr) {
  return guard(function, [&] { run(gpu, {LUX_STEP_ADD, group, count, a, b, {}, out, {}}, stream); });
}

LuxError multiply(const char* function, LuxPointStep step, LuxGPU* gpu, LuxGroup group,
                  const LuxPoints& points, const LuxScalars& scalars, size_t count, const LuxPoints& out,
                  LuxStream* stream = nullptr) {
  return guard(function, [&] { run(gpu, {step, group, count, points, {}, scalars, out, {}}, stream); });
}

// The arrays of lux/gpu.h.
LuxPoints jacobian(const void* points) { return {lux_host_buffer(points, SIZE_MAX), LUX_POINTS_JACOBIAN, 0}; }
LuxScalars plain(const void* scalars) { return {lux_host_buffer(scalars, SIZE_MAX), LUX_SCALARS_PLAIN}; }

LuxGroup bls12_381(bool is_g2) { return is_g2 ? LUX_GROUP_BLS12_381_G2 : LUX_GROUP_BLS12_381_G1; }
LuxGroup bn254(bool is_g2) { return is_g2 ? LUX_GROUP_BN254_G2 : LUX_GROUP_BN254_G1; }

}  // namespace

size_t lux_point_bytes(LuxGroup group, LuxPointFormat format) { return point_bytes(group, format); }

LuxError lux_points_convert(LuxGPU* gpu, LuxGroup group, LuxPoints points, size_t count, uint32_t flags,
                            LuxPoints out, LuxBuffer verdicts, LuxStream* stream) {
  return convert(__func__, gpu, group, points, count, flags, &out, verdicts, stream);
}

LuxError lux_points_check(LuxGPU* gpu, LuxGroup group, LuxPoints points, size_t count, LuxBuffer verdicts,
                          LuxStream* stream) {
  return convert(__func__, gpu, group, points, count, 0, nullptr, verdicts, stream);
}

LuxError lux_points_add(LuxGPU* gpu, LuxGroup group, LuxPoints a, LuxPoints b, size_t count, LuxPoints out,
                        LuxStream* stream) {
  return add(__func__, gpu, group, a, b, count, out, stream);
}

LuxError lux_points_mul(LuxGPU* gpu, LuxGroup group, LuxPoints points, LuxScalars scalars, size_t count,
                        LuxPoints out, LuxStream* stream) {
  return multiply(__func__, LUX_STEP_MUL, gpu, group, points, scalars, count, out, stream);
}

LuxError lux_points_mul_fixed(LuxGPU* gpu, LuxGroup group, LuxPoints base, LuxScalars scalars, size_t count,
                              LuxPoints out, LuxStream* stream) {
  return multiply(__func__, LUX_STEP_MUL_FIXED, gpu, group, base, scalars, count, out, stream);
}

LuxError lux_bls12_381_add(LuxGPU* gpu, const void* a, const void* b, void* out, size_t count, bool is_g2) {
  return add(__func__, gpu, bls12_381(is_g2), jacobian(a), jacobian(b), count, jacobian(out));
}

LuxError lux_bls12_381_mul(LuxGPU* gpu, const void* points, const void* scalars, void* out, size_t count,
                           bool is_g2) {
  return multiply(__func__, LUX_STEP_MUL, gpu, bls12_381(is_g2), jacobian(points), plain(scalars), count,
                  jacobian(out));
}

LuxError lux_bn254_add(LuxGPU* gpu, const void* a, const void* b, void* out, size_t count, bool is_g2) {
  return add(__func__, gpu, bn254(is_g2), jacobian(a), jacobian(b), count, jacobian(out));
}

LuxError lux_bn254_mul(LuxGPU* gpu, const void* points, const void* scalars, void* out, size_t count,
                       bool is_g2) {
  return multiply(__func__, LUX_STEP_MUL, gpu, bn254(is_g2), jacobian(points), plain(scalars), count,
                  jacobian(out));
}
