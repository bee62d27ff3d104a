// What is particular to a rotation by FFT: its sizes, its rounding, and the state of the processor.
#include <cfenv>
#include <cmath>

#include "conformance/fhe/fixture.hpp"

namespace lux::test::tfhe {
namespace {

Words bootstrapped(LuxGPU* gpu, const Keys& keys, const Shape& s, const Words& input, const Words& table) {
  const size_t count = input.size() / (s.n + 1);
  Words output(count * (s.k * s.N + 1));
  succeed(lux_fhe_bootstrap(gpu, keys.get(), host(input), count, {host(table), 1, {}}, host(output), nullptr),
          gpu);
  return output;
}

// In units of the modulus.
double distance(View a, View b) {
  double worst = 0;
  for (size_t i = 0; i < a.size(); ++i) {
    worst = std::max(worst, std::abs(static_cast<double>(static_cast<int64_t>(a[i] - b[i]))) * 0x1p-64);
  }
  return worst;
}

// The passes' radices depend on N. A table with few words keeps the reference quick, and has a full spectrum.
TEST_P(Tfhe, RotationAtEveryDegree) {
  for (uint32_t N = 128; N <= (long_tests() ? 1U << 17 : 1U << 15); N *= 2) {
    const Shape s{1, N, N <= 512 ? 4U : 1U, N <= 2048 ? 2U : 1U, 13, 0};
    Random random(N);
    const Words bsk = random_words(random, s.bsk_words()), input = random_words(random, 2);
    Words table(N);
    for (int i = 0; i < 5; ++i) table[random() % N] = random();
    const Words expected = bootstrap(s, centred_switch(s, input), bsk, table);
    EXPECT_TRUE(
        same(bootstrapped(gpu, load(params_of(s), LUX_FHE_EXACT, bsk, {}), s, input, table), expected))
        << s;
    // A 32-bit accumulator rounds twice.
    EXPECT_LT(
        distance(bootstrapped(gpu, load(params_of(s), LUX_FHE_FFT, bsk, {}), s, input, table), expected),
        0x1p-31)
        << s;
  }
}

// A vector of the rotated polynomial may cross X^N = -1 at any lane. The key only copies the digits.
TEST_P(Tfhe, RotationByEveryAmount) {
  for (const Shape& s : {Shape{1, 256, 1, 3, 7, 0}, {1, 1024, 1, 3, 7, 0}}) {
    Random random(s.N);
    const Words table = random_words(random, s.N);
    Words bsk(s.bsk_words()), input, expected;
    for (uint32_t j = 0; j < s.l; ++j) bsk[(s.l + j) * s.acc_words()] = s.gadget(j);
    for (uint64_t amount = 0; amount < 2 * s.N; amount += s.N == 256 ? 1 : 7) {
      const Words lwe{amount * ((uint64_t{1} << 63) / s.N), 0};
      ASSERT_EQ(centred_switch(s, lwe), (Words{amount, 0}));
      input.insert(input.end(), lwe.begin(), lwe.end());
      Words copied(s.N);
      for (size_t j = 0; j < s.N; ++j) {
        const size_t from = (j - amount) % (2 * s.N);
        const auto parts = digits(s, (from < s.N ? table[from] : -table[from - s.N]) - table[j]);
        for (uint32_t level = 0; level < s.l; ++level) copied[j] += parts[level] * s.gadget(level);
      }
      for (size_t j = 0; j < s.N; ++j) expected.push_back(j == 0 ? copied[0] : -copied[s.N - j]);
      expected.push_back(table[0]);
    }
    EXPECT_TRUE(
        same(bootstrapped(gpu, load(params_of(s), LUX_FHE_EXACT, bsk, {}), s, input, table), expected))
        << s;
    // A 32-bit accumulator may round a difference to the next digit.
    EXPECT_LT(
        distance(bootstrapped(gpu, load(params_of(s), LUX_FHE_FFT, bsk, {}), s, input, table), expected),
        0x1.1p-21)
        << s;
  }
}

// With one limb in the top bits of its words, FFT mode shows the error that exact mode rounds away. Digits
// and limbs are as large as they can be, and their signs make one coefficient, or one frequency, take all
// their weight. Only the body has digits in a first step, so it may use only its share of the 1/2.
TEST_P(Tfhe, TheWorstRoundingDistanceIsBelowAHalf) {
  // With the bits of their limbs in exact mode. The last has the widest digits that 16 bits allow.
  const std::pair<Shape, int> cases[] = {{{1, 2048, 1, 1, 23, 0}, 11},
                                         {{1, 2048, 1, 2, 15, 0}, 16},
                                         {{1, 1024, 1, 3, 7, 0}, 22},
                                         {{1, 2048, 1, 1, 18, 0}, 16}};
  for (const auto& [s, bits] : cases) {
    const uint64_t limb_unit = uint64_t{1} << (64 - bits), top = uint64_t{1} << 63;
    uint64_t least = 0;
    for (uint32_t j = 0; j < s.l; ++j) least -= s.gadget(j) << (s.base_log - 1);
    Random random(s.N);
    for (const int frequency : {-1, 0, 1, 3, 341, static_cast<int>(s.N) - 1}) {  // -1 stands for noise
      Words table(s.N), bsk(s.bsk_words());
      for (size_t j = 0; j < s.N; ++j) {
        const bool low = (frequency < 0 ? random() : 2 * j * frequency / s.N / 2) % 2 == 0;
        // Rotation by N makes the digits those of -2 table.
        table[j] = -(low ? least : least - s.gadget(s.l - 1)) / 2;
        for (size_t last = s.N - 1; last < bsk.size(); last += s.N)
          bsk[last - j] = low ? top + limb_unit : top - limb_unit;
      }
      const Words input{top, 0};
      const Words exact = bootstrapped(gpu, load(params_of(s), LUX_FHE_EXACT, bsk, {}), s, input, table);
      const Words rough = bootstrapped(gpu, load(params_of(s), LUX_FHE_FFT, bsk, {}), s, input, table);
      EXPECT_LT(std::ldexp(distance(rough, exact), bits), 0.5 / (s.k + 1)) << s << ", " << frequency;
    }
  }
}

struct SmallCase {
  Shape shape{3, 256, 1, 2, 12, 0};
  Random random{1};
  Words bsk = random_words(random, shape.bsk_words()), ksk = random_words(random, shape.ksk_words());
  Words input = random_words(random, shape.N + 1), table = random_words(random, shape.N);
  Words expected = bootstrap(shape, centred_switch(shape, keyswitch(shape, input, ksk)), bsk, table);

