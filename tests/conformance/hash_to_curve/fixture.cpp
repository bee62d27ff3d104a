#include "fixture.hpp"

#include <blst.h>

#include <algorithm>

namespace lux::test::to_curve {
namespace {

template <class Affine, class Jacobian>
void append(Bytes& points, void (*to_affine)(Affine*, const Jacobian*), const Jacobian& point) {
  Affine affine;
  to_affine(&affine, &point);
  const auto* bytes = reinterpret_cast<const uint8_t*>(&affine);
  points.insert(points.end(), bytes, bytes + sizeof affine);
}

}  // namespace

LUX_ON_EVERY_TARGET(HashToCurve);

Batch Batch::of_lengths(const std::vector<size_t>& lengths) {
  Batch batch;
  for (const size_t length : lengths) batch.offsets.push_back(batch.offsets.back() + length);
  Random random(batch.offsets.back());
  batch.data = random_bytes(random, batch.offsets.back());
  return batch;
}

void Batch::add(std::string_view message) {
  data.insert(data.end(), message.begin(), message.end());
  offsets.push_back(data.size());
}

Bytes expected_hashes(Suite suite, std::string_view tag, const Batch& batch) {
  Bytes points;
  for (size_t i = 0; i < batch.count(); ++i) {
    const auto run = [&](auto point, auto function, auto to_affine) {
      function(&point, batch.data.data() + batch.offsets[i], batch.offsets[i + 1] - batch.offsets[i],
               reinterpret_cast<const uint8_t*>(tag.data()), tag.size(), nullptr, 0);
      append(points, to_affine, point);
    };
    if (suite.group == kG1) {
      run(blst_p1{}, suite.random_oracle ? blst_hash_to_g1 : blst_encode_to_g1, blst_p1_to_affine);
    } else {
      run(blst_p2{}, suite.random_oracle ? blst_hash_to_g2 : blst_encode_to_g2, blst_p2_to_affine);
    }
  }
  return points;
}

Bytes expected_maps(LuxGroup group, const Bytes& elements) {
  Bytes points;
  for (size_t at = 0; at < elements.size(); at += element_bytes(group)) {
    blst_fp2 u;
    blst_fp_from_bendian(&u.fp[0], &elements[at + 16]);
    if (group == kG1) {
      blst_p1 point;
      blst_map_to_g1(&point, &u.fp[0]);
      append(points, blst_p1_to_affine, point);
    } else {
      blst_fp_from_bendian(&u.fp[1], &elements[at + LUX_MAP_INTEGER_BYTES + 16]);
      blst_p2 point;
      blst_map_to_g2(&point, &u);
      append(points, blst_p2_to_affine, point);
    }
  }
  return points;
}

Bytes random_elements(LuxGroup group, size_t count) {
  Random random(count);
  Bytes elements = random_bytes(random, count * element_bytes(group));
  for (size_t at = 0; at < elements.size(); at += LUX_MAP_INTEGER_BYTES) {
    *std::fill_n(&elements[at], 16, 0) %= 0x1A;  // the prime's first byte
  }
  return elements;
}

Bytes repeated(const Bytes& bytes, size_t size) {
  Bytes all;
  while (all.size() < size) all.insert(all.end(), bytes.begin(), bytes.end());
  all.resize(size);
  return all;
}

testing::AssertionResult same_points(LuxGroup group, const Bytes& found, const Bytes& expected) {
  if (found == expected) return testing::AssertionSuccess();
  const size_t size = lux_point_bytes(group, LUX_POINTS_XY);
  return testing::AssertionFailure() << "point "
                                     << (std::ranges::mismatch(found, expected).in1 - found.begin()) / size
                                     << " of " << expected.size() / size << " is wrong";
}

Bytes HashToCurve::hash(Suite suite, std::string_view tag, const LuxStrings& messages, size_t count,
                        LuxPointFormat format) {
  Bytes out(count * lux_point_bytes(suite.group, format), 0xA5);
  EXPECT_EQ(suite.call()(gpu, suite.group, tag.data(), tag.size(), messages, count, {whole(out), format, 0},
                         nullptr),
            LUX_OK)
      << message();
  return out;
}

Bytes HashToCurve::map(LuxGroup group, const Bytes& elements, LuxPointFormat format) {
  const size_t count = elements.size() / element_bytes(group);
  Bytes out(count * lux_point_bytes(group, format), 0xA5);
  EXPECT_EQ(lux_map_to_curve(gpu, group, whole(elements), count, {whole(out), format, 0}, {}, nullptr),
            LUX_OK)
      << message();
  return out;
}

testing::AssertionResult HashToCurve::agrees(Suite suite, std::string_view tag, const Batch& batch) {
  return same_points(suite.group, hash(suite, tag, batch.strings(), batch.count()),
                     expected_hashes(suite, tag, batch))
         << " in " << suite.name() << ", with a tag of " << tag.size() << " bytes";
}

}  // namespace lux::test::to_curve
