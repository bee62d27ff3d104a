// Hex without branches or tables, so that the compiler vectorises the loops.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace lux::cli::hex {

inline bool is_digit(uint8_t c) {
  return (static_cast<uint8_t>(c - '0') < 10) | (static_cast<uint8_t>((c | 0x20) - 'a') < 6);
}

// Writes a byte for each pair of characters, and returns whether all of those were digits.
inline bool decode(std::string_view text, uint8_t* __restrict bytes) {
  const auto value = [](uint8_t c) { return static_cast<uint8_t>(c + (c & 0x40 ? 9 : 0)) & 15; };
  uint8_t bad = 0;
  for (size_t i = 0; i < text.size() / 2; ++i) {
    const uint8_t high = text[2 * i], low = text[2 * i + 1];
    bad |= static_cast<uint8_t>(!is_digit(high)) | static_cast<uint8_t>(!is_digit(low));
    bytes[i] = value(high) << 4 | value(low);
  }
  return bad == 0;
}

// Writes 2 * size characters, in lower case.
inline void encode(const uint8_t* __restrict bytes, char* __restrict text, size_t size) {
  const auto digit = [](uint8_t value) { return static_cast<char>(value + (value < 10 ? '0' : 'a' - 10)); };
  for (size_t i = 0; i < size; ++i) {
    text[2 * i] = digit(bytes[i] >> 4);
    text[2 * i + 1] = digit(bytes[i] & 15);
  }
}

}  // namespace lux::cli::hex
