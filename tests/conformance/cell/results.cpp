// Cells and proofs whose values follow from their definition.
#include <lux/gpu/zk/curve.h>

#include <map>

#include "conformance/cell/fixture.hpp"

namespace lux::test {
namespace {

constexpr size_t kLength = LUX_ETH_CELL_ELEMENTS, kElements = kCellCount * kLength;

Number power(const Number& base, size_t exponent) {
  if (exponent == 0) return 1;
  const Number root = power(base, exponent / 2);
  return root * root * (exponent % 2 == 0 ? 1 : base) % field_order();
}

// The cells of factor X^degree.
Bytes monomial_cells(const Number& factor, size_t degree) {
  Bytes cells;
  for (const Number& x : extended_points()) append(cells, element(factor * power(x, degree) % field_order()));
  return cells;
}

Bytes first_half(const Bytes& cells) { return {cells.begin(), cells.begin() + LUX_ETH_BLOB_BYTES}; }

// Their quotients by X^64 - a are the same for every a: 0, or a lower power.
TEST_P(Cells, OfLowPowersHaveTheSetupsPointsAsProofs) {
  static const auto [blobs, expected] = [] {
    std::pair<Bytes, Extended> made;
    for (const auto& [factor, degree] : {std::pair{0U, 0U}, {2, 0}, {3, 63}, {1, 64}, {1, 127}}) {
      const Bytes cells = monomial_cells(factor, degree);
      const Bytes proof = degree < kLength ? times_generator(0)
                                           : from_hex(SetupPoints::mainnet().g1_monomial[degree - kLength]);
      append(made.first, first_half(cells));
      append(made.second.cells, cells);
      for (size_t i = 0; i < kCellCount; ++i) append(made.second.proofs, proof);
    }
    return made;
  }();
  EXPECT_TRUE(extend(blobs) == expected);
}

TEST_P(Cells, DoNotDependOnTheBatch) {
  std::vector<size_t> counts{2};
  if (is_fast()) counts.insert(counts.end(), {7, 19});
  if (backend() != LUX_BACKEND_CPU && is_fast()) counts.insert(counts.end(), {33, 64, 145});
  for (const size_t count : counts) {
    Bytes blobs;
    Extended expected;
    for (size_t i = 0; i < count; ++i) {
      const ProvedBlob& sample = samples()[(i + i / 4) % samples().size()];
      append(blobs, sample.blob);
      expected.add(sample);
    }
    EXPECT_TRUE(extend(blobs) == expected) << count << " blobs";
  }
}

TEST_P(Cells, AndProofsMayEachBeLeftOut) {
  const ProvedBlob& sample = samples()[0];
  Extended out(1);
  ASSERT_OK(
      lux_eth_compute_cells_and_kzg_proofs(gpu, setup, view(sample.blob), 1, view(out.cells), {}, nullptr));
  ASSERT_OK(
      lux_eth_compute_cells_and_kzg_proofs(gpu, setup, view(sample.blob), 1, {}, view(out.proofs), nullptr));
  EXPECT_TRUE(out == sample);
}

TEST_P(Cells, AreRecoveredFromAnyHalfOrMore) {
  const size_t count = !is_fast() ? 4 : backend() != LUX_BACKEND_CPU ? 150 : 20;
  Random random(2);
  CellList list;
  Extended expected;
  Bytes verdicts;
  for (size_t i = 0; i < count; ++i) {
    const ProvedBlob& sample = samples()[i % samples().size()];
    const size_t given = i % 7 == 2 ? 63 : i % 7 == 3 ? kCellCount : 64 + random() % 64 * (i % 2);
    // Pairs of blobs miss the same cells.
    if (i % 8 >= 4) random.seed(i / 8);
    for (size_t cell = 0, needed = given; cell < kCellCount; ++cell) {
      if (random() % (kCellCount - cell) >= needed) continue;
      list.add(sample, cell);
      --needed;
    }
    list.close();
    verdicts.push_back(given >= 64 ? 1 : 0);
    expected.add(given >= 64 ? Extended(sample) : Extended(1, 0));
  }
  EXPECT_TRUE(recover(list, verdicts) == expected);
}

// Anyone who knows the secret can make a sum meet equal points, opposite points or infinity.
class KnownSecret {
 public:
  KnownSecret(LuxGPU* gpu, const Number& tau) : tau_(tau) {
    std::vector<Number> powers{1}, lagrange(kElements / 2);
    while (powers.size() < lagrange.size()) powers.push_back(powers.back() * tau % field_order());
    const Number scale = (powers.back() * tau - 1) * Number(lagrange.size()).inverse(field_order());
    Number x = 1;
    for (Number& value : lagrange) {
      value = scale * x * ((tau - x) % field_order()).inverse(field_order()) % field_order();
      x = x * extended_points()[kElements / 4] % field_order();
    }
    const SetupPoints& mainnet = SetupPoints::mainnet();
    const auto multiples = [&](LuxGroup group, const std::string& generator,
                               std::span<const Number> factors) {
      const Bytes base = from_hex(generator);
      Bytes scalars, out(factors.size() * base.size());
      for (const Number& factor : factors) append(scalars, factor.limbs<std::array<uint8_t, 32>>());
      EXPECT_EQ(lux_points_mul_fixed(gpu, group, {view(base), LUX_POINTS_ZCASH_COMPRESSED, 0},
                                     {view(scalars), LUX_SCALARS_PLAIN}, factors.size(),
                                     {view(out), LUX_POINTS_ZCASH_COMPRESSED, 0}, nullptr),
                LUX_OK);
      return out;
    };
    EXPECT_EQ(
        lux_eth_setup_create(gpu, view(multiples(LUX_GROUP_BLS12_381_G1, mainnet.g1_monomial[0], powers)),
                             view(multiples(LUX_GROUP_BLS12_381_G1, mainnet.g1_monomial[0], lagrange)),
                             view(multiples(LUX_GROUP_BLS12_381_G2, mainnet.g2_monomial[0],
                                            std::span(powers).first(LUX_ETH_SETUP_G2_POINTS))),
                             &setup),
        LUX_OK)
        << lux_gpu_error(gpu);
    prove(Number::hex("123456789abcdef0fedcba9876543210"), 321);
  }

