#include "api/hash_to_curve/points.hpp"

#include <string_view>

#include "common/host.hpp"

namespace lux::core {
namespace {

constexpr size_t kPiece = LUX_HASH_TO_CURVE_TASK_LIMIT;

// RFC 9380, section 5.3.3.
std::vector<uint8_t> short_form(Tag tag) {
  if (tag.size() <= LUX_EXPAND_TAG_LIMIT) return {tag.begin(), tag.end()};
  constexpr std::string_view kPrefix = "H2C-OVERSIZE-DST-";
  std::vector<uint8_t> input(kPrefix.size() + tag.size()), digest(32);
  std::ranges::copy(tag, std::ranges::copy(kPrefix, input.begin()).out);
  const LuxMessages message{host_array(input), {}, input.size(), 1};
  const Queue& cpu = *cpu_queue();
  check(cpu.backend().table().hash->hash(cpu.handle(), LUX_HASH_SHA256, &message, host_array(digest)));
  return digest;
}

double writing_seconds(const Route& where, LuxGroup group, size_t count) {
  return Steps::convert_seconds(where, LUX_STEP_KEEP, group, dense_points(group, {}, LUX_POINTS_JACOBIAN),
                                count);
}

}  // namespace

Tag checked_tag(const void* tag, size_t tag_size) {
  require(tag_size != 0, "tag is empty");
  require(tag != nullptr, "tag is NULL");
  return {static_cast<const uint8_t*>(tag), byte_size(tag_size, 1, "tag_size")};
}

void map_to_points(const Steps& steps, LuxMapTask task, const LuxPoints& out, const LuxBuffer& verdicts) {
  const Temporary points = steps.allocate(task.count * point_bytes(task.group, LUX_POINTS_JACOBIAN));
  task.points = points.buffer();
  check(steps.table.hash_to_curve->map(steps.handle(), &task));
  steps.convert(LUX_STEP_KEEP, task.group, dense_points(task.group, task.points, LUX_POINTS_JACOBIAN),
                task.count, out, verdicts);
}

double map_to_points_seconds(const Route& where, LuxGroup group, size_t count, uint32_t elements) {
  return where.table.hash_to_curve->map_seconds(where.handle(), group, count, elements) +
         writing_seconds(where, group, count);
}

void hash_to_points(const Steps& steps, LuxGroup group, Tag tag, const LuxBuffer& data, const Runs& messages,
                    const LuxPoints& out, Suite suite) {
  const std::vector<uint8_t> short_tag = short_form(tag);
  const auto elements = static_cast<uint32_t>(suite);
  const uint32_t integers = elements * integers_in_element(group);
  const bool uniform = messages.offsets.empty();
  for (size_t first = 0; first < messages.count; first += kPiece) {
    const size_t count = std::min(kPiece, messages.count - first);
    // The verdicts are all 1. Asking for them lets the last step queue.
    const Temporary expanded = steps.allocate(count * integers * LUX_MAP_INTEGER_BYTES),
                    verdicts = steps.allocate(count);
    const LuxExpandTask task{count,
                             short_tag.data(),
                             short_tag.size(),
                             uniform ? slice(data, messages.start(first), count * messages.each) : data,
                             uniform ? nullptr : &messages.offsets[first],
                             messages.each,
                             integers,
                             expanded.buffer()};
    check(steps.table.hash_to_curve->expand(steps.handle(), &task));
    map_to_points(steps, {group, count, elements, false, task.out, {}}, some_points(group, out, first, count),
                  verdicts.buffer());
  }
}

double hash_to_points_seconds(const Route& where, LuxGroup group, const Runs& messages, Suite suite) {
  if (messages.count == 0) return 0;
  size_t longest = messages.each;
  for (size_t i = 0; i + 1 < messages.offsets.size(); ++i) longest = std::max(longest, messages.length(i));
  return where.table.hash_to_curve->expand_seconds(where.handle(), messages.count,
                                                   messages.end() - messages.start(0), longest) +
         map_to_points_seconds(where, group, messages.count, static_cast<uint32_t>(suite));
}

}  // namespace lux::core
