// From a run-time element type to a C++ one.
#pragma once

#include <lux/gpu.h>

#include <cstdint>
#include <type_traits>

#include "common/error.hpp"

namespace lux {

// Each function calls body(std::type_identity<T>{}), and refuses a type outside its set. A backend names its
// own 16-bit floats.
template <class Float16, class BFloat16>
struct Dtypes {
  template <class Body>
  static void floats(LuxDtype dtype, const Body& body) {
    switch (dtype) {
      case LUX_FLOAT32: return body(std::type_identity<float>{});
      case LUX_FLOAT16: return body(std::type_identity<Float16>{});
      case LUX_BFLOAT16: return body(std::type_identity<BFloat16>{});
      default: fail(LUX_ERROR_INVALID_ARGUMENT, "dtype ", dtype, " is not allowed here");
    }
  }

  template <class Body>
  static void numbers(LuxDtype dtype, const Body& body) {
    switch (dtype) {
      case LUX_INT32: return body(std::type_identity<int32_t>{});
      case LUX_INT64: return body(std::type_identity<int64_t>{});
      case LUX_UINT32: return body(std::type_identity<uint32_t>{});
      case LUX_UINT64: return body(std::type_identity<uint64_t>{});
      default: return floats(dtype, body);
    }
  }

  template <class Body>
  static void all(LuxDtype dtype, const Body& body) {
    if (dtype == LUX_BOOL) return body(std::type_identity<bool>{});
    numbers(dtype, body);
  }
};

// The same with the unsigned integer of `size` bytes, for operations that only move elements.
template <class Body>
void with_word(size_t size, const Body& body) {
  switch (size) {
    case 1: return body(std::type_identity<uint8_t>{});
    case 2: return body(std::type_identity<uint16_t>{});
    case 4: return body(std::type_identity<uint32_t>{});
    case 8: return body(std::type_identity<uint64_t>{});
    default: fail(LUX_ERROR_INVALID_ARGUMENT, "no element has ", size, " bytes");
  }
}

}  // namespace lux
