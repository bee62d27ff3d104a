// Points of every kind, and their bytes, from the big-integer reference.
#pragma once

#include <vector>

#include "support/group.hpp"

namespace lux::test {

struct Sample {
  Point point;
  bool in_subgroup;  // whether the order times it is the identity
};

// The identity, the generator, and random points of the subgroup. Where there is a cofactor: random points of
// the curve, points of each small order, and sums of those and the subgroup's. Some come with their
// negatives.
const std::vector<Sample>& samples(const Group& group);

// 0, 1, values around the order and around the splits of the fast methods, and random ones of 256 bits.
std::vector<Number> edge_scalars(const Group& group);

std::vector<LuxPointFormat> formats_of(const Group& group);
// LUX_POINTS_JACOBIAN, or Ed25519's one format.
LuxPointFormat usual_format(const Group& group);

// In normal form. The coordinates need not be a point's.
Bytes encoded(const Group& group, const Point& point, LuxPointFormat format);
// The same, but a Jacobian point has a random Z.
Bytes disguised(const Group& group, const Point& point, LuxPointFormat format, Random& random);
// A pair, or an x, that is no point's.
Bytes off_the_curve(const Group& group, LuxPointFormat format);

Bytes scalar_bytes(const Number& k);

inline void append(Bytes& all, const Bytes& more) { all.insert(all.end(), more.begin(), more.end()); }

// `bytes`, repeated and cut to `size`.
Bytes tiled(const Bytes& bytes, size_t size);

}  // namespace lux::test
