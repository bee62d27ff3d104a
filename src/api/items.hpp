// A call's arguments as checked LuxItems. `name` is the argument's, and with no items nothing is checked.
#pragma once

#include <algorithm>
#include <optional>

#include "common/items.hpp"
#include "common/wiped.hpp"
#include "core/allocation.hpp"
#include "core/route.hpp"
#include "core/runs.hpp"

namespace lux::core {

// `count` strings of `size` bytes, end to end.
inline LuxItems checked_items(const Queue& queue, const LuxBuffer& data, size_t count, size_t size,
                              const char* name) {
  return {checked_buffer(queue, data, byte_size(count, size, "count"), name), size, size, nullptr, nullptr};
}

// A key for each item, or one for all.
inline LuxItems checked_keys(const Queue& queue, const LuxBuffer& keys, size_t key_count, size_t count,
                             size_t size, const char* name) {
  if (count == 0) return {};
  require(key_count == count || key_count == 1, "key_count ", key_count, " is neither 1 nor count, ", count);
  const LuxItems items = checked_items(queue, keys, key_count, size, name);
  return key_count == count ? items : shared_item(items.data);
}

// Strings of any lengths. It owns the offsets of its items().
class CheckedStrings {
 public:
  CheckedStrings(const Queue& queue, const LuxStrings& strings, size_t count, const char* name)
      : runs_(checked_runs(queue, strings.runs, count, concat(name, ".runs").c_str())),
        data_(checked_buffer(queue, strings.data, runs_.end(), concat(name, ".data").c_str())),
        longest_(runs_.longest()) {}

  LuxItems items() const {
    return {data_, longest_, runs_.each, runs_.offsets.empty() ? nullptr : runs_.offsets.data(), nullptr};
  }

 private:
  Runs runs_;
  LuxBuffer data_;
  size_t longest_;
};

// An array of `count` pointers, some of which may be NULL.
inline LuxItems pointed_items(const uint8_t* const* pointers, size_t count, size_t size, const char* name) {
  byte_size(count, std::max(size, sizeof *pointers), "count");
  require(pointers != nullptr || count == 0, name, " is NULL");
  return {{}, size, size, nullptr, pointers};
}

// The same, where none may be NULL.
inline LuxItems present_items(const uint8_t* const* pointers, size_t count, size_t size, const char* name) {
  const LuxItems items = pointed_items(pointers, count, size, name);
  const size_t missing = std::find(pointers, pointers + count, nullptr) - pointers;
  require(missing == count, name, "[", missing, "] is NULL");
  return items;
}

enum class Results : uint8_t { kPublic, kSecret };

// Has write(items) make `count` results, and only then copies them to the pointers of `outputs`, which may
// therefore lie over any input. A failure leaves public outputs, and zeroes secret ones.
template <class Write>
void write_last(const LuxItems& outputs, size_t count, Results kind, const Write& write) {
  const size_t size = outputs.size, grain = divide_up(size_t{256} << 10, size);
  std::optional<LuxAllocation> room;
  try {
    room.emplace(cpu_queue(), LUX_MEMORY_HOST, count * size);
    write(dense_items(describe(room->data(), count * size, LUX_MEMORY_HOST), count));
  } catch (...) {
    if (kind == Results::kPublic) throw;
    if (room) wipe(room->data(), count * size);
    for (size_t i = 0; i < count; ++i) std::memset(output_at(outputs, i), 0, size);
    throw;
  }
  uint8_t* const results = bytes_of(room->buffer());
  parallel_ranges(count, grain, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) std::memcpy(output_at(outputs, i), results + i * size, size);
    if (kind == Results::kSecret) wipe(results + begin * size, (end - begin) * size);
  });
}

}  // namespace lux::core
