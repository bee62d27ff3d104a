// The half of Call that makes arguments.
#include <cmath>

#include "safety/call.hpp"

namespace lux::test {

Bytes Call::tiled(const Bytes& items, size_t size, size_t count) {
  Bytes all(size * count);
  for (size_t at = 0; at < all.size(); at += items.size())
    std::copy_n(items.begin(), std::min(items.size(), all.size() - at), &all[at]);
  return all;
}

std::optional<size_t> Call::choose(std::vector<Slot::Change> changes) {
  outcome_.slots.push_back({std::move(changes)});
  if (outcome_.slots.size() - 1 != setting_.changed_slot) return {};
  return setting_.change;
}

LuxStream* Call::stream() {
  if (choose({{"a stream", Expect::kSame}})) stream_ = own(lux_stream_create(context()), lux_stream_destroy);
  return stream_;
}

LuxTensor** Call::second_tensor() { return object(second_tensor_ = keep<LuxTensor*>(nullptr)); }

size_t Call::length(size_t value, size_t item_bytes) {
  std::vector<size_t> overflowing{SIZE_MAX, SIZE_MAX / 2 + 1};
  if (item_bytes > 1) overflowing.push_back(SIZE_MAX / item_bytes + 2);
  return among(among(value, {0}), overflowing, Expect::kRefusal);
}

float Call::real(float value) { return among(value, {0, -1, NAN, INFINITY, 1e38F, 1e-44F}); }

LuxBuffer Call::place(Role role, Bytes bytes, LuxMemory memory, size_t slack) {
  const size_t index = outcome_.slots.size() - 1;
  Slot& slot = outcome_.slots.back();
  if (setting_.corrupt && (role == Role::kInput || role == Role::kInPlace)) setting_.corrupt(bytes);
  slot.role = role;
  slot.memory = memory;
  slot.before = std::move(bytes);

  const auto& alias = setting_.alias;
  if (!alias || (index != alias->input && index != alias->output)) {
    placed_.push_back({index, &regions_.emplace_back(context(), memory, slot.before, slack), 0});
  } else {
    if (shared_ == nullptr) {
      Bytes both = alias->plain->slots[alias->input].before;
      const size_t end = alias->offset + alias->plain->slots[alias->output].before.size();
      both.resize((std::max(both.size(), end) + 7) / 8 * 8, blank(1)[0]);
      shared_ = &regions_.emplace_back(context(), memory, both, 0);
    }
    placed_.push_back({index, shared_, index == alias->output ? alias->offset : 0});
  }
  return lux_buffer_slice(placed_.back().region->buffer(), placed_.back().offset, slot.before.size());
}

LuxBuffer Call::buffer(Role role, const Bytes& bytes, std::optional<LuxMemory> memory) {
  enum : uint8_t { kUnaligned, kNull, kShort, kBadMemory, kPastTheEnd, kEmpty, kOtherSide };
  const Expect refusal = bytes.empty() ? Expect::kAnything : Expect::kRefusal;
  const std::optional<size_t> change = choose({{"unaligned", Expect::kRefusalOrSame},
                                               {"NULL data", refusal},
                                               {"a byte short", Expect::kAnything},
                                               {"of an unknown memory", refusal},
                                               {"a slice past the end", Expect::kRefusal},
                                               {"empty", Expect::kAnything},
                                               {"in other memory", Expect::kRefusalOrSame}});
  LuxMemory where = memory.value_or(memory_);
  if (change == kOtherSide) where = where == LUX_MEMORY_DEVICE ? LUX_MEMORY_HOST : LUX_MEMORY_DEVICE;
  const bool is_short = change == kShort && !bytes.empty();
  LuxBuffer made =
      place(role, Bytes(bytes.begin(), bytes.end() - is_short), where, change == kUnaligned || is_short);
  if (change == kNull) made.data = nullptr;
  if (change == kBadMemory) made.memory = LuxMemory(7);
  if (change == kPastTheEnd) return lux_buffer_slice(made, 1, SIZE_MAX);
  return change == kEmpty ? LuxBuffer{} : made;
}

LuxRuns Call::runs(size_t each, size_t count) {
  if (setting_.seed % 2 == 0) return {{}, number(each)};
  std::vector<uint64_t> offsets(count + 1);
  for (size_t i = 0; i <= count; ++i) offsets[i] = i * each;
  for (const size_t i : {size_t{0}, count / 2, count}) offsets[i] = number(offsets[i]);
  return {buffer(Role::kLayout, bytes_in(offsets)), among<size_t>(0, {each}, Expect::kRefusalOrSame)};
}

Pointer Call::array(Role role, const Bytes& bytes, bool of_words, Expect of_null) {
  std::vector<Slot::Change> changes{{"NULL", bytes.empty() ? Expect::kAnything : of_null}};
  if (!of_words) changes.push_back({"unaligned", Expect::kSame});
  const std::optional<size_t> change = choose(std::move(changes));
  const LuxBuffer made = place(role, bytes, LUX_MEMORY_HOST, change == 1);
  return {change == 0 ? nullptr : made.data};
}

Pointer Call::items(Role role, const Bytes& bytes, size_t count, bool of_words) {
  auto* const start = static_cast<uint8_t*>(array(role, bytes, of_words, Expect::kAnything).address);
  auto& pointers = *keep(std::vector<uint8_t*>(count));
  for (size_t i = 0; start != nullptr && i < count; ++i) pointers[i] = start + i * (bytes.size() / count);
  if (choose({{"a NULL item", Expect::kAnything}})) pointers.back() = nullptr;
  return {static_cast<void*>(object(pointers.data()))};
}

}  // namespace lux::test