  LuxEthSetup* setup = nullptr;
  ProvedBlob expected;

 private:
  void prove(const Number& factor, size_t degree) {
    expected.cells = monomial_cells(factor, degree);
    expected.blob = first_half(expected.cells);
    expected.commitment = times_generator(factor * power(tau_, degree));
    for (size_t cell = 0; cell < kCellCount; ++cell) {
      const Number root = power(extended_points()[cell * kLength], kLength);
      Number quotient;
      for (size_t left = degree % kLength; left + kLength <= degree; left += kLength)
        quotient = quotient * root + power(tau_, left);
      append(expected.proofs, times_generator(factor * quotient));
    }
  }

  Number tau_;
};

// One for each backend and secret, for the life of the process.
const KnownSecret& known_secret(LuxGPU* gpu, size_t index) {
  static auto& made = *new std::map<std::pair<LuxBackend, size_t>, KnownSecret>;
  const Number tau = index == 0 ? 3 : extended_points()[kElements - 1];
  return made.try_emplace({lux_gpu_backend(gpu), index}, gpu, tau).first->second;
}

TEST_P(Cells, AreProvedWithASecretAmongTheirPoints) {
  const KnownSecret& known = known_secret(gpu, 1);
  setup = known.setup;
  EXPECT_TRUE(extend(known.expected.blob) == known.expected);
}

TEST_P(Cells, AreVerifiedWithASmallSecret) {
  const KnownSecret& known = known_secret(gpu, 0);
  setup = known.setup;
  CellList list;
  Bytes expected;
  for (size_t i = 0; i < 24; ++i) {
    list.add(known.expected, 5 * i);
    list.close();
    expected.push_back(i % 5 != 1 ? 1 : 0);
    if (expected.back() == 0) list.spoil(i);
  }
  EXPECT_EQ(verify(list), expected);
}

}  // namespace
}  // namespace lux::test
