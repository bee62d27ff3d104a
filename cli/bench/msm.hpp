#pragma once

#include <lux/gpu/zk/msm.h>

#include "bench/msm_terms.hpp"
#include "handles.hpp"

namespace lux::cli {

inline LuxPoints points_of(const MsmTerms& terms) {
  return {lux_host_buffer(terms.points.data(), terms.points.size()), LUX_POINTS_AFFINE, 0};
}

inline Buffer upload_scalars(LuxGPU* gpu, const MsmTerms& terms) {
  return upload(gpu, terms.scalars.data(), terms.scalars.size() * LUX_SCALAR_BYTES);
}

inline std::shared_ptr<LuxBases> make_bases(LuxGPU* gpu, LuxGroup group, const MsmTerms& terms, size_t count,
                                            uint64_t budget) {
  LuxBases* bases = nullptr;
  check(gpu, lux_bases_create(gpu, group, points_of(terms), count, budget, 0, &bases, nullptr));
  return {bases, lux_bases_destroy};
}

}  // namespace lux::cli
