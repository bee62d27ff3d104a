// Operands of more than the 128 MiB that WebGPU binds at a time under its default limits.
#include "conformance/fhe/fixture.hpp"

namespace lux::test::tfhe {
namespace {

class LargeTfheOperands : public Tfhe {};
LUX_ON_GPUS(LargeTfheOperands);

constexpr size_t kLargeWords = size_t{17} << 20;

TEST_P(LargeTfheOperands, Ciphertexts) {
  const LuxFheParams& params = lux_fhe_set(LUX_FHE_DEFAULT)->params;
  const size_t words = params.N + 1;
  const auto count = static_cast<uint32_t>(kLargeWords / words);
  Random random(1);
  const Words all = random_words(random, count * words);
  const LuxBuffer input = place(LUX_MEMORY_DEVICE, 8, host(all)),
                  output = allocate(LUX_MEMORY_DEVICE, input.size);
  std::vector<LuxFheTerm> terms;
  for (uint32_t i = 0; i < count; ++i)
    terms.insert(terms.end(), {{i, 2}, {count - 1 - i, 3}, {LUX_FHE_ONE, 1}});
  ASSERT_OK(lux_fhe_combine(gpu, &params, LUX_FHE_LARGE, input, count,
                            place(LUX_MEMORY_DEVICE, 0, host(terms)), 3, count, output, nullptr));
  ASSERT_OK(lux_fhe_linear(gpu, &params, LUX_FHE_LARGE, input, -2, output, 1, -1, count, output, nullptr));
  Words expected(all.size());
  for (size_t i = 0; i < all.size(); ++i) expected[i] = 3 * all[(count - 1 - i / words) * words + i % words];
  EXPECT_TRUE(same(read(output), expected));
}

TEST_P(LargeTfheOperands, Tables) {
  const Shape s{1, 64, 1, 2, 10, 0};
  Random random(2);
  const Words bsk = random_words(random, s.bsk_words()), tables = random_words(random, kLargeWords);
  const auto count = static_cast<uint32_t>(kLargeWords / s.N);
  const std::vector<uint32_t> indices{count - 1, 0, count / 17 * 16 - 1, count / 17 * 16};
  const Words input = random_words(random, 2 * indices.size()), output(indices.size() * (s.N + 1));
  ASSERT_OK(lux_fhe_bootstrap(gpu, load(params_of(s), LUX_FHE_EXACT, bsk, {}).get(), host(input),
                              indices.size(), {host(tables), count, host(indices)}, host(output), nullptr));
  for (size_t i = 0; i < indices.size(); ++i) {
    EXPECT_TRUE(same(row(output, i, s.N + 1),
                     bootstrap(s, centred_switch(s, row(input, i, 2)), bsk, row(tables, indices[i], s.N))))
        << i;
  }
}

TEST_P(LargeTfheOperands, AKeySwitchingKey) {
  const Shape s{kLargeWords / 2048 / 8, 2048, 1, 8, 3, 0};
  Random random(3);
  const Words ksk = random_words(random, s.ksk_words()), input = random_words(random, s.N + 1);
  const Words expected = keyswitch(s, input, ksk);
  Words single(s.n + 1), loaded(s.n + 1);
  ASSERT_OK(lux_tfhe_keyswitch(gpu, input.data(), single.data(), ksk.data(), s.N, s.n, s.l, s.base_log, 0));
  ASSERT_OK(lux_fhe_keyswitch(gpu, load(params_of(s), LUX_FHE_EXACT, {}, ksk).get(), host(input), 1,
                              host(loaded), nullptr));
  EXPECT_TRUE(same(single, expected));
  EXPECT_TRUE(same(loaded, expected));
}

}  // namespace
}  // namespace lux::test::tfhe
