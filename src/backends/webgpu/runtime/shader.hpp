// A kernel as tools/wgsl leaves it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace lux::webgpu {

struct Shader {
  const char* name;
  const char* source;  // WGSL, to follow a prelude
  size_t parameter_bytes;
  uint64_t bound;                      // Bit i is set if the kernel reads or writes through pointer i.
  std::span<const uint32_t> pointers;  // their offsets in the parameters
  std::span<const uint32_t> tables;
};

// Pointer i has binding kFirstBuffer + i, and reaches the kernel as an offset in that binding and the number
// i + 1.
inline constexpr uint32_t kParameterBinding = 0, kTableBinding = 1, kFirstBuffer = 2;

// How every kernel's parameters start. A launch may take several dispatches.
struct Grid {
  uint32_t first_group, items;
};

}  // namespace lux::webgpu
