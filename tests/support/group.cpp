#include "support/group.hpp"

#include <algorithm>
#include <mutex>

namespace lux::test {
namespace {

struct Field {
  const Number& prime;

  Coordinate add(const Coordinate& a, const Coordinate& b) const {
    return {(a.c0 + b.c0) % prime, (a.c1 + b.c1) % prime};
  }
  Coordinate sub(const Coordinate& a, const Coordinate& b) const {
    return {(a.c0 - b.c0) % prime, (a.c1 - b.c1) % prime};
  }
  Coordinate mul(const Coordinate& a, const Coordinate& b) const {
    return {(a.c0 * b.c0 - a.c1 * b.c1) % prime, (a.c0 * b.c1 + a.c1 * b.c0) % prime};
  }
  Number norm(const Coordinate& a) const { return (a.c0 * a.c0 + a.c1 * a.c1) % prime; }
  Coordinate div(const Coordinate& a, const Coordinate& b) const {
    const Number scale = norm(b).inverse(prime);
    return mul(a, {b.c0 * scale, 0 - b.c1 * scale});
  }

  // In the quadratic extension it misses the roots of elements of the prime field.
  std::optional<Coordinate> root(const Coordinate& a) const {
    if (a.c1 == 0) {
      const auto c0 = a.c0.root(prime);
      return c0 ? std::optional(Coordinate{*c0}) : std::nullopt;
    }
    const auto length = norm(a).root(prime);
    if (!length) return std::nullopt;
    for (const Number& twice : {a.c0 + *length, a.c0 - *length}) {
      if (const auto c0 = (twice * Number(2).inverse(prime) % prime).root(prime)) {
        return Coordinate{*c0, a.c1 * (2 * *c0).inverse(prime) % prime};
      }
    }
    return std::nullopt;
  }
};

Group constants_of(LuxGroup id) {
  const auto hex = Number::hex;
  const Number bn_prime = hex("30644e72e131a029b85045b68181585d97816a916871ca8d3c208c16d87cfd47");
  const Number bn_order = hex("30644e72e131a029b85045b68181585d2833e84879b9709143e1f593f0000001");
  const Number bls_prime =
      hex("1a0111ea397fe69a4b1ba7b6434bacd764774b84f38512bf6730d2a0f6b0f6241eabfffeb153ffffb9feffffffffaaab");
  const Number bls_order = hex("73eda753299d7d483339d80809a1d80553bda402fffe5bfeffffffff00000001");
  const Number ed_prime = Number::power_of_two(255) - 19;
  const Number ed_order = Number::power_of_two(252) + hex("14def9dea2f79cd65812631a5cf5d3ed");
  Point g;
  switch (id) {
    case LUX_GROUP_BLS12_381_G1:
      g.x.c0 = hex(
          "17f1d3a73197d7942695638c4fa9ac0fc3688c4f9774b905a14e3a3f171bac586c55e83ff97a1aeffb3af00adb22c6bb");
      g.y.c0 = hex(
          "08b3f481e3aaa0f1a09e30ed741d8ae4fcf5e095d5d00af600db18cb2c04b3edd03cc744a2888ae40caa232946c5e7e1");
      return {id, "bls12_381_g1", bls_prime, bls_order, 1, {4}, g};
    case LUX_GROUP_BN254_G1: return {id, "bn254_g1", bn_prime, bn_order, 1, {3}, {{1}, {2}}};
    case LUX_GROUP_SECP256K1:
      g.x.c0 = hex("79be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f81798");
      g.y.c0 = hex("483ada7726a3c4655da4fbfc0e1108a8fd17b448a68554199c47d08ffb10d4b8");
      return {id, "secp256k1", secp256k1::kPrime, secp256k1::kOrder, 1, {7}, g};
    case LUX_GROUP_ED25519:
      g.x.c0 = hex("216936d3cd6e53fec0a4e231fdd6dc5c692cc7609525a7b2c9562d608f25d51a");
      g.y = Field{ed_prime}.div({4}, {5});
      return {id, "ed25519", ed_prime, ed_order, 1, Field{ed_prime}.div({ed_prime - 121665}, {121666}), g};
    case LUX_GROUP_BLS12_381_G2:
      g.x.c0 = hex(
          "024aa2b2f08f0a91260805272dc51051c6e47ad4fa403b02b4510b647ae3d1770bac0326a805bbefd48056c8c121bdb8");
      g.x.c1 = hex(
          "13e02b6052719f607dacd3a088274f65596bd0d09920b61ab5da61bbdc7f5049334cf11213945d57e5ac7d055d042b7e");
      g.y.c0 = hex(
          "0ce5d527727d6e118cc9cdc6da2e351aadfd9baa8cbdd3a76d429a695160d12c923ac9cc3baca289e193548608b82801");
      g.y.c1 = hex(
          "0606c4a02ea734cc32acd2b02bc28b99cb3e287e85a763af267492ab572e99ab3f370d275cec1da1aaa9075ff05f79be");
      return {id, "bls12_381_g2", bls_prime, bls_order, 2, {4, 4}, g};
    default:
      g.x.c0 = hex("1800deef121f1e76426a00665e5c4479674322d4f75edadd46debd5cd992f6ed");
      g.x.c1 = hex("198e9393920d483a7260bfb731fb5d25f1aa493335a9e71297e485b7aef312c2");
      g.y.c0 = hex("12c85ea5db8c6deb4aab71808dcb408fe3d1e7690c43d37b4ce6cc0166fa7daa");
      g.y.c1 = hex("090689d0585ff075ec9e99ad690c3395bc4b313370b38ef355acdadcd122975b");
      return {id, "bn254_g2", bn_prime, bn_order, 2, Field{bn_prime}.div({3}, {9, 1}), g};
  }
}

Bytes little_endian(const Number& value, size_t size) {
  Bytes bytes(size);
  value.to_big_endian(bytes);
  std::ranges::reverse(bytes);
  return bytes;
}

Bytes joined(std::initializer_list<Bytes> parts) {
  Bytes all;
  for (const Bytes& part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

}  // namespace

const Group& Group::of(LuxGroup id) {
  static std::array<std::once_flag, std::size(kGroups)> made;
  static std::array<Group, std::size(kGroups)> groups;
  Group& group = groups.at(id);
  std::call_once(made[id], [&] {
    group = constants_of(id);
    for (Point power = group.generator; group.multiples.size() < 64 * 15;) {
      const Point step = power;
      for (int digit = 1; digit < 16; ++digit) power = group.add(group.multiples.emplace_back(power), step);
    }
  });
  return group;
}

Point Group::negate(const Point& p) const {
  const Field f{prime};
  return is_edwards() ? Point{f.sub({}, p.x), p.y} : Point{p.x, f.sub({}, p.y)};
}

Point Group::add(const Point& p, const Point& q) const {
  const Field f{prime};
  if (is_edwards()) {
    const Coordinate xx = f.mul(p.x, q.x), yy = f.mul(p.y, q.y), t = f.mul(b, f.mul(xx, yy));
    return {f.div(f.add(f.mul(p.x, q.y), f.mul(p.y, q.x)), f.add({1}, t)),
            f.div(f.add(yy, xx), f.sub({1}, t))};
  }
  if (p == identity()) return q;
  if (q == identity()) return p;
  if (p == negate(q)) return identity();
  const Coordinate slope =
      p == q ? f.div(f.mul({3}, f.mul(p.x, p.x)), f.add(p.y, p.y)) : f.div(f.sub(q.y, p.y), f.sub(q.x, p.x));
  const Coordinate x = f.sub(f.mul(slope, slope), f.add(p.x, q.x));
  return {x, f.sub(f.mul(slope, f.sub(p.x, x)), p.y)};
}

Point Group::times(const Number& k, const Point& p) const {
  Point sum = identity();
  for (int i = k.bit_length(); i-- > 0;) {
    sum = add(sum, sum);
    if (k.bit(i)) sum = add(sum, p);
  }
  return k.is_negative() ? negate(sum) : sum;
}

Point Group::times_generator(const Number& k) const {
  const Bytes pairs = little_endian(k % order, 32);
  Point sum = identity();
  for (size_t i = 0; i < 64; ++i) {
    const size_t digit = pairs[i / 2] >> 4 * (i % 2) & 15;
    if (digit != 0) sum = add(sum, multiples[15 * i + digit - 1]);
  }
  return sum;
}

Point Group::random_point(Random& random) const {
  const Field f{prime};
  const auto element = [&] { return Number::from_big_endian(random_bytes(random, 64)) % prime; };
  while (true) {
    const Coordinate t{element(), degree == 2 ? element() : 0}, tt = f.mul(t, t);
    const auto other =
        f.root(is_edwards() ? f.div(f.sub(tt, {1}), f.add(f.mul(b, tt), {1})) : f.add(f.mul(tt, t), b));
    if (!other) continue;
    const Point p = is_edwards() ? Point{*other, t} : Point{t, *other};
    // Only Ed25519's cofactor is small enough for a point to land in the subgroup by chance.
    if (!is_edwards() || times(order, p) != identity()) return p;
  }
}

Bytes Group::bytes(const Coordinate& value) const {
  const size_t size = coordinate_bytes() / degree;
  const auto stored = [&](const Number& c) {
    return little_endian(c * Number::power_of_two(static_cast<int>(8 * size)) % prime, size);
  };
  return degree == 1 ? stored(value.c0) : joined({stored(value.c0), stored(value.c1)});
}

Bytes Group::bytes(const Point& p, LuxPointFormat format) const {
  if (is_edwards()) return little_endian(p.y.c0 + (p.x.c0.bit(0) ? Number::power_of_two(255) : 0), 32);
  const bool finite = p != identity();
  Bytes tail;
  if (format == LUX_POINTS_AFFINE) tail = little_endian(finite ? 0 : 1, 8);
  if (format == LUX_POINTS_JACOBIAN) tail = bytes(Coordinate{finite ? 1U : 0U});
  return joined({bytes(p.x), bytes(p.y), tail});
}

Bytes Group::jacobian_bytes(const Point& p, const Coordinate& z) const {
  const Field f{prime};
  const Coordinate zz = f.mul(z, z), zzz = f.mul(zz, z);
  if (p == identity()) return joined({bytes(zz), bytes(zzz), bytes(Coordinate{})});
  return joined({bytes(f.mul(p.x, zz)), bytes(f.mul(p.y, zzz)), bytes(z)});
}

}  // namespace lux::test
