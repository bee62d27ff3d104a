#include "fixture.hpp"

namespace lux::test {
namespace {

constexpr uint8_t kUnwritten = 0xA5;

}  // namespace

LUX_ON_EVERY_TARGET(Pairings);

LuxError Pairings::try_values(const PairingBatch& batch, const Bytes& out) {
  return lux_pairing(gpu, batch.curve, dense(batch.g1, LUX_POINTS_XY), dense(batch.g2, LUX_POINTS_XY),
                     runs_of(batch.offsets), batch.count(), in_host(out), nullptr);
}

Bytes Pairings::values(const PairingBatch& batch) {
  Bytes out(batch.count() * batch.value_bytes(), kUnwritten);
  EXPECT_EQ(try_values(batch, out), LUX_OK) << message();
  return out;
}

Bytes Pairings::verdicts(const PairingBatch& batch) {
  Bytes out(batch.count(), kUnwritten);
  EXPECT_EQ(
      lux_pairing_check(gpu, batch.curve, dense(batch.g1, LUX_POINTS_XY), dense(batch.g2, LUX_POINTS_XY),
                        runs_of(batch.offsets), batch.count(), in_host(out), nullptr),
      LUX_OK)
      << message();
  return out;
}

Bytes Pairings::expected_values(const PairingBatch& batch) {
  if (batch.curve == LUX_CURVE_BLS12_381) return batch.blst_values();
  Bytes all;
  for (const Number& log : batch.logs) {
    PairingBatch single(batch.curve);
    single.add(log, 1);
    single.end_product();
    append(all, log == 0 ? batch.one() : values(single));
  }
  return all;
}

void Pairings::expect_right(const PairingBatch& batch, const Bytes& expected, size_t count) {
  SCOPED_TRACE(batch.group1.name);
  const PairingBatch all = batch.repeated(count);
  EXPECT_TRUE(same_items(values(all), tiled(expected, count * batch.value_bytes()), count));
  EXPECT_TRUE(same_items(verdicts(all), all.expected_verdicts(), count));
}

}  // namespace lux::test
