#include "core/runs.hpp"

#include "core/route.hpp"

namespace lux::core {

Runs checked_runs(const Queue& queue, const LuxRuns& runs, size_t count, const char* name) {
  if (count == 0) return {};
  const size_t offset_bytes = byte_size(count, sizeof(uint64_t), "count") + sizeof(uint64_t);
  if (runs.offsets.data == nullptr && runs.offsets.size == 0) {
    require(runs.each <= PTRDIFF_MAX / count, name, ".each ", runs.each, " times count ", count,
            " is too large");
    return {count, runs.each};
  }
  require(runs.each == 0, name, " has both offsets and each");
  const LuxBuffer given = checked_buffer(queue, runs.offsets, offset_bytes, concat(name, ".offsets").c_str());
  Runs checked{count, 0, std::vector<uint64_t>(count + 1)};
  check(queue.backend().runtime().copy(queue.handle(),
                                       describe(checked.offsets.data(), given.size, LUX_MEMORY_HOST), given));
  const size_t sorted = std::ranges::is_sorted_until(checked.offsets) - checked.offsets.begin();
  require(sorted > count, name, ".offsets[", sorted, "] is less than the one before it");
  require(checked.end() <= PTRDIFF_MAX, name, ".offsets end at ", checked.end(), ", which is too large");
  return checked;
}

}  // namespace lux::core
