#pragma once

#include <cstdint>
#include <random>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace lux::test {

using Bytes = std::vector<uint8_t>;
using Random = std::mt19937_64;

// With or without 0x.
Bytes from_hex(std::string_view text);
std::string to_hex(std::span<const uint8_t> bytes);

void fill_random(Random& random, std::span<uint8_t> bytes);
Bytes random_bytes(Random& random, size_t size);

}  // namespace lux::test
