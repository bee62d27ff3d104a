// Loaded keys, word for word against the reference.
#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>
#include <thread>

#include "conformance/fhe/fixture.hpp"

namespace lux::test::tfhe {
namespace {

// A few ciphertexts, each with a table, for keys of arbitrary words. A batch repeats them in a random order.
struct Samples {
  static constexpr size_t kCount = 3;

  Samples(const Shape& s, bool extreme) : shape(s), params(params_of(s)) {
    Random random(s.N + s.base_log);
    bsk = random_words(random, s.bsk_words());
    ksk = random_words(random, s.ksk_words());
    tables = random_words(random, kCount * s.N);
    large = random_words(random, kCount * (s.k * s.N + 1));
    for (size_t i = 0; i < kCount; ++i) append(switched, keyswitch(s, row(large, i, s.k * s.N + 1), ksk));
    small = switched;
    if (extreme) make_extreme(random);
    for (size_t i = 0; i < kCount; ++i) {
      append(results, bootstrap(s, centred_switch(s, row(small, i, s.n + 1)), bsk, row(tables, i, s.N)));
    }
  }

  static void append(Words& all, View more) { all.insert(all.end(), more.begin(), more.end()); }

  static Words batch(const Words& rows, const std::vector<uint32_t>& picks) {
    Words all;
    for (const uint32_t pick : picks) append(all, row(rows, pick, rows.size() / kCount));
    return all;
  }

  // Gives the first ciphertext's body the digits -B/2 in its first step, and the key the largest limbs.
  void make_extreme(Random& random) {
    uint64_t half_word = 0;
    for (uint32_t j = 0; j < shape.l; ++j) half_word += shape.gadget(j) << (shape.base_log - 1) >> 1;
    std::fill_n(tables.begin(), shape.N, half_word);
    std::fill_n(small.begin(), shape.n + 1, 0);
    small[0] = uint64_t{1} << 63;
    for (size_t first = 0; first < bsk.size(); first += shape.N) {
      const int bits = std::array{13, 16, 22, 32}[random() % 4];
      uint64_t word = 0;
      for (int top = bits - 1; top < 64; top += bits) word -= uint64_t{1} << top;
      std::fill_n(&bsk[first], shape.N, word);
    }
  }

