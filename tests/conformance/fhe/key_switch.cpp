// The edges of the resident key switch's tiles and sums.
#include "conformance/fhe/fixture.hpp"

namespace lux::test::tfhe {
namespace {

Words switch_each(const Shape& s, const Words& large, const Words& ksk) {
  const size_t words = size_t{s.k} * s.N + 1;
  Words small;
  for (size_t i = 0; i < large.size() / words; ++i) {
    std::ranges::copy(keyswitch(s, row(large, i, words), ksk), std::back_inserter(small));
  }
  return small;
}

// Inputs go in runs of 64, columns in panels of 16 or 32, ciphertexts in groups of 128, and digits in bytes.
TEST_P(Tfhe, KeySwitchAtTheEdgesOfItsTiles) {
  constexpr size_t kMost = 257;
  for (const Shape& s : {Shape{1, 4, 1, 1, 1, 0},
                         {14, 4, 15, 8, 8, 0},
                         {15, 64, 1, 7, 9, 0},
                         {16, 4, 17, 4, 15, 0},
                         {31, 4, 33, 4, 16, 0},
                         {32, 4, 3, 1, 63, 0},
                         {70, 4, 2, 64, 1, 0}}) {
    Random random(s.n);
    const Words ksk = random_words(random, s.ksk_words()),
                large = random_words(random, kMost * (s.k * s.N + 1));
    const Words expected = switch_each(s, large, ksk);
    const Keys keys = load(params_of(s), LUX_FHE_EXACT, {}, ksk);
    const LuxBuffer input = place(LUX_MEMORY_DEVICE, 8, host(large));
    for (const size_t count : {1U, 3U, 4U, 7U, 65U, 127U, 128U, 129U, unsigned{kMost}}) {
      Words wanted(expected.begin(), expected.begin() + static_cast<ptrdiff_t>(count * (s.n + 1)));
      wanted.push_back(7);
      const LuxBuffer output = place(LUX_MEMORY_DEVICE, 8, host(Words(wanted.size(), 7)));
      ASSERT_OK(lux_fhe_keyswitch(gpu, keys.get(), input, count, output, nullptr));
      EXPECT_TRUE(same(read(output), wanted)) << s << ", " << count;
    }
  }
}

// Every digit is the least or the greatest, and each column repeats a word whose bytes, or pairs of bytes,
// are. The sums pass 2^31.
TEST_P(Tfhe, KeySwitchOfExtremeDigitsAndWords) {
  const Words columns{0x8080808080808080, 0x8080808080808081, 0x8000800080008000, 0x8000800080008001};
  for (const Shape& s : {Shape{3, 32768, 1, 8, 8, 0}, {3, 1024, 1, 4, 15, 0}, {3, 1024, 1, 1, 63, 0}}) {
    Words ksk(s.ksk_words());
    for (size_t i = 0; i < ksk.size(); ++i) ksk[i] = columns[i % columns.size()];
    uint64_t least = 0;
    for (uint32_t j = 0; j < s.l; ++j) least -= s.gadget(j) << (s.base_log - 1);
    const Keys keys = load(params_of(s), LUX_FHE_EXACT, {}, ksk);
    for (const uint64_t word : {least, least - s.gadget(s.l - 1)}) {
      ASSERT_EQ(std::abs(2 * digits(s, word)[0] + 1), static_cast<int64_t>((uint64_t{1} << s.base_log) - 1));
      // On a GPU, these digits need more than one piece of working memory.
      const size_t count = on_gpu() ? sized(260, 5) : 5;
      const Words large(count * (s.N + 1), word), small(count * (s.n + 1));
      ASSERT_OK(lux_fhe_keyswitch(gpu, keys.get(), place(LUX_MEMORY_DEVICE, 0, host(large)), count,
                                  host(small), nullptr));
      const Words expected = keyswitch(s, row(large, 0, s.N + 1), ksk);
      for (size_t i = 0; i < count; ++i)
        ASSERT_TRUE(same(row(small, i, s.n + 1), expected)) << s << ", " << i;
    }
  }
}

}  // namespace
}  // namespace lux::test::tfhe
