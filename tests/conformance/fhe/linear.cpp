#include "conformance/fhe/fixture.hpp"

namespace lux::test::tfhe {
namespace {

const LuxFheParams& params() { return lux_fhe_set(LUX_FHE_DEFAULT)->params; }
constexpr uint64_t kOne = uint64_t{1} << 59;

struct Layout {
  LuxFheForm form;
  size_t count;
  LuxMemory memory;
  size_t offset;

  size_t words() const { return form == LUX_FHE_LARGE ? 2049 : 919; }
};

// The last has to be copied, in two pieces.
constexpr Layout kLayouts[] = {{LUX_FHE_LARGE, 1, LUX_MEMORY_HOST, 0},
                               {LUX_FHE_SMALL, 70, LUX_MEMORY_PINNED, 8},
                               {LUX_FHE_LARGE, 600, LUX_MEMORY_DEVICE, 0},
                               {LUX_FHE_SMALL, 3, LUX_MEMORY_DEVICE, 1},
                               {LUX_FHE_LARGE, 4100, LUX_MEMORY_HOST, 4}};

// The pieces are the API layer's work, so one CPU level is enough for them.
std::span<const Layout> layouts(const Target& target) {
  return std::span(kLayouts).first(
      std::size(kLayouts) - (target.level == LUX_CPU_PORTABLE || target.backend != LUX_BACKEND_CPU ? 0 : 1));
}

TEST_P(Tfhe, WeightedSums) {
  Random random(1);
  for (const Layout& at : layouts(GetParam())) {
    const Words a = random_words(random, at.count * at.words()), b = random_words(random, a.size());
    Words expected(a.size());
    for (size_t i = 0; i < a.size(); ++i) expected[i] = 3 * a[i] - 5 * b[i];
    for (size_t i = 1; i <= at.count; ++i) expected[i * at.words() - 1] -= 2 * kOne;
    const LuxBuffer first = place(at.memory, at.offset, host(a));
    ASSERT_OK(lux_fhe_linear(gpu, &params(), at.form, first, 3,
                             at.count == 600 ? place(at.memory, 0, host(b)) : host(b), -5, -2, at.count,
                             first, nullptr));
    EXPECT_TRUE(same(read(first), expected)) << at.count;
  }
}

TEST_P(Tfhe, AnOperandOfWeightZeroMayBeLeftOut) {
  const Client& client = Client::of(LUX_FHE_DEFAULT);
  const Words input = client.encrypt({3, 9}), output(input.size());
  ASSERT_OK(
      lux_fhe_linear(gpu, &params(), LUX_FHE_LARGE, {}, 0, host(input), -1, 15, 2, host(output), nullptr));
  EXPECT_EQ(client.decrypt(output), (Words{12, 6}));
  ASSERT_OK(lux_fhe_linear(gpu, &params(), LUX_FHE_LARGE, {}, 0, {}, 0, 11, 2, host(output), nullptr));
  EXPECT_EQ(client.decrypt(output), (Words{11, 11}));
  const std::vector<LuxFheTerm> constants{{LUX_FHE_ONE, 4}, {LUX_FHE_ONE, -1}};
  ASSERT_OK(
      lux_fhe_combine(gpu, &params(), LUX_FHE_LARGE, {}, 0, host(constants), 1, 2, host(output), nullptr));
  EXPECT_EQ(client.decrypt(output), (Words{4, 31}));
  ASSERT_OK(lux_fhe_combine(gpu, &params(), LUX_FHE_LARGE, host(input), 2, {}, 0, 2, host(output), nullptr));
  EXPECT_TRUE(same(output, Words(output.size())));
}

TEST_P(Tfhe, Combinations) {
  constexpr size_t kWidth = 3;
  Random random(2);
  for (const Layout& at : layouts(GetParam())) {
    const size_t words = at.words(), inputs = at.count + 300;
    const Words all = random_words(random, inputs * words);
    Words expected(at.count * words);
    std::vector<LuxFheTerm> terms(at.count * kWidth);
    for (size_t i = 0; i < terms.size(); ++i) {
      LuxFheTerm& term =
          terms[i] = {static_cast<uint32_t>(random() % inputs), static_cast<int32_t>(random())};
      const auto weight = static_cast<uint64_t>(term.weight);
      uint64_t* sum = &expected[i / kWidth * words];
      if (i % 7 == 1) {
        term.index = LUX_FHE_ONE;
        sum[words - 1] += weight * kOne;
      } else if (i % 7 == 2) {
        term = {static_cast<uint32_t>(inputs), at.memory == LUX_MEMORY_DEVICE ? term.weight : 0};
      } else {
        for (size_t j = 0; j < words; ++j) sum[j] += weight * all[term.index * words + j];
      }
    }
    const LuxBuffer output = place(at.memory, at.offset, lux_host_buffer(all.data(), 8 * expected.size()));
    ASSERT_OK(lux_fhe_combine(gpu, &params(), at.form, place(at.memory, at.offset, host(all)), inputs,
                              place(at.memory, at.offset, host(terms)), kWidth, at.count, output, nullptr));
    EXPECT_TRUE(same(read(output), expected)) << at.count;
  }
}

}  // namespace
}  // namespace lux::test::tfhe
