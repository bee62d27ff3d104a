// The TFHE calls of lux/gpu.h.
#include <algorithm>
#include <bit>
#include <sstream>

#include "conformance/fhe/fixture.hpp"
#include "support/json.hpp"
#include "support/small_stack.hpp"

namespace lux::test::tfhe {
namespace {

LUX_ON_EVERY_TARGET(Tfhe);

constexpr uint64_t kGoldilocks = 0xFFFFFFFF00000001, kPrime27 = 134215681, kTop = uint64_t{1} << 63;
constexpr uint64_t kGuard = 0xA5A5A5A5A5A5A5A5;

// What call(output) writes to `count` words.
template <class Call>
Words written(LuxGPU* gpu, size_t count, const Call& call) {
  Words words(count + 2, kGuard);
  succeed(call(&words[1]), gpu);
  EXPECT_TRUE(words.front() == kGuard && words.back() == kGuard);
  return {words.begin() + 1, words.end() - 1};
}

Words run_bootstrap(LuxGPU* gpu, const Shape& s, View lwe, View bsk, View table) {
  return written(gpu, s.k * s.N + 1, [&](uint64_t* out) {
    return lux_tfhe_bootstrap(gpu, lwe.data(), out, bsk.data(), table.data(), s.n, s.N, s.k, s.l, s.base_log,
                              s.q);
  });
}

Words run_keyswitch(LuxGPU* gpu, const Shape& s, View lwe, View ksk) {
  return written(gpu, s.n + 1, [&](uint64_t* out) {
    return lux_tfhe_keyswitch(gpu, lwe.data(), out, ksk.data(), s.k * s.N, s.n, s.l, s.base_log, s.q);
  });
}

Words run_rotate(LuxGPU* gpu, const Shape& s, View acc, View bsk, View mask) {
  return written(gpu, acc.size(), [&](uint64_t* out) {
    std::ranges::copy(acc, out);
    return lux_blind_rotate(gpu, out, bsk.data(), mask.data(), s.n, s.N, s.k, s.l, s.base_log, s.q);
  });
}

// Arbitrary words, with those at the edges of the residues and of their roundings among them.
Words awkward_words(Random& random, const Shape& s, size_t count) {
  const auto half = static_cast<uint64_t>(s.modulus() / 2),
             step = static_cast<uint64_t>(s.modulus() / 4 / s.N);
  const uint64_t edges[] = {0, s.q, half, step, s.gadget(s.l - 1) / 2, s.gadget(0) << (s.base_log - 1), kTop};
  Words words = random_words(random, count);
  for (uint64_t& word : words) {
    if (random() % 4 == 0) word = edges[random() % std::size(edges)] + random() % 3 - 1;
  }
  return words;
}

void expect_schoolbook(LuxGPU* gpu, Random& random, const Shape& s) {
  const auto words = [&](size_t count) { return awkward_words(random, s, count); };
  const Words bsk = words(s.bsk_words()), lwe = words(s.n + 1), table = words(s.N),
              acc = words(s.acc_words());
  const Words ksk = words(s.ksk_words()), large = words(s.k * s.N + 1), switched = plain_switch(s, lwe);
  EXPECT_TRUE(same(run_bootstrap(gpu, s, lwe, bsk, table), bootstrap(s, switched, bsk, table))) << s;
  EXPECT_TRUE(same(run_rotate(gpu, s, acc, bsk, lwe), blind_rotate(s, acc, bsk, switched))) << s;
  EXPECT_TRUE(same(run_keyswitch(gpu, s, large, ksk), keyswitch(s, large, ksk))) << s;
}

TEST_P(Tfhe, ContractVectors) {
  LUX_NEED_VECTORS("contract/tfhe.json");
  const nlohmann::json cases = read_json("contract/tfhe.json");
  ASSERT_EQ(cases.size(), 3U);
  for (const auto& each : cases) {
    const auto words = [&](const char* name) {
      std::istringstream text(each[name].get<std::string>());
      return Words(std::istream_iterator<uint64_t>(text), {});
    };
    const Shape s{each["n_lwe"], each["N"], each["k"], each["l"], each["base_log"], words("q")[0]};
    const Words large = run_bootstrap(gpu, s, words("lwe_in"), words("bsk"), words("test_poly"));
    EXPECT_TRUE(same(large, words("bootstrap_out"))) << s;
    EXPECT_TRUE(same(run_keyswitch(gpu, s, large, words("ksk")), words("keyswitch_out"))) << s;
  }
}

TEST_P(Tfhe, RandomModuliAndShapes) {
  constexpr uint64_t kModuli[] = {0,    2,        3,           4,         12289, kPrime27, uint64_t{1} << 32,
                                  kTop, kTop + 1, kGoldilocks, UINT64_MAX};
  Random random(1);
  for (size_t trial = 0; trial < (long_tests() ? 2000 : 100); ++trial) {
    const uint64_t any = trial % 3 == 1 ? (random() | kTop) >> random() % 63 : kTop >> random() % 63;
    const uint64_t q = trial % 3 == 0 ? kModuli[trial / 3 % std::size(kModuli)] : any;
    const uint32_t bits = q == 0 ? 64 : std::bit_width(q) - 1;
    const auto up_to = [&](uint32_t most) { return static_cast<uint32_t>(1 + random() % most); };
    const uint32_t l = up_to(std::min(bits, 4U)), widest = std::min(bits / l, 63U);
    expect_schoolbook(
        gpu, random, {up_to(4), 1U << random() % 7, up_to(3), l, trial % 2 == 0 ? widest : up_to(widest), q});
  }
}

TEST_P(Tfhe, ExtremeGadgetsAndLongKeys) {
  Random random(2);
  for (const Shape& shape : {Shape{2, 8, 1, 64, 1, 0},
                             {2, 8, 1, 63, 1, UINT64_MAX},
                             {2, 16, 1, 1, 63, 0},
                             {2, 16, 2, 2, 32, 0},
                             {2, 16, 1, 1, 63, kGoldilocks},
                             {2, 4, 9, 2, 8, 0},
                             {301, 64, 1, 2, 9, 0},
                             {301, 64, 1, 2, 9, uint64_t{1} << 32},
                             {530, 8, 1, 8, 3, kPrime27},
                             {1, 1024, 1, 2, 8, uint64_t{1} << 32}}) {
    expect_schoolbook(gpu, random, shape);
  }
}

// The table has one word, so the digits are sparse and the schoolbook is quick.
TEST_P(Tfhe, TheLargestDegree) {
  Random random(3);
  for (const uint64_t q : {uint64_t{0}, kGoldilocks - 2}) {
    const Shape s{1, 1 << 17, 1, 1, 10, q};
    const Words bsk = random_words(random, s.bsk_words()), lwe = random_words(random, 2);
    Words table(s.N);
    table[77] = random();
    EXPECT_TRUE(same(run_bootstrap(gpu, s, lwe, bsk, table), bootstrap(s, plain_switch(s, lwe), bsk, table)))
        << s;
  }
}

// Every digit is -B/2 and every limb of the key is as large as it can be, which is the FFT's worst case.
TEST_P(Tfhe, ExtremeDigitsAndKeyWords) {
  for (const Shape& s : {Shape{1, 2048, 1, 1, 23, 0}, {1, 2048, 1, 2, 15, 0}, {1, 1024, 1, 3, 7, 0}}) {
    uint64_t half_word = 0;
    for (uint32_t level = 0; level < s.l; ++level) half_word += s.gadget(level) << (s.base_log - 1) >> 1;
    const Words acc(s.acc_words(), half_word);
    const int64_t digit = -(int64_t{1} << (s.base_log - 1));
    ASSERT_EQ(digits(s, 0 - 2 * half_word), std::vector<int64_t>(s.l, digit));
    for (const int bits : {8, 10, 11, 13, 16, 22, 32}) {
      uint64_t word = 0;
      for (int top = bits - 1; top < 64; top += bits) word -= uint64_t{1} << top;
      // Coefficient j of the square of 1 + X + .. + X^(N-1) is 2j + 2 - N.
      Words expected = acc;
      for (size_t i = 0; i < acc.size(); ++i)
        expected[i] += (2 * (i % s.N) + 2 - s.N) * word * digit * 2 * s.l;
      EXPECT_TRUE(same(run_rotate(gpu, s, acc, Words(s.bsk_words(), word), Words{kTop}), expected))
          << s << ", limbs of " << bits;
    }
  }
}

// With keys that the test makes itself.
TEST_P(Tfhe, ItDecrypts) {
  constexpr uint64_t kMessages = 4;
  Random random(4);
  for (const Shape& s : {Shape{4, 64, 1, 4, 16, 0},
                         {4, 64, 1, 8, 8, 0},
                         {4, 64, 2, 2, 12, 0},
                         {4, 64, 1, 4, 8, uint64_t{1} << 32},
                         {4, 64, 1, 4, 6, kPrime27},
                         {4, 64, 1, 3, 21, kGoldilocks}}) {
    const auto plus = [&](Wide a, Wide b) { return static_cast<uint64_t>((a + b) % s.modulus()); };
    const auto noisy = [&](uint64_t word) { return plus(word, s.modulus() - 1 + random() % 3); };
    Words small = random_words(random, s.n), large = random_words(random, size_t{s.k} * s.N), bsk, ksk;
    for (Words* key : {&small, &large}) std::ranges::for_each(*key, [](uint64_t& word) { word &= 1; });
    const auto encrypt = [&](uint64_t word) {
      Words lwe = random_words(random, s.n);
      lwe.push_back(0);
      lwe.back() = noisy(plus(word, s.modulus() - phase(s, lwe, small)));
      return lwe;
    };
    for (size_t i = 0; i < size_t{s.n} * (s.k + 1) * s.l; ++i) {
      Words glwe = random_words(random, large.size());
      for (size_t j = 0; j < s.N; ++j) glwe.push_back(noisy(0));
      for (size_t c = 0; c < s.k; ++c)
        add_product(s, row(large, c, s.N), row(glwe, c, s.N), {&glwe[large.size()], s.N});
      uint64_t& constant = glwe[i / s.l % (s.k + 1) * s.N];
      constant = plus(constant, Wide{small[i / s.l / (s.k + 1)]} * s.gadget(i % s.l));
      bsk.insert(bsk.end(), glwe.begin(), glwe.end());
    }
    for (size_t i = 0; i < large.size() * s.l; ++i) {
      std::ranges::copy(encrypt(large[i / s.l] * s.gadget(i % s.l)), std::back_inserter(ksk));
    }
    const auto encode = [&](uint64_t message) { return lux_fhe_encode_message(message, 2 * kMessages, s.q); };
    Words table;
    for (size_t j = 0; j < s.N; ++j) table.push_back(encode((j * kMessages / s.N * 3 + 1) % kMessages));
    for (uint64_t message = 0; message < kMessages; ++message) {
      const Words out = run_bootstrap(gpu, s, encrypt(plus(encode(message), encode(1) / 2)), bsk, table);
      for (const uint64_t result : {phase(s, out, large), phase(s, run_keyswitch(gpu, s, out, ksk), small)}) {
        EXPECT_EQ(lux_fhe_decode_phase(result, 2 * kMessages, s.q), (3 * message + 1) % kMessages) << s;
      }
    }
  }
}

TEST_P(Tfhe, AKeyMayChangeAtItsAddress) {
  Random random(5);
  for (const Shape& s : {Shape{1, 1024, 1, 1, 23, 0}, {2, 32, 1, 2, 10, kPrime27}}) {
    // One word in, the keys are not 16-byte aligned.
    Words bsk = random_words(random, s.bsk_words() + 1), ksk = random_words(random, s.ksk_words() + 1);
    const Words lwe = random_words(random, s.n + 1), table = random_words(random, s.N);
    const View first = View(bsk).subspan(1), second = View(ksk).subspan(1);
    for (int turn = 0; turn < 2; ++turn, ++bsk[bsk.size() - 5], ++ksk[ksk.size() / 2]) {
      const Words large = run_bootstrap(gpu, s, lwe, first, table);
      EXPECT_TRUE(same(large, bootstrap(s, plain_switch(s, lwe), first, table))) << s;
      EXPECT_TRUE(same(run_keyswitch(gpu, s, large, second), keyswitch(s, large, second))) << s;
    }
  }
}

TEST_P(Tfhe, AnOutputMayBeTheInput) {
  Random random(6);
  const Shape s{16, 16, 1, 2, 10, 0};
  const Words bsk = random_words(random, s.bsk_words()), ksk = random_words(random, s.ksk_words());
  const Words table = random_words(random, s.N);
  Words lwe = random_words(random, s.n + 1);
  const Words expected = keyswitch(s, bootstrap(s, plain_switch(s, lwe), bsk, table), ksk);
  ASSERT_OK(lux_tfhe_bootstrap(gpu, lwe.data(), lwe.data(), bsk.data(), table.data(), 16, 16, 1, 2, 10, 0));
  ASSERT_OK(lux_tfhe_keyswitch(gpu, lwe.data(), lwe.data(), ksk.data(), 16, 16, 2, 10, 0));
  EXPECT_TRUE(same(lwe, expected));
}

TEST_P(Tfhe, ASmallStackIsEnough) {
  run_on_small_stack([&] {
    Random random(7);
    for (const Shape& s : {Shape{1, 1024, 1, 1, 23, 0}, {2, 64, 1, 2, 15, kGoldilocks}})
      expect_schoolbook(gpu, random, s);
    LuxFheParams params = lux_fhe_set(LUX_FHE_DEFAULT)->params;
    params.n = 4;
    const Client client(params);
    for (const LuxFheMode mode : kModes) {
      const Words data = client.encrypt({3}), table = table_of(params, Words(16, 9));
      ASSERT_OK(lux_fhe_apply(gpu, load(client, mode).get(), host(data), 1, {host(table), 1, {}}, host(data),
                              nullptr));
      EXPECT_EQ(client.decrypt(data), Words{9});
    }
  });
}

}  // namespace
}  // namespace lux::test::tfhe
