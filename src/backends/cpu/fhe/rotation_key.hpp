// A resident bootstrap key holds the 2N-th roots of unity. Then come the spectra of each of the n steps, as
// [block][component][limb][row]: the order in which a step reads them.
#pragma once

#include <lux/gpu/plugin/fhe_keys.h>

#include "backends/cpu/fhe/rotation_points.hpp"
#include "math/fhe/limbs.hpp"

namespace lux::cpu::LUX_LEVEL {

struct KeyLayout : LuxRotationKey {
  size_t components = size_t{k} + 1, rows = components * levels, blocks = N / kBlockDoubles;
  math::fhe::KeyLimbs limbs = exact ? math::fhe::exact_limbs(N, rows, base_log) : math::fhe::kWholeWords;
  size_t products = components * limbs.count, step_doubles = products * rows * N;

  Root* roots() const { return static_cast<Root*>(data.data); }
  double* step(size_t i) const { return static_cast<double*>(data.data) + 4 * size_t{N} + i * step_doubles; }
};

}  // namespace lux::cpu::LUX_LEVEL
