// Random and corrupted input, against blst and libsecp256k1.
#include <blst.h>

#include <algorithm>
#include <cstring>

#include "fixture.hpp"
#include "support/secp256k1.hpp"

namespace lux::test {
namespace {

size_t random_count() { return long_tests() ? 20'000 : 150; }

template <class T>
Bytes bytes_of(const T& value) {
  const auto* first = reinterpret_cast<const uint8_t*>(&value);
  return {first, first + sizeof value};
}

// Each first byte on a point and on infinity; then `valid`, with a bit changed in every other one.
Bytes corrupted(const Group& group, LuxPointFormat format, Bytes valid, Random& random) {
  const size_t size = lux_point_bytes(group.id, format);
  for (size_t at = 0; at < valid.size(); at += 2 * size) valid[at + random() % size] ^= 1 << random() % 8;
  for (const Point& point : {group.generator, group.identity()}) {
    Bytes bytes = encoded(group, point, format);
    for (int first = 0; first < 256; first += group.id == LUX_GROUP_SECP256K1 ? 1 : 32) {
      bytes[0] = group.id == LUX_GROUP_SECP256K1 ? first : first | (bytes[0] & 0x1F);
      append(valid, bytes);
    }
  }
  for (size_t at = 1; at < size; ++at) {
    Bytes bytes = encoded(group, group.identity(), format);
    bytes[at] = 1;
    append(valid, bytes);
  }
  return valid;
}

template <LuxGroup Id, class JacobianT, class AffineT, auto Add, auto Multiply, auto ToAffine,
          auto Deserialize, auto InGroup>
struct Blst {
  static constexpr LuxGroup kId = Id;
  using Jacobian = JacobianT;
  using Affine = AffineT;
  static constexpr auto add = Add;
  static constexpr auto multiply = Multiply;
  static constexpr auto to_affine = ToAffine;
  static constexpr auto deserialize = Deserialize;
  static constexpr auto in_group = InGroup;
};

using BlstG1 = Blst<LUX_GROUP_BLS12_381_G1, blst_p1, blst_p1_affine, blst_p1_add_or_double, blst_p1_mult,
                    blst_p1_to_affine, blst_p1_deserialize, blst_p1_affine_in_g1>;
using BlstG2 = Blst<LUX_GROUP_BLS12_381_G2, blst_p2, blst_p2_affine, blst_p2_add_or_double, blst_p2_mult,
                    blst_p2_to_affine, blst_p2_deserialize, blst_p2_affine_in_g2>;

// A chain in which each point is a random multiple of the one before, in blst's own Jacobian form.
template <class Library>
struct Chain {
  Bytes points, next, scalars, multiples, sums;  // the last two in LUX_POINTS_XY

  Chain() : scalars(random_count() * LUX_SCALAR_BYTES) {
    const Group& group = Group::of(Library::kId);
    Random random(1);
    fill_random(random, scalars);
    typename Library::Jacobian point, multiple, sum;
    typename Library::Affine affine;
    std::memcpy(&point, encoded(group, group.generator, LUX_POINTS_JACOBIAN).data(), sizeof point);
    for (size_t i = 0; i < random_count(); ++i, point = multiple) {
      Library::multiply(&multiple, &point, &scalars[i * LUX_SCALAR_BYTES], 256);
      Library::add(&sum, &point, &multiple);
      append(points, bytes_of(point));
      append(next, bytes_of(multiple));
      Library::to_affine(&affine, &multiple);
      append(multiples, bytes_of(affine));
      Library::to_affine(&affine, &sum);
      append(sums, bytes_of(affine));
    }
  }
};

TEST_P(Curves, AgreementWithBlst) {
  const auto compare = [&]<class Library>(Library) {
    const Group& group = Group::of(Library::kId);
    static const Chain<Library> chain;
    const auto xy = [&](const Bytes& points) {
      return convert(group, points, LUX_POINTS_JACOBIAN, LUX_POINTS_XY, LUX_POINTS_ANY_SUBGROUP).points;
    };
    EXPECT_TRUE(same_items(xy(multiply(group, chain.points, chain.scalars, LUX_POINTS_JACOBIAN)),
                           chain.multiples, random_count()));
    EXPECT_TRUE(same_items(xy(add(group, chain.points, chain.next, LUX_POINTS_JACOBIAN)), chain.sums,
                           random_count()));

    Random random(2);
    for (const LuxPointFormat format : {LUX_POINTS_ZCASH_COMPRESSED, LUX_POINTS_ZCASH_UNCOMPRESSED}) {
      const size_t size = lux_point_bytes(group.id, format);
      Bytes points =
          corrupted(group, format, convert(group, chain.sums, LUX_POINTS_XY, format).points, random);
      const Converted found = convert(group, points, format, LUX_POINTS_XY, LUX_POINTS_ANY_SUBGROUP);
      const Bytes in_subgroup = check(group, points, format);
      for (size_t i = 0; i < in_subgroup.size(); ++i) {
        const std::span<const uint8_t> item(&points[i * size], size);
        // blst takes the length from the compression bit. It has its own code for a point with x = 0.
        typename Library::Affine affine{};
        const bool right_length = (item[0] >= 0x80) == (format == LUX_POINTS_ZCASH_COMPRESSED);
        const BLST_ERROR status =
            right_length ? Library::deserialize(&affine, item.data()) : BLST_BAD_ENCODING;
        const bool on_curve = status == BLST_SUCCESS || status == BLST_POINT_NOT_IN_GROUP;
        ASSERT_EQ(found.verdicts[i], on_curve) << to_hex(item);
        ASSERT_EQ(in_subgroup[i], status == BLST_SUCCESS && Library::in_group(&affine)) << to_hex(item);
        ASSERT_TRUE(status != BLST_SUCCESS ||
                    std::memcmp(&found.points[i * sizeof affine], &affine, sizeof affine) == 0)
            << to_hex(item);
      }
    }
  };
  compare(BlstG1{});
  compare(BlstG2{});
}

TEST_P(Curves, AgreementWithLibsecp256k1) {
  const Group& group = Group::of(LUX_GROUP_SECP256K1);
  constexpr LuxPointFormat kWhole = LUX_POINTS_SEC1_UNCOMPRESSED;
  const auto sec1 = [](const secp256k1::Key& key) {
    Bytes bytes{4};
    append(bytes, bytes_of(key));
    return bytes;
  };
  Random random(3);
  Bytes a, b, points, products;
  for (size_t i = 0; i < random_count(); ++i) {
    const Number first = Number::random(random), second = Number::random(random);
    append(a, scalar_bytes(first));
    append(b, scalar_bytes(second));
    append(points, sec1(secp256k1::times_generator(first)));
    append(products, sec1(secp256k1::times_generator(first * second)));
  }
  EXPECT_TRUE(same_items(multiply_fixed(group, encoded(group, group.generator, kWhole), a, kWhole), points,
                         random_count()));
  EXPECT_TRUE(same_items(multiply(group, points, b, kWhole), products, random_count()));

  for (const LuxPointFormat format : {LUX_POINTS_SEC1_COMPRESSED, kWhole}) {
    const size_t size = lux_point_bytes(group.id, format);
    const Bytes inputs = corrupted(group, format, convert(group, points, kWhole, format).points, random);
    const Converted found = convert(group, inputs, format, kWhole);
    for (size_t i = 0; i < found.verdicts.size(); ++i) {
      const std::span<const uint8_t> item(&inputs[i * size], size);
      // The library has no infinity, and takes the hybrid forms 6 and 7, which SEC 1 does not define.
      secp256k1_pubkey key;
      const bool finite =
          item[0] < 6 && secp256k1_ec_pubkey_parse(secp256k1::context(), &key, item.data(), size) == 1;
      ASSERT_EQ(found.verdicts[i], finite || std::ranges::equal(item, Bytes(size))) << to_hex(item);
      ASSERT_TRUE(!finite ||
                  std::ranges::equal(std::span(&found.points[i * 65], 65), sec1(secp256k1::serialize(key))))
          << to_hex(item);
    }
  }
}

}  // namespace
}  // namespace lux::test
