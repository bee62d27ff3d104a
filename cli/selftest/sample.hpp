// Fixed inputs for a check, and a short form of its answer.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace lux::cli {

inline std::vector<uint8_t> sample_bytes(size_t size) {
  std::vector<uint8_t> bytes(size);
  std::ranges::generate(bytes, [state = uint64_t{1}]() mutable {
    state = state * 6364136223846793005U + 1442695040888963407U;
    return static_cast<uint8_t>(state >> 56);
  });
  return bytes;
}

// FNV-1a.
inline uint64_t fingerprint(std::span<const uint8_t> bytes) {
  uint64_t hash = 0xCBF29CE484222325;
  for (const uint8_t byte : bytes) hash = (hash ^ byte) * 0x100000001B3;
  return hash;
}

}  // namespace lux::cli
