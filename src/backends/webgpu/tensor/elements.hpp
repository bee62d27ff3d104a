// A tensor's device memory, as the host's half of an operation holds it.
#pragma once

#include "backends/webgpu/runtime/memory.hpp"
#include "backends/webgpu/tensor/views.hpp"

namespace lux::webgpu::tensor {

inline size_t size_of(LuxDtype dtype) {
  size_t size = 1;
  if (dtype != LUX_INT8) Types::all(dtype, [&]<class T>(std::type_identity<T>) { size = sizeof(T); });
  return size;
}

// It may be NULL, and then stays so.
struct Elements {
  Elements() = default;
  Elements(const void* address, LuxDtype type) : Elements(address, size_of(type)) { dtype = type; }
  // Of no type, for operations that only move them.
  Elements(const void* address, size_t bytes)
      : data(static_cast<uint8_t*>(const_cast<void*>(address))), size(bytes) {}

  Elements at(const void* address) const {
    Elements moved(address, size);
    moved.dtype = dtype;
    return moved;
  }
  Elements operator+(size_t count) const { return at(data != nullptr ? data + count * size : nullptr); }

  // How many a wide view moves at once, and whether a view that moves `width` can start here.
  size_t width() const { return 16 / size; }
  bool is_aligned(size_t width) const {
    return reinterpret_cast<uintptr_t>(data) % std::min<size_t>(width * size, 16) == 0;
  }

  // For a kernel that stays within `count` from `first` on.
  void* window(Device& device, size_t first, size_t count) const {
    return window_of_bytes(device, (*this + first).data, count * size);
  }
  template <class View>
  View view(Device& device, size_t first, size_t count) const {
    return {window(device, first, count), dtype};
  }

  uint8_t* data = nullptr;
  size_t size = 1;
  LuxDtype dtype = LUX_INT8;
};

// Working memory for `count` elements like `model`.
class Temporary : public Elements {
 public:
  Temporary(Device& device, const Elements& model, size_t count)
      : Elements(model), memory_(device, count * size) {
    data = memory_.data();
  }
  Temporary(Device& device, LuxDtype type, size_t count)
      : Temporary(device, Elements(nullptr, type), count) {}

 private:
  Scratch<uint8_t> memory_;
};

// The most elements that one launch covers. As many floats fit a binding too.
inline size_t most_elements(const Device& device, size_t size) {
  return device.most_items(std::max(size, sizeof(float)));
}

}  // namespace lux::webgpu::tensor
