// Ethereum's BLS tests, and the contract's answers.
#include "fixture.hpp"
#include "support/json.hpp"

namespace lux::test::bls {
namespace {

using Json = nlohmann::json;

Bytes hex(const Json& text) { return from_hex(text.get<std::string>()); }

std::vector<Bytes> hex_list(const Json& texts) {
  std::vector<Bytes> list;
  for (const Json& text : texts) list.push_back(hex(text));
  return list;
}

Signed item_of(const Json& fields) {
  return {0, hex(fields["pubkey"]), hex(fields["message"]), hex(fields["signature"])};
}

std::vector<Signed> items_of(const Json& list) {
  std::vector<Signed> items;
  for (const Json& fields : list) items.push_back(item_of(fields));
  return items;
}

class BlsVectors : public Bls {
 protected:
  void SetUp() override {
    LUX_NEED_VECTORS("bls_signatures");
    LUX_NEED_VECTORS("contract/signatures.json");
    Bls::SetUp();
  }

  static void for_each_case(const std::string& operation, size_t count,
                            const std::function<void(const Json& input, const Json& output)>& body) {
    const Json cases = read_json("bls_signatures/" + operation + ".json");
    EXPECT_EQ(cases.size(), count);
    for (const Json& each : cases) {
      SCOPED_TRACE(each["name"].get<std::string>());
      body(each["input"], each["output"]);
    }
  }

  static Bytes verdict(const Json& output) { return {output.get<bool>()}; }

  LuxError add_key(const Table& table, const Bytes& key) {
    return lux_bls_keys_add(gpu, table.get(), Flat(key).points(), {}, 1, LUX_BLS_POSSESSION_CHECKED, nullptr,
                            nullptr);
  }
};
LUX_ON_EVERY_TARGET(BlsVectors);

TEST_P(BlsVectors, Verify) {
  std::vector<Signed> items;
  Bytes expected;
  for_each_case("verify", 29, [&](const Json& input, const Json& output) {
    EXPECT_EQ(verify_each({items.emplace_back(item_of(input))}, kPop), verdict(output));
    expected.push_back(output.get<bool>());
  });
  EXPECT_EQ(verify_each(items, kPop), expected);
}

TEST_P(BlsVectors, BatchVerify) {
  for_each_case("batch_verify", 2, [&](const Json& input, const Json& output) {
    std::vector<Signed> items;
    Bytes expected;
    for (size_t i = 0; i < input["pubkeys"].size(); ++i) {
      items.push_back({0, hex(input["pubkeys"][i]), hex(input["messages"][i]), hex(input["signatures"][i])});
      expected.push_back(blst_accepts(items.back(), kPop));
    }
    EXPECT_EQ(expected == Bytes(items.size(), 1), output.get<bool>());
    EXPECT_EQ(verify_each(items, kPop), expected);
  });
}

TEST_P(BlsVectors, Aggregate) {
  for_each_case("aggregate", 6, [&](const Json& input, const Json& output) {
    EXPECT_EQ(aggregate(hex_list(input)), output.is_null() ? Bytes{} : hex(output));
    const Sums sums = aggregate_runs({hex_list(input)});
    EXPECT_EQ(sums.verdicts[0], !output.is_null());
    EXPECT_EQ(sums.points[0], output.is_null() ? Bytes(96, 0xFF) : hex(output));
  });
}

TEST_P(BlsVectors, AggregateVerify) {
  for_each_case("aggregate_verify", 5, [&](const Json& input, const Json& output) {
    Aggregate item{hex_list(input["pubkeys"]), hex_list(input["messages"]), hex(input["signature"])};
    // One signature is cut short, which a flat array cannot express.
    item.signature.resize(96);
    EXPECT_EQ(verify_aggregates({item}, kPop), verdict(output));
  });
}

// A key at infinity cannot enter the table, so its index lies past it.
TEST_P(BlsVectors, FastAggregateVerify) {
  for_each_case("fast_aggregate_verify", 12, [&](const Json& input, const Json& output) {
    const Table table = make_table();
    Indices signers;
    for (const Bytes& key : hex_list(input["pubkeys"])) {
      signers.push_back(signers.size());
      EXPECT_EQ(add_key(table, key) == LUX_OK, key != key_of(0));
    }
    EXPECT_EQ(verify_committees(table, {signers}, Flat(hex(input["message"])), Flat(hex(input["signature"]))),
              verdict(output));
  });
}

TEST_P(BlsVectors, SignaturesThatWereMadeElsewhereAreAccepted) {
  for_each_case("sign", 10, [&](const Json& input, const Json& output) {
    Bytes secret = hex(input["privkey"]);
    std::ranges::reverse(secret);
    const Bytes generator = key_of(1), key(48);
    ASSERT_OK(lux_points_mul(gpu, LUX_GROUP_BLS12_381_G1, Flat(generator).points(),
                             {in_host(secret), LUX_SCALARS_PLAIN}, 1,
                             {in_host(key), LUX_POINTS_ZCASH_COMPRESSED, 0}, nullptr));
    const Bytes text = hex(input["message"]), signature = output.is_null() ? sign(0, text) : hex(output);
    EXPECT_EQ(verify_each({{0, key, text, signature}}, kPop), Bytes{!output.is_null()});
  });
}

TEST_P(BlsVectors, Deserialization) {
  const Table table = make_table();
  Signed item = true_items(1)[0];
  for_each_case("deserialization_G1", 13, [&](const Json& input, const Json& output) {
    item.key = hex(input["pubkey"]);
    EXPECT_FALSE(verify(item));
    if (item.key.size() != 48) return;
    const bool parses = add_key(table, item.key) == LUX_OK || message().ends_with("keys[0] is infinity");
    EXPECT_EQ(parses, output.get<bool>());
  });
  for_each_case("deserialization_G2", 15, [&](const Json& input, const Json& output) {
    const Bytes signature = hex(input["signature"]);
    EXPECT_EQ(aggregate({signature}), output.get<bool>() ? signature : Bytes{});
  });
}

TEST_P(BlsVectors, Contract) {
  const Json answers = read_json("contract/signatures.json");
  for (const auto& [name, expected] :
       {std::pair{"bls_valid", true}, {"bls_invalid_with_errors_that_cancel", false}}) {
    const std::vector<Signed> items = items_of(answers[name]);
    ASSERT_GE(items.size(), 2);
    for (const Signed& item : items) EXPECT_EQ(verify(item), expected) << name;
    EXPECT_EQ(verify_batch(items), Bytes(items.size(), expected)) << name;
  }
  EXPECT_EQ(aggregate(hex_list(answers["bls_aggregate"]["inputs"])), hex(answers["bls_aggregate"]["output"]));
}

}  // namespace
}  // namespace lux::test::bls
