#include "fixture.hpp"

#include <algorithm>

namespace lux::test {
namespace {

constexpr uint8_t kUnwritten = 0xA5;

bool has_own_calls(const Group& group, LuxPointFormat format) {
  return format == LUX_POINTS_JACOBIAN && group.id != LUX_GROUP_SECP256K1;
}

bool is_bn254(const Group& group) { return group.name.starts_with("bn254"); }

}  // namespace

LUX_ON_EVERY_TARGET(Curves);

testing::AssertionResult same_items(const Bytes& found, const Bytes& expected, size_t count) {
  if (found.size() != expected.size()) return testing::AssertionFailure() << "the sizes differ";
  if (found == expected) return testing::AssertionSuccess();
  const size_t size = found.size() / count,
               item = (std::ranges::mismatch(found, expected).in1 - found.begin()) / size;
  return testing::AssertionFailure() << "item " << item << " of " << count << " is\n"
                                     << to_hex({&found[item * size], size}) << ", not\n"
                                     << to_hex({&expected[item * size], size});
}

Converted Curves::convert(const Group& group, const Bytes& points, LuxPointFormat from, LuxPointFormat to,
                          uint32_t flags) {
  const size_t count = points.size() / lux_point_bytes(group.id, from);
  Converted out{Bytes(count * lux_point_bytes(group.id, to), kUnwritten), Bytes(count, kUnwritten)};
  EXPECT_EQ(lux_points_convert(gpu, group.id, dense(points, from), count, flags, dense(out.points, to),
                               in_host(out.verdicts), nullptr),
            LUX_OK)
      << message();
  return out;
}

Bytes Curves::check(const Group& group, const Bytes& points, LuxPointFormat format) {
  Bytes verdicts(points.size() / lux_point_bytes(group.id, format), kUnwritten);
  EXPECT_EQ(
      lux_points_check(gpu, group.id, dense(points, format), verdicts.size(), in_host(verdicts), nullptr),
      LUX_OK)
      << message();
  return verdicts;
}

Bytes Curves::add(const Group& group, const Bytes& a, const Bytes& b, LuxPointFormat format) {
  const size_t count = a.size() / lux_point_bytes(group.id, format);
  Bytes out(a.size(), kUnwritten);
  const auto own_call = is_bn254(group) ? lux_bn254_add : lux_bls12_381_add;
  const LuxError status = has_own_calls(group, format)
                              ? own_call(gpu, a.data(), b.data(), out.data(), count, group.degree == 2)
                              : lux_points_add(gpu, group.id, dense(a, format), dense(b, format), count,
                                               dense(out, format), nullptr);
  EXPECT_EQ(status, LUX_OK) << message();
  return out;
}

Bytes Curves::multiply(const Group& group, const Bytes& points, const Bytes& scalars, LuxPointFormat format) {
  const size_t count = scalars.size() / LUX_SCALAR_BYTES;
  Bytes out(points.size(), kUnwritten);
  const auto own_call = is_bn254(group) ? lux_bn254_mul : lux_bls12_381_mul;
  const LuxError status =
      has_own_calls(group, format)
          ? own_call(gpu, points.data(), scalars.data(), out.data(), count, group.degree == 2)
          : lux_points_mul(gpu, group.id, dense(points, format), plain_scalars(scalars), count,
                           dense(out, format), nullptr);
  EXPECT_EQ(status, LUX_OK) << message();
  return out;
}

Bytes Curves::multiply_fixed(const Group& group, const Bytes& base, const Bytes& scalars,
                             LuxPointFormat format) {
  const size_t count = scalars.size() / LUX_SCALAR_BYTES;
  Bytes out(count * base.size(), kUnwritten);
  EXPECT_EQ(lux_points_mul_fixed(gpu, group.id, dense(base, format), plain_scalars(scalars), count,
                                 dense(out, format), nullptr),
            LUX_OK)
      << message();
  return out;
}

}  // namespace lux::test
