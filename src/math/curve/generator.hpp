#pragma once

#include "math/curve/curve.hpp"

namespace lux::math {

// By default its bytes are the C API's x and y.
template <class Curve, class F = StoredField<Curve, uint64_t>>
LUX_FORMULA Affine<F> generator() {
  return {F::template constant<Curve::kGeneratorX>(), F::template constant<Curve::kGeneratorY>()};
}

template <class F>
LUX_FORMULA Affine<F> opposite(const Affine<F>& p) {
  return {p.x, -p.y};
}

}  // namespace lux::math
