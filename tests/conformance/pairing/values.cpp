// Products of every shape, against blst and against bilinearity.
#include "fixture.hpp"
#include "support/small_stack.hpp"

namespace lux::test {
namespace {

// Products of these lengths. Every other one that can be is 1.
PairingBatch of_lengths(LuxCurve curve, const std::vector<size_t>& lengths) {
  Random random(lengths.size());
  PairingBatch batch(curve);
  for (const size_t length : lengths) {
    const bool cancels = length != 0 && batch.count() % 2 == 1;
    batch.add_random(random, length - (cancels ? 1 : 0));
    if (cancels) batch.add_inverse();
    batch.end_product();
  }
  return batch;
}

TEST_P(Pairings, AreBilinearAndNotDegenerate) {
  for (const LuxCurve curve : kPairingCurves) {
    Random random(curve);
    const Number a = Number::random(random), b = Number::random(random);
    PairingBatch batch(curve);
    for (const auto& [p, q] : {std::pair{a, b}, {b, a}, {1, a * b}, {0 - a, 0 - b}, {a, 0 - b}, {1, 1}}) {
      batch.add(p, q);
      batch.end_product();
    }
    expect_right(batch);
    EXPECT_EQ(verdicts(batch), Bytes(batch.count(), 0));
  }
}

TEST_P(Pairings, InfinityContributesNothing) {
  for (const LuxCurve curve : kPairingCurves) {
    PairingBatch batch(curve);
    for (const auto& [p, q] : {std::pair{0U, 7U}, {5U, 0U}, {0U, 0U}}) {
      for (int layout = 0; layout < 3; ++layout) {
        if (layout == 1) batch.add(5, 7);
        batch.add(p, q);
        if (layout == 2) batch.add(5, 7);
        batch.end_product();
      }
    }
    expect_right(batch);
  }
}

TEST_P(Pairings, RaggedProducts) {
  std::vector<size_t> lengths;
  for (size_t i = 0; i <= sized(41, 7); ++i) lengths.push_back(i * 17 % 41);
  for (const LuxCurve curve : kPairingCurves) expect_right(of_lengths(curve, lengths));
}

TEST_P(Pairings, OneProductOfEverySmallLength) {
  for (const LuxCurve curve : kPairingCurves) {
    for (size_t length = 0; length <= sized(20, 6); ++length) {
      SCOPED_TRACE(length);
      expect_right(of_lengths(curve, {length}));
    }
  }
}

TEST_P(Pairings, EveryCountOfProducts) {
  std::vector<size_t> counts{on_gpu() || long_tests() ? 4099 : sized(131, 33)};
  if (on_gpu()) counts.insert(counts.end(), {31, 33, 131, 600, 20'011, 70'001});
  for (size_t count = 1; count <= sized(20, 6); ++count) counts.push_back(count);
  for (const LuxCurve curve : kPairingCurves) {
    const PairingBatch batch = of_lengths(curve, {1, 2, 2, 0, 1, 3, 1, 2, 0, 4, 1});
    const Bytes expected = expected_values(batch);
    for (const size_t count : counts) expect_right(batch, expected, count);
  }
}

TEST_P(Pairings, ProductsOfOneLength) {
  for (const LuxCurve curve : kPairingCurves) {
    for (const size_t each : {0, 1, 2, 4}) {
      const size_t count = on_gpu() ? 40'003 : 19;
      const PairingBatch batch = of_lengths(curve, std::vector(7, each)).repeated(count);
      const Bytes found(count, 2);
      ASSERT_OK(lux_pairing_check(gpu, curve, dense(batch.g1, LUX_POINTS_XY), dense(batch.g2, LUX_POINTS_XY),
                                  {{}, each}, count, in_host(found), nullptr));
      EXPECT_TRUE(same_items(found, batch.expected_verdicts(), count)) << each;
    }
  }
}

TEST_P(Pairings, LongProducts) {
  const size_t length = on_gpu() ? 70'001 : long_tests() ? 5003 : 203;
  for (const LuxCurve curve : kPairingCurves) {
    expect_right(of_lengths(curve, {length}));
    expect_right(of_lengths(curve, {1, length / 2, 0, 2, length / 3}));
  }
}

TEST_P(Pairings, FitASmallStack) {
  for (const LuxCurve curve : kPairingCurves) {
    const PairingBatch batch = of_lengths(curve, {1, 2, 19, 1, 2, 2, 2, 1, 3}),
                       single = of_lengths(curve, {2});
    run_on_small_stack([&] {
      expect_right(batch);
      expect_right(single);
    });
  }
}

}  // namespace
}  // namespace lux::test
