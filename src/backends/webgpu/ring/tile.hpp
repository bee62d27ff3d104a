// Where the cells that threads hold lie in workgroup memory, which has no room for padding.
#pragma once

#include "backends/ring_threads.hpp"

namespace lux::webgpu::ring {

// A thread holds 2^HeldBits cells, and twice as many fill the memory's banks. The swizzle keeps every layout
// free of bank conflicts, and the reversed order of a full tile too.
template <uint32_t HeldBits>
class TilePlaces {
 public:
  static constexpr uint32_t kHeld = 1U << HeldBits;

  static uint32_t swizzled(uint32_t cell) {
    return cell ^ (cell >> HeldBits >> 1) % kHeld ^ (cell >> HeldBits & kHeld);
  }

  // The cells first + i 2^layout, where those bits of `first` are clear.
  TilePlaces(uint32_t first, uint32_t layout) : first_(swizzled(first)), layout_(layout) {}
  static TilePlaces of(uint32_t thread, uint32_t layout) {
    return {lux::ring::first_word(thread, layout, kHeld), layout};
  }

  // The swizzle is linear. What it leaves alone is added, so that it can be an instruction's offset.
  uint32_t operator[](uint32_t i) const {
    const uint32_t step = swizzled(i << layout_), bank = step % (2 * kHeld);
    return (first_ ^ bank) + (step - bank);
  }

 private:
  uint32_t first_, layout_;
};

}  // namespace lux::webgpu::ring
