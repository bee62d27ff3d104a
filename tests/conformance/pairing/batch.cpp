#include "batch.hpp"

#include <blst.h>

#include <algorithm>
#include <cstring>
#include <map>

namespace lux::test {
namespace {

struct Multiple {
  Number log;
  Bytes bytes;
};

const std::vector<Multiple>& pool_of(const Group& group) {
  static std::map<LuxGroup, std::vector<Multiple>> pools;
  std::vector<Multiple>& pool = pools[group.id];
  if (!pool.empty()) return pool;
  Random random(group.id);
  std::vector<Number> logs{0, 1, group.order - 1};
  while (logs.size() < 12) logs.push_back(Number::random(random));
  for (const Number& log : logs)
    pool.push_back({log, group.bytes(group.times_generator(log), LUX_POINTS_XY)});
  return pool;
}

const blst_fp12& blst_miller_value(const uint8_t* g1, const uint8_t* g2) {
  static std::map<Bytes, blst_fp12> known;
  blst_p1_affine p;
  blst_p2_affine q;
  std::memcpy(&p, g1, sizeof p);
  std::memcpy(&q, g2, sizeof q);
  if (blst_p1_affine_is_inf(&p) || blst_p2_affine_is_inf(&q)) return *blst_fp12_one();
  Bytes key(g1, g1 + sizeof p);
  append(key, Bytes(g2, g2 + sizeof q));
  const auto [entry, is_new] = known.try_emplace(key);
  if (is_new) blst_miller_loop(&entry->second, &q, &p);
  return entry->second;
}

}  // namespace

PairingBatch::PairingBatch(LuxCurve on)
    : curve(on),
      group1(Group::of(static_cast<LuxGroup>(on))),
      group2(Group::of(on == LUX_CURVE_BN254 ? LUX_GROUP_BN254_G2 : LUX_GROUP_BLS12_381_G2)) {}

void PairingBatch::add(const Number& a, const Number& b) {
  append(g1, group1.bytes(group1.times_generator(a), LUX_POINTS_XY));
  append(g2, group2.bytes(group2.times_generator(b), LUX_POINTS_XY));
  open_log_ = open_log_ + a * b;
}

void PairingBatch::add_random(Random& random, size_t pairs) {
  const std::vector<Multiple>&ps = pool_of(group1), &qs = pool_of(group2);
  for (size_t i = 0; i < pairs; ++i) {
    const Multiple &p = ps[random() % ps.size()], &q = qs[random() % qs.size()];
    append(g1, p.bytes);
    append(g2, q.bytes);
    open_log_ = open_log_ + p.log * q.log;
  }
}

void PairingBatch::add_infinities(size_t pairs) {
  g1.resize(g1.size() + pairs * 2 * group1.coordinate_bytes());
  g2.resize(g2.size() + pairs * 2 * group2.coordinate_bytes());
}

void PairingBatch::end_product() {
  offsets.push_back(g1.size() / (2 * group1.coordinate_bytes()));
  logs.push_back(open_log_ % group1.order);
  open_log_ = 0;
}

PairingBatch PairingBatch::repeated(size_t products) const {
  PairingBatch all(curve);
  for (size_t i = 0; i < products; ++i) {
    all.offsets.push_back(i / count() * offsets.back() + offsets[i % count() + 1]);
    all.logs.push_back(logs[i % count()]);
  }
  all.g1 = tiled(g1, all.offsets.back() * 2 * group1.coordinate_bytes());
  all.g2 = tiled(g2, all.offsets.back() * 2 * group2.coordinate_bytes());
  return all;
}

void PairingBatch::replace(const Group& group, size_t pair, const Bytes& point) {
  std::ranges::copy(point, &(group.degree == 1 ? g1 : g2).at(pair * point.size()));
}

Bytes PairingBatch::one() const {
  Bytes value = group1.bytes(Coordinate{1});
  value.resize(value_bytes());
  return value;
}

Bytes PairingBatch::expected_verdicts() const {
  Bytes verdicts;
  for (const Number& log : logs) verdicts.push_back(log.bit_length() == 0 ? 1 : 0);
  return verdicts;
}

Bytes PairingBatch::blst_values() const {
  Bytes values(count() * sizeof(blst_fp12));
  for (size_t i = 0; i < count(); ++i) {
    blst_fp12 product = *blst_fp12_one();
    for (size_t j = offsets[i]; j < offsets[i + 1]; ++j) {
      const blst_fp12& factor =
          blst_miller_value(&g1[j * sizeof(blst_p1_affine)], &g2[j * sizeof(blst_p2_affine)]);
      if (&factor != blst_fp12_one()) blst_fp12_mul(&product, &product, &factor);
    }
    blst_final_exp(&product, &product);
    std::memcpy(&values[i * sizeof product], &product, sizeof product);
  }
  return values;
}

}  // namespace lux::test