  testing::AssertionResult holds(LuxGPU* gpu, const Keys& keys) const {
    const Words output(input.size());
    succeed(lux_fhe_apply(gpu, keys.get(), host(input), 1, {host(table), 1, {}}, host(output), nullptr), gpu);
    return same(output, expected);
  }
};

TEST_P(Tfhe, KeysServeEveryCpuLevel) {
  const SmallCase test;
  const Keys keys = load(params_of(test.shape), LUX_FHE_EXACT, test.bsk, test.ksk);
  for (const LuxCpuLevel level : {LUX_CPU_PORTABLE, LUX_CPU_AVX2, LUX_CPU_AVX512}) {
    ASSERT_OK(lux_cpu_set_max_level(level));
    EXPECT_TRUE(test.holds(gpu, keys)) << lux_cpu_level_name(level);
  }
}

TEST_P(Tfhe, TheCallersRoundingModeIsIgnoredAndKept) {
  const SmallCase test;
  for (const int mode : {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}) {
    std::fesetround(mode);
    const auto holds = test.holds(gpu, load(params_of(test.shape), LUX_FHE_EXACT, test.bsk, test.ksk));
    const int kept = std::fegetround();
    std::fesetround(FE_TONEAREST);
    EXPECT_TRUE(holds) << mode;
    EXPECT_EQ(kept, mode);
  }
}

}  // namespace
}  // namespace lux::test::tfhe
