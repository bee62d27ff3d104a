#include "api/hash_to_curve/points.hpp"
#include "api/operands.hpp"

using namespace lux;
using namespace lux::core;

namespace {

void check_hashable(LuxGroup group) {
  require(group == LUX_GROUP_BLS12_381_G1 || group == LUX_GROUP_BLS12_381_G2, "group ", group,
          " is not G1 or G2 of BLS12-381");
}

template <class Seconds>
Steps routed(LuxGPU* gpu, LuxStream* stream, std::initializer_list<LuxBuffer> buffers,
             const Seconds& seconds) {
  return {route(gpu, stream, LUX_OP_HASH_TO_CURVE, buffers, seconds), {LUX_OP_CURVE}};
}

// A call with any buffer in host memory returns with its results written.
void finish(const Steps& steps, std::initializer_list<LuxBuffer> buffers) {
  if (std::ranges::any_of(buffers, [](const LuxBuffer& b) { return b.size != 0 && !on_device(b); }))
    steps.queue->sync();
}

void hash(LuxGPU* gpu, LuxGroup group, Suite suite, const void* tag_bytes, size_t tag_size,
          const LuxStrings& messages, size_t count, LuxPoints out, LuxStream* stream) {
  const Queue& queue = *queue_of(gpu, stream);
  check_hashable(group);
  out = checked_points(queue, group, out, count, "out");
  if (count == 0) return;
  const Tag tag = checked_tag(tag_bytes, tag_size);
  const Runs runs = checked_runs(queue, messages.runs, count, "messages.runs");
  const LuxBuffer data = checked_buffer(queue, messages.data, runs.end(), "messages.data");
  require(!overlap(out.data, data), "out overlaps messages.data");

  const Steps steps = routed(gpu, stream, {data, messages.runs.offsets, out.data}, [&](const Route& where) {
    return hash_to_points_seconds(where, group, runs, suite);
  });
  hash_to_points(steps, group, tag, data, runs, out, suite);
  finish(steps, {data, messages.runs.offsets});
}

void map(LuxGPU* gpu, LuxGroup group, LuxBuffer elements, size_t count, LuxPoints out, LuxBuffer verdicts,
         LuxStream* stream) {
  const Queue& queue = *queue_of(gpu, stream);
  check_hashable(group);
  const size_t size = size_t{integers_in_element(group)} * LUX_MAP_INTEGER_BYTES;
  elements = checked_buffer(queue, elements, byte_size(count, size, "count"), "elements");
  out = checked_points(queue, group, out, count, "out");
  const bool has_verdicts = verdicts.data != nullptr || verdicts.size != 0;
  verdicts = checked_buffer(queue, verdicts, has_verdicts ? count : 0, "verdicts");
  require(!overlap(out.data, elements), "out overlaps elements");
  require(!overlap(verdicts, elements), "verdicts overlaps elements");
  require(!overlap(verdicts, out.data), "verdicts overlaps out");
  if (count == 0) return;

  const Steps steps = routed(gpu, stream, {elements, out.data, verdicts}, [&](const Route& where) {
    return map_to_points_seconds(where, group, count, 1);
  });
  for (size_t first = 0; first < count; first += LUX_HASH_TO_CURVE_TASK_LIMIT) {
    const size_t some = std::min<size_t>(LUX_HASH_TO_CURVE_TASK_LIMIT, count - first);
    const LuxBuffer given = slice(elements, first * size, some * size);
    const Temporary copy = on_device(given) ? Temporary() : steps.upload(given);
    std::vector<uint8_t> good(has_verdicts ? 0 : some);
    map_to_points(steps, {group, some, 1, true, on_device(given) ? given : copy.buffer(), {}},
                  some_points(group, out, first, some),
                  has_verdicts ? slice(verdicts, first, some) : host_array(good));
    const size_t bad = std::ranges::find(good, 0) - good.begin();
    require(bad == good.size(), "elements[", first + bad, "] has an integer that is not below the prime");
  }
  finish(steps, {elements});
}

}  // namespace

LuxError lux_hash_to_curve(LuxGPU* gpu, LuxGroup group, const void* tag, size_t tag_size, LuxStrings messages,
                           size_t count, LuxPoints out, LuxStream* stream) {
  return guard(__func__,
               [&] { hash(gpu, group, Suite::kRandomOracle, tag, tag_size, messages, count, out, stream); });
}

LuxError lux_encode_to_curve(LuxGPU* gpu, LuxGroup group, const void* tag, size_t tag_size,
                             LuxStrings messages, size_t count, LuxPoints out, LuxStream* stream) {
  return guard(__func__,
               [&] { hash(gpu, group, Suite::kNonUniform, tag, tag_size, messages, count, out, stream); });
}

LuxError lux_map_to_curve(LuxGPU* gpu, LuxGroup group, LuxBuffer elements, size_t count, LuxPoints out,
                          LuxBuffer verdicts, LuxStream* stream) {
  return guard_verdicts(__func__, gpu, stream, verdicts, count,
                        [&] { map(gpu, group, elements, count, out, verdicts, stream); });
}
