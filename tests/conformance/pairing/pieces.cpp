// Calls that are too large for one task of a backend. A piece takes a CPU some seconds.
#include <lux/gpu/plugin/pairing.h>

#include "fixture.hpp"

namespace lux::test {
namespace {

constexpr size_t kLimit = LUX_PAIRING_TASK_LIMIT;

// The cutting is the same for every CPU level.
bool is_worth_the_time(const Target& target, bool on_gpu) {
  return on_gpu || (target.level == LUX_CPU_AVX512 && long_tests());
}

TEST_P(Pairings, AProductIsJustTooLongForATask) {
  if ((GetParam().level != LUX_CPU_AVX512 || on_lavapipe()) && !long_tests()) GTEST_SKIP() << "a long test";
  PairingBatch batch(LUX_CURVE_BN254);
  batch.add(2, 3);
  batch.end_product();
  batch.add(5, 7);
  batch.add_infinities(kLimit - 2);
  batch.add(11, 13);
  batch.add(17, 19);
  batch.end_product();
  batch.add(23, 29);
  batch.end_product();
  EXPECT_TRUE(same_items(values(batch), expected_values(batch), batch.count()));
}

TEST_P(Pairings, AProductSpansThreePieces) {
  if (!is_worth_the_time(GetParam(), on_gpu())) GTEST_SKIP() << "a long test";
  for (const LuxCurve curve : kPairingCurves) {
    PairingBatch batch(curve);
    batch.add(2, 3);
    batch.end_product();
    for (const unsigned log : {5U, 7U}) {
      batch.add(log, 11);
      batch.add_infinities(kLimit - 2);
      batch.add(13, log);
    }
    batch.add_inverse();
    batch.end_product();
    batch.add(17, 19);
    batch.end_product();
    expect_right(batch);

    const size_t bad = kLimit + 9;
    batch.replace(batch.group2, bad, off_the_curve(batch.group2, LUX_POINTS_XY));
    EXPECT_EQ(verdicts(batch), Bytes(3, 0));
    EXPECT_TRUE(refused(try_values(batch, Bytes(3 * batch.value_bytes())), "lux_pairing",
                        ("g2[" + std::to_string(bad) + "]").c_str()));
  }
}

TEST_P(Pairings, ProductsFillSeveralPieces) {
  if (!is_worth_the_time(GetParam(), on_gpu())) GTEST_SKIP() << "a long test";
  PairingBatch batch(LUX_CURVE_BN254);
  for (const size_t length : {kLimit / 2, kLimit / 2, size_t{2}, kLimit}) {
    batch.add(length, 3);
    batch.add_infinities(length - 2);
    batch.count() % 2 == 0 ? batch.add(5, 7) : batch.add_inverse();
    batch.end_product();
  }
  expect_right(batch);
}

TEST_P(Pairings, MoreProductsThanATaskTakes) {
  if (!is_worth_the_time(GetParam(), on_gpu())) GTEST_SKIP() << "a long test";
  PairingBatch batch(LUX_CURVE_BN254);
  batch.add(2, 3);
  for (int i = 0; i < 1001; ++i) batch.end_product();
  expect_right(batch, expected_values(batch), kLimit + 2000);
}

}  // namespace
}  // namespace lux::test
