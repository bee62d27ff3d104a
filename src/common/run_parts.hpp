#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "common/host.hpp"

namespace lux {

// Cuts each run into even parts, and gives their offsets. `offsets` then cuts the parts into the runs.
inline std::vector<uint32_t> cut_into_parts(std::vector<uint32_t>& offsets, uint32_t longest) {
  std::vector<uint32_t> parts{0};
  for (uint32_t& end : std::span(offsets).subspan(1)) {
    const size_t start = parts.back(), length = end - start, count = divide_up(length, longest);
    for (size_t part = 1; part <= count; ++part) parts.push_back(start + part * length / count);
    end = parts.size() - 1;
  }
  return parts;
}

}  // namespace lux
