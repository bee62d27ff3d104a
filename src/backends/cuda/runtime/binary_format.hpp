// The driver is not told a binary's length, and would read past the end of one that was cut short.
#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

#include "common/error.hpp"

namespace lux::cuda {

// Refuses all but a whole cubin, a whole fatbin, and text, which the driver takes for PTX.
inline void require_whole_binary(std::string_view bytes) {
  const auto need = [&](uint64_t offset, uint64_t size) {
    require(offset <= bytes.size() && size <= bytes.size() - offset, "binary is cut short at ", bytes.size(),
            " bytes");
  };
  const auto field = [&](size_t offset, size_t size) {
    need(offset, size);
    uint64_t value = 0;
    std::memcpy(&value, &bytes[offset], size);
    return value;
  };
  if (bytes.starts_with("\177ELF")) {
    constexpr uint64_t kCudaMachine = 190;
    need(0, 64);
    require(field(18, 2) == kCudaMachine, "binary is an ELF file, but not a cubin");
    // The tables of the segments and of the sections end the file.
    need(field(32, 8), field(54, 2) * field(56, 2));
    need(field(40, 8), field(58, 2) * field(60, 2));
  } else if (bytes.starts_with("\x50\xED\x55\xBA")) {
    need(field(6, 2), field(8, 8));  // The sizes of the fatbin's header and of the rest.
  } else if (bytes.starts_with("\x03\x02\x23\x07")) {
    fail(LUX_ERROR_NOT_SUPPORTED, "the cuda backend does not take SPIR-V");
  } else {
    const std::string_view text = bytes.substr(0, bytes.find('\0'));
    require(text.size() + 1 >= bytes.size() && text.find(".version") != std::string_view::npos,
            "binary is not a cubin, a fatbin or PTX");
  }
}

}  // namespace lux::cuda
