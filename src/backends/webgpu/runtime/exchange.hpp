// What a shuffle does in a warp, for a group of any adapter.
#pragma once

#include <bit>

#include "backends/webgpu/runtime/kernel.hpp"
#include "math/field/limbs.hpp"

namespace lux::webgpu {

// The `value` of thread `source`. All the group's threads call it. It takes `Threads` times `MostBytes` of
// workgroup memory, for all types together.
template <uint32_t Threads, size_t MostBytes, class T>
LUX_INLINE T exchanged(const T& value, uint32_t source) {
  struct alignas(16) Quad {
    std::array<uint32_t, 4> words;
  };
  static_assert(sizeof(T) % sizeof(Quad) == 0 && sizeof(T) <= MostBytes);
  constexpr size_t kQuads = sizeof(T) / sizeof(Quad);
  constexpr int kTag = -1;

  auto& rows = workgroup<std::array<std::array<Quad, Threads>, MostBytes / sizeof(Quad)>, kTag>();
  auto quads = std::bit_cast<std::array<Quad, kQuads>>(value);
  barrier();
  math::unrolled<kQuads>([&](size_t i) LUX_INLINE_LAMBDA { rows[i][wgsl_thread()] = quads[i]; });
  barrier();
  math::unrolled<kQuads>([&](size_t i) LUX_INLINE_LAMBDA { quads[i] = rows[i][source]; });
  return std::bit_cast<T>(quads);
}

}  // namespace lux::webgpu
