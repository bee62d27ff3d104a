// Batches of signatures with given keys.
#include "fixture.hpp"

namespace lux::test::bls {
namespace {

// Some leave the item true.
void corrupt(Signed& item, size_t kind, Random& random) {
  Bytes& point = kind % 2 == 0 ? item.key : item.signature;
  const auto flip = [&](Bytes& bytes) { bytes[random() % bytes.size()] ^= 1 << random() % 8; };
  switch (kind / 2 % 14) {
    case 0: return flip(point);
    case 1: point[0] ^= 0x20 << random() % 3; return;
    case 2: point = outside_subgroup(point); return;
    case 3: point = uncompressed(outside_subgroup(point)); return;
    case 4: point = kind % 2 == 0 ? key_of(0) : sign(0, {}); return;
    case 5: point = uncompressed(point); return;
    case 6: return flip(point = uncompressed(point));
    case 7: (point = uncompressed(point))[0] ^= 0x20 << random() % 3; return;
    case 8: return point.resize(2 * point.size());
    case 9: return point.resize(random() % 2 == 0 ? point.size() + 1 : random() % point.size());
    case 10: std::ranges::fill(point, random() % 2 == 0 ? 0 : 0xFF); return;
    case 11: return item.message.push_back(0);
    case 12: item.signature = sign(item.secret, item.message, kPop); return;
    default: item.key = key_of(0); item.signature = sign(0, {});
  }
}

TEST_P(Bls, CorruptedItemsGetBlstsVerdictsAloneAndInABatch) {
  constexpr size_t kKinds = 28;
  Random random(2);
  const size_t corrupted = kKinds * (long_tests() ? 40 : 2);
  std::vector<Signed> items = true_items(2 * corrupted);
  Bytes expected(items.size(), 1);
  for (size_t kind = 0; kind < corrupted; ++kind) {
    corrupt(items[2 * kind], kind, random);
    expected[2 * kind] = blst_accepts(items[2 * kind]);
    if (kind < kKinds) {
      EXPECT_EQ(verify(items[2 * kind]), expected[2 * kind]) << "kind " << kind;
    }
  }
  EXPECT_EQ(verify_batch(items), expected);
}

TEST_P(Bls, EverySmallSizeWithAndWithoutAFalseItem) {
  for (const size_t count : {1, 2, 3, 4, 5, 7, 8, 9, 17, 33}) {
    std::vector<Signed> items = true_items(count);
    EXPECT_EQ(verify_batch(items), Bytes(count, 1));
    const Bytes expected = falsify(items, {count / 2});
    EXPECT_EQ(verify_each(items), expected);
  }
}

TEST_P(Bls, FalseItemsAmongGroupsAreFound) {
  for (const size_t messages : {1, 5, 260}) {
    std::vector<Signed> items = items_sharing(messages, grouped_count());
    const Bytes expected = falsify(items, {messages % 2 * (items.size() - 1)});
    EXPECT_EQ(verify_batch(items), expected) << messages << " messages";
  }
}

TEST_P(Bls, OneTrueItemAmongFalseOnesIsFound) {
  std::vector<Signed> items = items_sharing(7, grouped_count() / 2);
  std::set<size_t> others;
  for (size_t i = 0; i < items.size(); ++i) others.insert(i);
  others.erase(50);
  const Bytes expected = falsify(items, others);
  EXPECT_EQ(verify_each(items), expected);
}

// With one message the two also share a pair, and in one group they would pass without weights.
TEST_P(Bls, TwoErrorsThatCancelAreBothFalse) {
  for (const size_t messages : {1, 20}) {
    std::vector<Signed> items = items_sharing(messages, on_gpu() ? grouped_count() : 40);
    Bytes expected(items.size(), 1);
    for (const auto& [i, error] : {std::pair{3, 9}, {23, -9}}) {
      items[i].signature = sum_of_signatures({items[i].signature, sign(error, {})});
      expected[i] = 0;
    }
    EXPECT_EQ(verify_batch(items), expected);
  }
}

TEST_P(Bls, OneKeyAtInfinityAmongTwentyIsFalse) {
  std::vector<Signed> items = true_items(20);
  items[11].key = key_of(0);
  items[11].signature = sign(0, {});
  Bytes expected(20, 1);
  expected[11] = 0;
  EXPECT_EQ(verify_batch(items), expected);
  EXPECT_EQ(verify_each(items), expected);
}

TEST_P(Bls, EqualAndOppositeKeysOnOneMessageAreTrue) {
  std::vector<Signed> items;
  for (const Secret secret : {5, -5}) items.push_back({secret, key_of(secret), {1}, sign(secret, {1})});
  while (items.size() < 40) items.push_back(items[items.size() % 2]);
  EXPECT_EQ(verify_batch(items), Bytes(40, 1));
}

TEST_P(Bls, UncompressedNullAndMalformedItems) {
  std::vector<Signed> items = true_items(6);
  for (Signed& item : items) item = {0, uncompressed(item.key), item.message, uncompressed(item.signature)};
  EXPECT_EQ(verify_batch(items), Bytes(6, 1));

  Pointers signatures(items, &Signed::signature), messages(items, &Signed::message),
      keys(items, &Signed::key);
  ASSERT_EQ(messages.lengths[0], 0);
  messages.data[0] = signatures.data[1] = keys.data[2] = nullptr;
  EXPECT_EQ(verify_batch(signatures, messages, keys), (Bytes{1, 0, 0, 1, 1, 1}));
  messages.lengths[0] = SIZE_MAX;
  keys.lengths[3] = SIZE_MAX;
  EXPECT_EQ(verify_batch(signatures, messages, keys), (Bytes{0, 0, 0, 0, 1, 1}));
  std::ranges::fill(keys.data, nullptr);
  EXPECT_EQ(verify_batch(signatures, messages, keys), Bytes(6, 0));
}

TEST_P(Bls, LongMessagesThatDifferOnlyAtTheirEndsAreDistinct) {
  std::vector<Signed> items = true_items(4);
  for (size_t i = 0; i < items.size(); ++i) {
    items[i].message = Bytes(100'000 + i / 2, 0);
    items[i].message.back() = i % 2;
    items[i].signature = sign(items[i].secret, items[0].message);
  }
  EXPECT_EQ(verify_batch(items), (Bytes{1, 0, 0, 0}));
}

TEST_P(Bls, TheTagIsTheCallers) {
  for (const std::string& tag : {std::string("t"), std::string(300, '\0')}) {
    std::vector<Signed> items = true_items(2);
    items[1].signature = sign(items[1].secret, items[1].message, tag);
    EXPECT_EQ(verify_each(items, tag), (Bytes{0, 1}));
  }
}

// One thread's piece has 1024 items, and a GPU's 2^17.
TEST_P(Bls, ABatchOfSeveralPieces) {
  if (on_lavapipe() && !long_tests()) GTEST_SKIP() << "a long test on lavapipe";
  ASSERT_OK(lux_cpu_set_max_threads(1));
  const size_t piece = backend() == LUX_BACKEND_CPU ? 1024 : 1 << 17;
  std::vector<Signed> items = items_sharing(3, piece + 5);
  const Bytes expected = falsify(items, {piece - 1, piece + 1});
  EXPECT_EQ(verify_each(items), expected);
}

Aggregate aggregate_of(const std::vector<Signed>& items, std::string_view tag) {
  Aggregate all;
  std::vector<Bytes> signatures;
  for (const Signed& item : items) {
    all.keys.push_back(item.key);
    all.messages.push_back(item.message);
    signatures.push_back(tag == kBasic ? item.signature : sign(item.secret, item.message, tag));
  }
  all.signature = sum_of_signatures(signatures);
  return all;
}

// Different items have messages in common.
TEST_P(Bls, AggregatesOfManyLengths) {
  const std::vector<Signed> pool = true_items(70);
  std::vector<Aggregate> kinds;
  for (const int length : {1, 2, 0, 3, 2, 2, 3, 2, 1, 2, 3, 1, 1, 2, 1, 1}) {
    const auto first = pool.begin() + static_cast<ptrdiff_t>(kinds.size());
    kinds.push_back(aggregate_of({first, first + length}, kBasic));
  }
  kinds[4].keys[1] = outside_subgroup(kinds[4].keys[1]);
  std::swap(kinds[5].messages[0], kinds[5].messages[1]);
  kinds[6].keys.push_back(key_of(0));
  kinds[6].messages.push_back({7, 7});

  std::vector<Aggregate> items{aggregate_of(pool, kBasic)};
  Bytes expected{1};
  EXPECT_EQ(verify_aggregates(items, kBasic), expected);
  for (size_t i = 0; i < (on_gpu() ? grouped_count() : 48); ++i) {
    const size_t kind = i % kinds.size();
    items.push_back(kinds[kind]);
    expected.push_back(kind != 2 && (kind < 4 || kind > 6));
  }
  EXPECT_EQ(verify_aggregates(items, kBasic), expected);
}

TEST_P(Bls, EqualMessagesInAnAggregateNeedPossessionAndAnotherTag) {
  const std::vector<Signed> items = items_sharing(2, 3);
  for (const std::string_view tag : {kBasic, kPop, std::string_view("BLS_SIG_X_NUL_APP")}) {
    const std::vector both{aggregate_of(items, tag), aggregate_of({items[0], items[1]}, tag)};
    EXPECT_EQ(verify_aggregates(both, tag), (Bytes{0, 1})) << tag;
    EXPECT_EQ(verify_aggregates(both, tag, LUX_BLS_POSSESSION_CHECKED), (Bytes{tag == kPop, 1})) << tag;
  }
}

TEST_P(Bls, SumsOfSignatures) {
  std::vector<Bytes> pool;
  for (const Signed& item : true_items(150)) pool.push_back(item.signature);
  const Bytes plus = sign(3, {}), minus = sign(-3, {}), infinity = sign(0, {});
  std::vector<std::vector<Bytes>> runs{
      {plus, minus}, {infinity}, {plus, plus, infinity, minus, minus, plus}, std::vector(70, plus), pool};
  for (const int length : {1, 2, 8, 9, 1, 17}) runs.emplace_back(pool.begin(), pool.begin() + length);
  Sums expected;
  for (const std::vector<Bytes>& run : runs) {
    expected.points.push_back(sum_of_signatures(run));
    expected.verdicts.push_back(1);
    EXPECT_EQ(aggregate(run), expected.points.back());
  }
  EXPECT_EQ(aggregate({uncompressed(plus), uncompressed(plus)}), uncompressed(sign(6, {})));

  pool[140] = Bytes(96, 0x99);
  pool[77] = outside_subgroup(plus);
  EXPECT_EQ(aggregate(pool), Bytes{});
  EXPECT_EQ(message(), "lux_bls_aggregate: sigs[77] is outside the subgroup");
  for (const std::vector<Bytes>& run : {pool, {}, {pool[140]}}) {
    runs.insert(runs.begin() + 3, run);
    expected.points.insert(expected.points.begin() + 3, Bytes(96, 0xFF));
    expected.verdicts.insert(expected.verdicts.begin() + 3, 0);
  }
  const Sums sums = aggregate_runs(runs);
  EXPECT_EQ(sums.points, expected.points);
  EXPECT_EQ(sums.verdicts, expected.verdicts);
}

TEST_P(Bls, ASumOfSignaturesThatIsLongerThanAPiece) {
  if (!on_gpu() && !long_tests()) GTEST_SKIP() << "a long test without a GPU";
  std::vector signatures((1 << 18) + 3, uncompressed(sign(1, {})));
  EXPECT_EQ(aggregate(signatures), uncompressed(sign((1 << 18) + 3, {})));
  signatures.back()[100] ^= 1;
  EXPECT_EQ(aggregate(signatures), Bytes{});
  EXPECT_EQ(message(), "lux_bls_aggregate: sigs[262146] is not a point of the curve");
}

}  // namespace
}  // namespace lux::test::bls