  Shape shape;
  LuxFheParams params;
  Words bsk, ksk, tables, large, switched, small, results;
};

std::vector<uint32_t> random_picks(size_t count) {
  Random random(count);
  std::vector<uint32_t> picks(count);
  for (size_t i = 1; i < count; ++i) picks[i] = random() % Samples::kCount;
  return picks;
}

// The named shapes with a small n, other gadgets, and shapes that a backend may have no resident form for.
const std::vector<Samples>& all_samples() {
  static const std::vector<Samples> all{
      {{3, 2048, 1, 1, 23, 0}, false}, {{2, 2048, 1, 1, 23, 0}, true}, {{2, 2048, 1, 2, 15, 0}, true},
      {{3, 1024, 1, 3, 7, 0}, false},  {{2, 1024, 1, 3, 7, 0}, true},  {{2, 1024, 1, 4, 16, 0}, false},
      {{2, 1024, 1, 8, 4, 0}, false},  {{2, 1024, 1, 1, 31, 0}, true}, {{2, 512, 3, 1, 18, 0}, false},
      {{5, 64, 2, 1, 40, 0}, false},   {{300, 4, 1, 2, 32, 0}, false}};
  return all;
}

TEST_P(Tfhe, ResidentKeysAreExact) {
  for (const Samples& samples : all_samples()) {
    const Keys keys = load(samples.params, LUX_FHE_EXACT, samples.bsk, samples.ksk);
    EXPECT_GE(lux_fhe_keys_memory(keys.get()), 8 * (samples.bsk.size() + samples.ksk.size()));
    // A GPU changes its kernel with the size of the batch.
    for (const size_t count : on_gpu() && !on_lavapipe()
                                  ? std::vector<size_t>{1, 2, 33, 67, 131, 133, 265, 529, 667}
                                  : std::vector<size_t>{1, 2, 19}) {
      const std::vector<uint32_t> picks = random_picks(count);
      const Words large = Samples::batch(samples.large, picks), small = Samples::batch(samples.small, picks);
      const Words switched(small.size()), results(large.size());
      ASSERT_OK(lux_fhe_keyswitch(gpu, keys.get(), host(large), count, host(switched), nullptr));
      ASSERT_OK(lux_fhe_bootstrap(gpu, keys.get(), host(small), count,
                                  {host(samples.tables), Samples::kCount, host(picks)}, host(results),
                                  nullptr));
      EXPECT_TRUE(same(switched, Samples::batch(samples.switched, picks))) << samples.shape << ", " << count;
      EXPECT_TRUE(same(results, Samples::batch(samples.results, picks))) << samples.shape << ", " << count;
    }
  }
}

TEST_P(Tfhe, EveryKindOfMemory) {
  constexpr size_t kCount = 5;
  const Samples& samples = all_samples()[3];
  const std::vector<uint32_t> picks = random_picks(kCount);
  const Words large = Samples::batch(samples.large, picks), expected = Samples::batch(samples.results, picks);
  const std::pair<LuxMemory, size_t> places[] = {{LUX_MEMORY_HOST, 0},   {LUX_MEMORY_HOST, 3},
                                                 {LUX_MEMORY_PINNED, 0}, {LUX_MEMORY_DEVICE, 0},
                                                 {LUX_MEMORY_DEVICE, 8}, {LUX_MEMORY_DEVICE, 1}};
  LuxStream* stream = lux_stream_create(gpu);
  for (size_t turn = 0; turn < 2 * std::size(places); ++turn) {
    size_t next = turn;  // All lie in one kind of place at first, and then each in another.
    const auto put = [&](const auto& items) {
      const auto& [memory, offset] = places[(turn < std::size(places) ? next : next++) % std::size(places)];
      return place(memory, offset, host(items));
    };
    LuxFheKeys* made = nullptr;
    ASSERT_OK(
        lux_fhe_keys_load(gpu, &samples.params, LUX_FHE_EXACT, put(samples.bsk), put(samples.ksk), &made));
    const Keys keys(made, lux_fhe_keys_destroy);
    const LuxFheTables tables{put(samples.tables), Samples::kCount, put(picks)};
    const LuxBuffer input = put(large), output = put(Words(large.size() + 1, 7));
    ASSERT_OK(lux_fhe_apply(gpu, made, input, kCount, tables, output, stream));
    ASSERT_OK(lux_fhe_apply(gpu, made, input, kCount, tables, input, stream));
    const Words written = read(output, stream);
    EXPECT_TRUE(same(View(written).first(large.size()), expected) && written.back() == 7) << "turn " << turn;
    EXPECT_TRUE(same(read(input, stream), expected)) << "turn " << turn;
  }
  lux_stream_destroy(stream);
}

TEST_P(Tfhe, ABatchGoesInPieces) {
  ASSERT_OK(lux_cpu_set_max_threads(2));
  const Samples samples({2, 32, 1, 2, 8, 0}, false);
  const Keys keys = load(samples.params, LUX_FHE_EXACT, samples.bsk, samples.ksk);
  const size_t count = on_gpu() ? sized(20000, 4300) : 601;
  const std::vector<uint32_t> picks = random_picks(count), firsts(count);
  const Words each = Samples::batch(samples.tables, picks);
  for (const auto& [tables, chosen] :
       {std::pair{LuxFheTables{host(samples.tables), Samples::kCount, host(picks)}, picks},
        {{host(each), count, {}}, picks},
        {{host(each), 1, {}}, firsts}}) {
    const Words data = Samples::batch(samples.large, chosen);
    ASSERT_OK(lux_fhe_apply(gpu, keys.get(), host(data), count, tables, host(data), nullptr));
    EXPECT_TRUE(same(data, Samples::batch(samples.results, chosen))) << tables.count << " tables";
  }
}

TEST_P(Tfhe, AnIndexPastTheTablesOnTheDevicePicksZeros) {
  const Samples& samples = all_samples()[3];
  const Keys keys = load(samples.params, LUX_FHE_EXACT, samples.bsk, samples.ksk);
  const LuxBuffer indices = place(LUX_MEMORY_DEVICE, 0, host(std::vector<uint32_t>{0, 3, UINT32_MAX}));
  Words data = samples.large, expected = samples.results;
  std::fill(expected.begin() + samples.shape.N + 1, expected.end(), 0);
  ASSERT_OK(
      lux_fhe_apply(gpu, keys.get(), host(data), 3, {host(samples.tables), 3, indices}, host(data), nullptr));
  EXPECT_TRUE(same(data, expected));
}

// The example of docs/tfhe.md. Under a key of zeros, the result's body is the table's word at the switched
// body.
TEST_P(Tfhe, TheCentredSwitchHasItsKnownAnswer) {
  const Shape s{4, 2048, 1, 1, 23, 0};
  const Words lwe{0x0017000000000000, 0x1237FFFFFFFFFFFF, 0xFFF8000000000000, 0x8004000000000001,
                  0x4002000000000000};
  EXPECT_EQ(centred_switch(s, lwe), (Words{1, 291, 0, 2048, 1023}));
  Words table(s.N), out(s.N + 1);
  std::iota(table.begin(), table.end(), 0);
  const Keys keys = load(params_of(s), LUX_FHE_EXACT, Words(s.bsk_words()), {});
  ASSERT_OK(lux_fhe_bootstrap(gpu, keys.get(), host(lwe), 1, {host(table), 1, {}}, host(out), nullptr));
  EXPECT_EQ(out.back(), 1023U);
}

// The tables are whole digits. After a step's rounding the two modes' digits part, and only the phases stay
// close.
TEST_P(Tfhe, OneFftStepIsCloseToTheExactOne) {
  for (const Shape& s : {Shape{1, 2048, 1, 1, 23, 0}, {1, 2048, 1, 2, 15, 0}, {1, 1024, 1, 3, 7, 0}}) {
    Random random(s.l);
    const Words bsk = random_words(random, s.bsk_words());
    for (const size_t count : {size_t{1}, on_gpu() ? sized(600, 9) : 9}) {
      const Words input = random_words(random, 2 * count);
      Words tables = random_words(random, count * s.N);
      for (uint64_t& word : tables) word -= word % s.gadget(s.l - 1);
      std::map<LuxFheMode, Words> out;
      for (const LuxFheMode mode : kModes) {
        out[mode].resize(count * (s.N + 1));
        ASSERT_OK(lux_fhe_bootstrap(gpu, load(params_of(s), mode, bsk, {}).get(), host(input), count,
                                    {host(tables), count, {}}, host(out[mode]), nullptr));
      }
      int64_t worst = 0;
      for (size_t i = 0; i < count * (s.N + 1); ++i) {
        worst = std::max(worst, std::abs(static_cast<int64_t>(out[LUX_FHE_FFT][i] - out[LUX_FHE_EXACT][i])));
      }
      // A typical coefficient is 2^64 B sqrt(l N) / 12, and a double has 53 bits. This allows 64 times its
      // last, and the rounding of an accumulator to 32 bits.
      const double last_bit = std::ldexp(std::sqrt(s.l * s.N) / 12, static_cast<int>(s.base_log) + 64 - 53);
      EXPECT_LT(static_cast<double>(worst), 64 * last_bit + 0x1p31) << s;
    }
  }
}

TEST_P(Tfhe, ThreadsShareKeysThatOutliveTheirContext) {
  const Samples& samples = all_samples()[3];
  const Keys keys = load(samples.params, LUX_FHE_EXACT, samples.bsk, samples.ksk);
  lux_gpu_destroy(std::exchange(gpu, lux_gpu_create_with_backend(backend())));
  std::array<std::jthread, 4> threads;
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      const Words data = samples.large;
      ASSERT_OK(
          lux_fhe_apply(gpu, keys.get(), host(data), 3, {host(samples.tables), 3, {}}, host(data), nullptr));
      EXPECT_TRUE(same(data, samples.results));
    });
  }
}

}  // namespace
}  // namespace lux::test::tfhe
