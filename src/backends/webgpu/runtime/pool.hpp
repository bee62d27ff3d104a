// Device memory: a WGPUBuffer for each allocation, under a made-up address.
#pragma once

#include <lux/gpu/runtime.h>

#include <list>
#include <map>

#include "backends/webgpu/runtime/commands.hpp"

namespace lux::webgpu {

inline constexpr uint64_t kMostBufferBytes = uint64_t{1} << 36;

// What lies at an address.
struct Located : Place {
  uint64_t size;  // from there to the end of the allocation, after which the buffer has padding to a multiple
                  // of 256
  bool in_window;
};

// The same address, marked as one from which a kernel reaches no further than a binding.
void* with_window_mark(const void* address);

class Pool {
 public:
  Pool(Connection& connection, Commands& commands);

  // A freed buffer is reused at once, since work runs in the order of its recording.
  void* allocate(size_t size, bool counted = true);
  void release(void* address) noexcept;

  // Throws unless `size` bytes from `address` are in one allocation.
  Located locate(const void* address, size_t size = 0);
  // For the bindings of NULL pointers.
  WGPUBuffer nothing() const { return nothing_.get(); }

  LuxMemoryUsage usage();
  void set_cache_limit(uint64_t bytes);

 private:
  struct Allocation {
    Buffer buffer;
    uint64_t size, room;
    bool counted;
  };

  using ByRoom = std::multimap<uint64_t, std::list<Allocation>::iterator>;

  Buffer create(uint64_t room);
  Buffer take(ByRoom::iterator entry);
  void trim(uint64_t limit);

  Connection& connection_;
  Commands& commands_;
  Buffer nothing_;
  std::mutex mutex_;
  std::map<uint64_t, Allocation> live_;  // by the address
  std::list<Allocation> cached_;         // the oldest first, which is the first to go
  ByRoom by_room_;
  LuxMemoryUsage usage_{};
};

}  // namespace lux::webgpu
