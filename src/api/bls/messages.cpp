#include "api/bls/messages.hpp"

#include <bit>

namespace lux::core::bls {

Messages messages_of(const Steps& steps, const LuxBuffer& data, const Runs& runs) {
  const auto copy = std::make_shared<std::vector<char>>(on_device(data) ? data.size : 0);
  if (on_device(data)) steps.copy(host_array(*copy), data);
  const char* bytes = on_device(data) ? copy->data() : static_cast<const char*>(data.data);
  return [copy, bytes, &runs](size_t i) { return std::string_view(bytes + runs.start(i), runs.length(i)); };
}

DistinctMessages::DistinctMessages(const Messages& messages, size_t first, size_t count) : number(count) {
  // A key is a message's index, below as much of its hash as fits. Only equal hashes need the bytes.
  const uint64_t index_mask = std::bit_ceil(count) - 1;
  std::vector<std::string_view> views(count);
  std::vector<uint64_t> keys(count);
  for (size_t i = 0; i < count; ++i) {
    views[i] = messages(first + i);
    keys[i] = (std::hash<std::string_view>{}(views[i]) & ~index_mask) | i;
  }
  std::ranges::sort(keys);

  const auto view = [&](uint64_t key) { return views[key & index_mask]; };
  runs.offsets = {0};
  in_order.reserve(count);
  for (auto begin = keys.begin(), end = begin; begin != keys.end(); begin = end) {
    end = std::find_if(begin, keys.end(), [&](uint64_t key) { return (key ^ *begin) > index_mask; });
    if (!std::ranges::is_sorted(begin, end, {}, view)) std::ranges::sort(begin, end, {}, view);
    for (auto key = begin; key != end; ++key) {
      if (const std::string_view message = view(*key); key == begin || message != view(key[-1])) {
        data.insert(data.end(), message.begin(), message.end());
        runs.offsets.push_back(data.size());
        ++runs.count;
      }
      number[in_order.emplace_back(*key & index_mask)] = runs.count - 1;
    }
  }
}

}  // namespace lux::core::bls
