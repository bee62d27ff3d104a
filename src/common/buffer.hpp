#pragma once

#include <lux/gpu/runtime.h>

#include <cstdint>

namespace lux {

inline LuxBuffer describe(const void* data, size_t size, LuxMemory memory) {
  return {const_cast<void*>(data), size, memory, false, nullptr};
}

inline bool on_device(const LuxBuffer& buffer) { return buffer.memory == LUX_MEMORY_DEVICE; }
inline uint8_t* bytes_of(const LuxBuffer& buffer) { return static_cast<uint8_t*>(buffer.data); }

// The range must lie inside `buffer`.
inline LuxBuffer slice(LuxBuffer buffer, size_t offset, size_t size) {
  buffer.data = bytes_of(buffer) + offset;
  buffer.size = size;
  buffer.owns_allocation = false;
  return buffer;
}

inline bool same_range(const LuxBuffer& a, const LuxBuffer& b) {
  return a.data == b.data && a.size == b.size;
}

inline bool overlap(const LuxBuffer& a, const LuxBuffer& b) {
  const auto a_begin = reinterpret_cast<uintptr_t>(a.data), b_begin = reinterpret_cast<uintptr_t>(b.data);
  if (a.size == 0 || b.size == 0 || on_device(a) != on_device(b)) return false;
  return a_begin <= b_begin ? b_begin - a_begin < a.size : a_begin - b_begin < b.size;
}

}  // namespace lux
