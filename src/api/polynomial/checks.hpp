#pragma once

#include "api/operands.hpp"

namespace lux::core {

inline bool coincide_or_are_apart(const LuxBuffer& a, const LuxBuffer& b) {
  return a.data == b.data || !overlap(a, b);
}

}  // namespace lux::core
