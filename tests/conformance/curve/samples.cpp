#include "samples.hpp"

#include <lux/gpu/zk/curve.h>

#include <algorithm>
#include <map>

namespace lux::test {
namespace {

const Number kBlsSeed = 0xD201000000010000;  // -z

struct Cofactor {
  Number value;
  std::vector<uint64_t> small_primes;
};

Cofactor cofactor_of(const Group& group) {
  const Number z = 0 - kBlsSeed;
  Number g2 = 0;
  for (const int c : {1, -4, 5, 0, -4, 6, -4, -4, 13}) g2 = g2 * z + (c < 0 ? 0 - Number(-c) : Number(c));
  switch (group.id) {
    case LUX_GROUP_BLS12_381_G1: return {(z - 1) * (z - 1) / 3, {3, 11, 10177}};
    case LUX_GROUP_BLS12_381_G2: return {g2 / 9, {13, 23, 2713}};
    case LUX_GROUP_BN254_G2: return {2 * group.prime - group.order, {10069}};
    default: return {8, {2}};
  }
}

std::vector<Point> outsiders(const Group& group, Random& random) {
  const Cofactor cofactor = cofactor_of(group);
  std::vector<Point> points{group.random_point(random), group.random_point(random)};
  const Point torsion = group.times(group.order, points[0]);
  points.push_back(torsion);
  for (const uint64_t prime : cofactor.small_primes) {
    Number rest = cofactor.value;
    while (rest % prime == 0) rest = rest / prime;
    Point small = group.times(rest, torsion);
    // Ed25519 gives the orders 8, 4 and 2 this way.
    while (small == group.identity() || (group.is_edwards() && group.times(4, small) == group.identity())) {
      small = group.times(rest * group.order, group.random_point(random));
    }
    points.push_back(group.add(small, group.generator));
    points.push_back(group.negate(small));
    for (; small != group.identity(); small = group.times(prime, small)) points.push_back(small);
  }
  return points;
}

bool is_larger(const Group& group, const Coordinate& y) {
  return (group.prime - 2 * (y.c1 == 0 ? y.c0 : y.c1)).is_negative();
}

}  // namespace

const std::vector<Sample>& samples(const Group& group) {
  static std::map<LuxGroup, std::vector<Sample>> all;
  std::vector<Sample>& made = all[group.id];
  if (!made.empty()) return made;
  Random random(group.id);
  std::vector<Point> points{group.identity(), group.generator, group.negate(group.generator)};
  for (int i = 0; i < 3; ++i) points.push_back(group.times_generator(Number::random(random)));
  if (!group.has_prime_order()) std::ranges::copy(outsiders(group, random), std::back_inserter(points));
  for (const Point& point : points)
    made.push_back({point, group.times(group.order, point) == group.identity()});
  return made;
}

std::vector<Number> edge_scalars(const Group& group) {
  const Number &r = group.order, top = Number::power_of_two(256);
  std::vector<Number> scalars{0,     1, 2,     3,     31,        32,      33,      r - 2,
                              r - 1, r, r + 1, r / 2, r / 2 + 1, top / 2, top - 1, top - 2};
  for (const Number& split :
       {kBlsSeed, kBlsSeed * kBlsSeed, kBlsSeed * kBlsSeed * kBlsSeed, Number::power_of_two(128)}) {
    scalars.insert(scalars.end(), {split - 1, split, split + 1, r - split});
  }
  Random random(1);
  for (int i = 0; i < 5; ++i) scalars.push_back(Number::random(random));
  return scalars;
}

std::vector<LuxPointFormat> formats_of(const Group& group) {
  if (group.is_edwards()) return {LUX_POINTS_AFFINE};
  std::vector formats{LUX_POINTS_AFFINE, LUX_POINTS_XY, LUX_POINTS_JACOBIAN};
  if (group.id == LUX_GROUP_SECP256K1) {
    formats.insert(formats.end(), {LUX_POINTS_SEC1_COMPRESSED, LUX_POINTS_SEC1_UNCOMPRESSED});
  } else if (group.name.starts_with("bn254")) {
    formats.push_back(LUX_POINTS_EIP196);
  } else {
    formats.insert(formats.end(),
                   {LUX_POINTS_ZCASH_COMPRESSED, LUX_POINTS_ZCASH_UNCOMPRESSED, LUX_POINTS_EIP2537});
  }
  return formats;
}

LuxPointFormat usual_format(const Group& group) {
  return group.is_edwards() ? LUX_POINTS_AFFINE : LUX_POINTS_JACOBIAN;
}

Bytes encoded(const Group& group, const Point& point, LuxPointFormat format) {
  if (format <= LUX_POINTS_JACOBIAN) return group.bytes(point, format);
  const auto big_endian = [&](const Coordinate& value) {
    const size_t size = format == LUX_POINTS_EIP2537 ? 64 : group.coordinate_bytes() / group.degree;
    Bytes c0(size), c1(size * (group.degree - 1));
    value.c0.to_big_endian(c0);
    value.c1.to_big_endian(c1);
    if (format != LUX_POINTS_EIP2537) std::swap(c0, c1);
    append(c0, c1);
    return c0;
  };
  const bool infinity = point == group.identity();
  Bytes bytes = big_endian(point.x);
  if (format != LUX_POINTS_ZCASH_COMPRESSED && format != LUX_POINTS_SEC1_COMPRESSED)
    append(bytes, big_endian(point.y));
  switch (format) {
    case LUX_POINTS_ZCASH_COMPRESSED:
      bytes[0] |= infinity ? 0xC0 : is_larger(group, point.y) ? 0xA0 : 0x80;
      break;
    case LUX_POINTS_ZCASH_UNCOMPRESSED: bytes[0] |= infinity ? 0x40 : 0; break;
    case LUX_POINTS_SEC1_COMPRESSED:
      bytes.insert(bytes.begin(), infinity ? 0 : point.y.c0.bit(0) ? 3 : 2);
      break;
    case LUX_POINTS_SEC1_UNCOMPRESSED: bytes.insert(bytes.begin(), infinity ? 0 : 4); break;
    default: break;
  }
  return bytes;
}

Bytes disguised(const Group& group, const Point& point, LuxPointFormat format, Random& random) {
  if (format != LUX_POINTS_JACOBIAN) return encoded(group, point, format);
  const auto element = [&] { return Number::random(random) % group.prime; };
  return group.jacobian_bytes(point, {element(), group.degree == 2 ? element() : 0});
}

Bytes off_the_curve(const Group& group, LuxPointFormat format) {
  if (group.is_edwards()) return scalar_bytes(2);
  // An element of Fp2 is a square just if its norm is.
  for (Number x = 1;; x = x + 1) {
    const Number c0 = x * x * x + group.b.c0;
    const Number norm = group.degree == 1 ? c0 : c0 * c0 + group.b.c1 * group.b.c1;
    if (!(norm % group.prime).root(group.prime)) return encoded(group, {{x}, {1}}, format);
  }
}

Bytes scalar_bytes(const Number& k) {
  const auto bytes = k.limbs<std::array<uint8_t, LUX_SCALAR_BYTES>>();
  return {bytes.begin(), bytes.end()};
}

Bytes tiled(const Bytes& bytes, size_t size) {
  Bytes all;
  all.reserve(size + bytes.size());
  while (all.size() < size) append(all, bytes);
  all.resize(size);
  return all;
}

}  // namespace lux::test
