// Sums of any size whose answers are cheap to know: their points come from a pool with known logarithms.
#pragma once

#include <array>
#include <vector>

#include "support/group.hpp"

namespace lux::test {

using Scalar = std::array<uint64_t, 4>;

// Entry i is log G + weight T, for the generator G and one more point T, and entry i ^ 1 is its opposite.
struct Pool {
  struct Entry {
    Number log, weight;
    Bytes affine;  // as LUX_POINTS_AFFINE
  };

  static constexpr uint32_t kInfinity = 0, kGenerator = 2, kStray = 4, kFirstRandom = 6;

  // With T at infinity.
  static const Pool& in_subgroup(LuxGroup id);
  // With T a random point of the curve.
  static const Pool& on_curve(LuxGroup id);

  Pool(const Group& of, Point t, size_t size);

  const Group& group;
  Point stray;
  std::vector<Entry> entries;
};

struct Terms {
  // Random entries, under random scalars of 256 bits.
  Terms(const Pool& from, size_t count);
  Terms(const Pool& from, std::vector<uint32_t> entries, const std::vector<Number>& integers);

  size_t size() const { return picks.size(); }

  // The bytes between the points are ones. Only the last point's own bytes end the array.
  Bytes points(LuxPointFormat format = LUX_POINTS_AFFINE, size_t stride = 0) const;
  // A scalar in Montgomery form is at times not below the order.
  Bytes scalar_bytes(LuxScalarForm form = LUX_SCALARS_PLAIN) const;

  // The results that lux_msm_bases() owes for these arguments, with the scalars from the first on.
  Bytes sums(size_t first, size_t count, size_t batch) const;
  Bytes sum() const { return sums(0, size(), 1); }

  const Pool& pool;
  std::vector<uint32_t> picks;
  std::vector<Scalar> scalars;
};

std::vector<Scalar> random_scalars(size_t count);

}  // namespace lux::test
