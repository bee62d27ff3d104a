#pragma once

#include <cstddef>

#include "math/portability.hpp"

namespace lux::math {

// Montgomery's trick: inverses[i] = 1 / value(i), with one inversion and three products each. No value is 0.
template <class F, class Value>
LUX_INLINE void batch_inverse_var(size_t count, const Value& value, F* inverses) {
  if (count == 0) return;
  F running = value(0);
  for (size_t i = 1; i < count; ++i) {
    inverses[i] = running;
    running = running * value(i);
  }
  running = inverse_var(running);
  for (size_t i = count - 1; i > 0; --i) {
    inverses[i] = inverses[i] * running;
    running = running * value(i);
  }
  inverses[0] = running;
}

}  // namespace lux::math
