#pragma once

#include <lux/gpu/zk/msm.h>

#include <memory>

#include "support/target.hpp"
#include "terms.hpp"

namespace lux::test {

using Bases = std::shared_ptr<LuxBases>;

inline constexpr uint64_t kAmple = uint64_t{8} << 30;
inline constexpr uint8_t kPoison = 0xA5;

inline LuxBuffer host(const Bytes& bytes) { return lux_host_buffer(bytes.data(), bytes.size()); }
inline LuxScalars plain(LuxBuffer data) { return {data, LUX_SCALARS_PLAIN}; }
inline LuxPoints affine(LuxBuffer data) { return {data, LUX_POINTS_AFFINE, 0}; }

// Room for `batch` results, filled with kPoison.
Bytes poisoned_results(const Group& group, size_t batch = 1);

class Msm : public OnTarget {
 protected:
  static bool on_gpu() { return backend() != LUX_BACKEND_CPU; }
  // Whether large batches take little time.
  static bool on_real_gpu() { return backend() != LUX_BACKEND_CPU && !on_lavapipe(); }

  // The calls with their results in host memory, as hex. A failure fails the test.
  std::string sum(const Group& group, LuxScalars scalars, LuxPoints points, size_t count);
  std::string sums(const Group& group, const Bases& bases, size_t first, size_t count, LuxScalars scalars,
                   size_t batch);
  Bases make_bases(const Group& group, LuxPoints points, size_t count, uint64_t budget, uint32_t flags = 0);
  Bases make_bases(const Terms& terms, uint64_t budget);

  // Through lux_msm(), or in G2 lux_msm_points().
  void expect_sum(const Terms& terms);
  // Through bases of each of these budgets, with the result in host memory and in device memory.
  void expect_sum_of_bases(const Terms& terms, std::initializer_list<uint64_t> budgets = {0, kAmple});
  void expect_sum_every_way(const Terms& terms) {
    expect_sum(terms);
    expect_sum_of_bases(terms);
  }
};

}  // namespace lux::test
