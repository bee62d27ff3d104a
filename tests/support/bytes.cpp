#include "support/bytes.hpp"

#include <algorithm>
#include <cstring>

namespace lux::test {

Bytes from_hex(std::string_view text) {
  if (text.starts_with("0x")) text.remove_prefix(2);
  Bytes bytes(text.size() / 2);
  for (size_t i = 0; i < bytes.size(); ++i) {
    bytes[i] = static_cast<uint8_t>(std::stoul(std::string(text.substr(2 * i, 2)), nullptr, 16));
  }
  return bytes;
}

std::string to_hex(std::span<const uint8_t> bytes) {
  std::string text;
  for (const uint8_t byte : bytes) text += {"0123456789abcdef"[byte >> 4], "0123456789abcdef"[byte & 15]};
  return text;
}

void fill_random(Random& random, std::span<uint8_t> bytes) {
  for (size_t at = 0; at < bytes.size(); at += sizeof(uint64_t)) {
    const uint64_t word = random();
    std::memcpy(&bytes[at], &word, std::min(sizeof word, bytes.size() - at));
  }
}

Bytes random_bytes(Random& random, size_t size) {
  Bytes bytes(size);
  fill_random(random, bytes);
  return bytes;
}

}  // namespace lux::test
