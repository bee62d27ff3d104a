#include "backends/webgpu/runtime/pool.hpp"

#include <bit>

#include "common/host.hpp"

namespace lux::webgpu {
namespace {

// No host address has the first bit. The allocation's number lies between these and the offset.
constexpr uint64_t kDeviceBit = uint64_t{1} << 62, kWindowBit = uint64_t{1} << 61;
constexpr uint64_t kNumbers = kWindowBit / kMostBufferBytes;

constexpr WGPUBufferUsage kUsage = WGPUBufferUsage_Storage | WGPUBufferUsage_CopySrc |
                                   WGPUBufferUsage_CopyDst | WGPUBufferUsage_QueryResolve;

// Shared by all devices, so that one seldom takes another's address, or a freed one, for its own.
std::atomic<uint64_t> next_number{0};

void* pointer_to(uint64_t address) {
  return reinterpret_cast<void*>(address);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace

void* with_window_mark(const void* address) {
  return pointer_to(reinterpret_cast<uint64_t>(address) | kWindowBit);
}

// WebGPU does not tell how much memory a device has.
Pool::Pool(Connection& connection, Commands& commands)
    : connection_(connection),
      commands_(commands),
      nothing_(connection.create_buffer(kUsage, kBindingAlignment)) {
  usage_.cache_limit = connection.adapter.is_discrete() ? uint64_t{2} << 30 : uint64_t{512} << 20;
}

Buffer Pool::create(uint64_t room) {
  try {
    return connection_.create_buffer(kUsage, room);
  } catch (const Error& error) {
    if (error.code() != LUX_ERROR_OUT_OF_MEMORY) throw;
  }
  trim(0);
  connection_.wait(commands_.flush());  // Released buffers live until their work is done.
  return connection_.create_buffer(kUsage, room);
}

Buffer Pool::take(ByRoom::iterator entry) {
  Buffer buffer = std::move(entry->second->buffer);
  usage_.cached -= entry->first;
  cached_.erase(entry->second);
  by_room_.erase(entry);
  return buffer;
}

void* Pool::allocate(size_t size, bool counted) {
  if (size > connection_.buffer_bytes) {
    fail(LUX_ERROR_OUT_OF_MEMORY, size,
         " bytes do not fit the memory of one buffer, which on this adapter is at most ",
         connection_.buffer_bytes);
  }
  // Eight sizes to each doubling, and more where rounding could pass a driver's limit.
  const uint64_t step = std::clamp<uint64_t>(std::bit_floor(size) / 8, kBindingAlignment, 32 << 20);
  const uint64_t room = std::min<uint64_t>(round_up(size, step), connection_.buffer_bytes);
  const std::scoped_lock lock(mutex_);
  const auto [oldest, end] = by_room_.equal_range(room);  // The newest is the likeliest to be in a cache.
  Allocation allocation{oldest != end ? take(std::prev(end)) : create(room), size, room, counted};
  uint64_t address = 0;
  do {
    address = kDeviceBit | next_number++ % kNumbers * kMostBufferBytes;
  } while (live_.contains(address));
  live_.emplace(address, std::move(allocation));
  if (counted) usage_.in_use += room;
  return pointer_to(address);
}

void Pool::release(void* address) noexcept {
  const std::scoped_lock lock(mutex_);
  auto freed = live_.extract(reinterpret_cast<uint64_t>(address) & ~kWindowBit);
  if (!freed) return;
  const uint64_t room = freed.mapped().room;
  if (freed.mapped().counted) usage_.in_use -= room;
  if (room > usage_.cache_limit) return;
  trim(usage_.cache_limit - room);
  const auto keep = [&] {
    std::list<Allocation> kept;
    by_room_.emplace(room, kept.insert(kept.end(), std::move(freed.mapped())));
    cached_.splice(cached_.end(), kept);
    usage_.cached += room;
  };
  error_of(keep, [](const char*) {});
}

void Pool::trim(uint64_t limit) {
  while (usage_.cached > limit) take(by_room_.lower_bound(cached_.front().room));
}

Located Pool::locate(const void* address, size_t size) {
  const auto marked = reinterpret_cast<uint64_t>(address);
  const uint64_t offset = marked % kMostBufferBytes;
  const std::scoped_lock lock(mutex_);
  const auto known = live_.find((marked & ~kWindowBit) - offset);
  require(known != live_.end(), "it is not memory of this WebGPU device");
  const Allocation& allocation = known->second;
  require(offset <= allocation.size && size <= allocation.size - offset,
          "it runs past the end of its allocation");
  return {{allocation.buffer.get(), offset}, allocation.size - offset, (marked & kWindowBit) != 0};
}

LuxMemoryUsage Pool::usage() {
  const std::scoped_lock lock(mutex_);
  return usage_;
}

void Pool::set_cache_limit(uint64_t bytes) {
  const std::scoped_lock lock(mutex_);
  usage_.cache_limit = bytes;
  trim(bytes);
}

}  // namespace lux::webgpu
