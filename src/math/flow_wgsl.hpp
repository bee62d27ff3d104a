// Flow::call() in a shader, for a function whose one copy serves all its callers.
#pragma once

#include <array>
#include <cstring>
#include <utility>

#include "math/portability.hpp"

#ifdef LUX_WGSL

// tools/wgsl keeps these bytes in registers. By the host's calling convention, large values would pass
// through memory.
extern "C" {
alignas(16) extern unsigned char wgsl_arguments[4096];
}

namespace lux::math {

template <auto Function, class... Args>
class SharedCall {
 public:
  static LUX_INLINE auto call(const Args&... args) {
    size_t i = 0;
    (put(kOffsets[i++], args), ...);
    body(std::index_sequence_for<Args...>{});
    return take<decltype(Function(args...))>(0);
  }

 private:
  static constexpr auto kOffsets = [] {
    std::array<size_t, sizeof...(Args) + 1> offsets{};
    size_t i = 0;
    ((offsets[i + 1] = offsets[i] + (sizeof(Args) + 3) / 4 * 4, ++i), ...);
    return offsets;
  }();
  static_assert(kOffsets.back() <= sizeof wgsl_arguments);

  template <class T>
  static LUX_INLINE void put(size_t offset, const T& value) {
    std::memcpy(wgsl_arguments + offset, &value, sizeof value);
  }

  template <class T>
  static LUX_INLINE T take(size_t offset) {
    std::array<unsigned char, sizeof(T)> bytes;
    std::memcpy(bytes.data(), wgsl_arguments + offset, sizeof bytes);
    return __builtin_bit_cast(T, bytes);
  }

  template <size_t... I>
  static LUX_OUTLINE void body(std::index_sequence<I...>) {
    put(0, Function(take<Args>(kOffsets[I])...));
  }
};

}  // namespace lux::math

#endif
