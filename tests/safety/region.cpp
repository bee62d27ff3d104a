#include "safety/region.hpp"

#include "safety/call.hpp"

namespace lux::test {

Region::Region(LuxGPU* gpu, LuxMemory memory, const Bytes& bytes, size_t slack)
    : gpu_(gpu), size_(bytes.size()) {
  const bool fenced = memory == LUX_MEMORY_HOST;
  const size_t start = fenced ? 0 : slack;
  Bytes guarded(kGuard + size_ + (fenced ? slack : kGuard), kGuardByte);
  std::ranges::copy(bytes, guarded.begin() + kGuard);
  if (fenced) {
    whole_ = fenced_.emplace(guarded, false).buffer;
    return;
  }
  must(lux_buffer_alloc(gpu, memory, start + guarded.size(), &allocation_));
  whole_ = lux_buffer_slice(allocation_, start, guarded.size());
  must(lux_buffer_copy(gpu, whole_, view(guarded), nullptr));
}

Region::~Region() { lux_buffer_free(&allocation_); }

std::optional<Bytes> Region::read() const {
  Bytes all(whole_.size);
  if (fenced_) {
    std::copy_n(static_cast<const uint8_t*>(whole_.data), all.size(), all.begin());
  } else {
    must(lux_buffer_copy(gpu_, view(all), whole_, nullptr));
  }
  const auto begin = all.begin() + kGuard, end = begin + static_cast<ptrdiff_t>(size_);
  const auto is_guard = [](uint8_t byte) { return byte == kGuardByte; };
  if (!std::all_of(all.begin(), begin, is_guard) || !std::all_of(end, all.end(), is_guard)) return {};
  return Bytes(begin, end);
}

}  // namespace lux::test
