#include "fixture.hpp"

namespace lux::test::bls {
namespace {

// sum(out, verdicts) writes `count` compressed points of `size` bytes.
template <class Sum>
Sums sums_of(size_t count, size_t size, const Sum& sum) {
  const Bytes out(count * size, kUnwritten);
  Sums sums{{}, Bytes(count, kUnwritten)};
  sum(LuxPoints{in_host(out), LUX_POINTS_ZCASH_COMPRESSED, 0}, in_host(sums.verdicts));
  for (size_t i = 0; i < count; ++i) sums.points.emplace_back(&out[i * size], &out[i * size] + size);
  return sums;
}

}  // namespace

LUX_ON_EVERY_TARGET(Bls);

Pointers::Pointers(const std::vector<Bytes>& strings) {
  for (const Bytes& string : strings) {
    data.push_back(string.data());
    lengths.push_back(string.size());
  }
}

Pointers::Pointers(const std::vector<Signed>& items, Bytes Signed::* field) {
  for (const Signed& item : items) {
    data.push_back((item.*field).data());
    lengths.push_back((item.*field).size());
  }
}

Committees::Committees(const std::vector<Indices>& each) {
  for (const Indices& signers : each) {
    indices.insert(indices.end(), signers.begin(), signers.end());
    offsets.push_back(indices.size());
  }
}

bool Bls::verify(const Signed& item) {
  bool result = true;
  EXPECT_EQ(lux_bls_verify(gpu, item.signature.data(), item.signature.size(), item.message.data(),
                           item.message.size(), item.key.data(), item.key.size(), &result),
            LUX_OK)
      << message();
  return result;
}

Bytes Bls::verify_batch(const Pointers& signatures, const Pointers& messages, const Pointers& keys) {
  Bytes verdicts(keys.data.size(), kUnwritten);
  EXPECT_EQ(lux_bls_verify_batch(gpu, signatures.data.data(), signatures.lengths.data(), messages.data.data(),
                                 messages.lengths.data(), keys.data.data(), keys.lengths.data(),
                                 static_cast<int>(verdicts.size()), reinterpret_cast<bool*>(verdicts.data())),
            LUX_OK)
      << message();
  return verdicts;
}

Bytes Bls::verify_batch(const std::vector<Signed>& items) {
  return verify_batch({items, &Signed::signature}, {items, &Signed::message}, {items, &Signed::key});
}

Bytes Bls::verify_each(const std::vector<Signed>& items, std::string_view tag) {
  const Flat keys(items, &Signed::key), messages(items, &Signed::message),
      signatures(items, &Signed::signature);
  Bytes verdicts(items.size(), kUnwritten);
  EXPECT_EQ(lux_bls_verify_each(gpu, tag.data(), tag.size(), keys.points(), messages.strings(),
                                signatures.points(), items.size(), in_host(verdicts), nullptr),
            LUX_OK)
      << message();
  return verdicts;
}

Bytes Bls::verify_aggregates(const std::vector<Aggregate>& items, std::string_view tag, uint32_t flags) {
  Flat keys, messages, signatures;
  std::vector<uint64_t> terms{0};
  for (const Aggregate& item : items) {
    for (const Bytes& key : item.keys) keys.add(key);
    for (const Bytes& text : item.messages) messages.add(text);
    signatures.add(item.signature);
    terms.push_back(keys.count());
  }
  Bytes verdicts(items.size(), kUnwritten);
  EXPECT_EQ(lux_bls_aggregate_verify(gpu, tag.data(), tag.size(), keys.points(), messages.strings(),
                                     {in_host(terms), 0}, signatures.points(), items.size(), flags,
                                     in_host(verdicts), nullptr),
            LUX_OK)
      << message();
  return verdicts;
}

Bytes Bls::aggregate(const std::vector<Bytes>& signatures) {
  const Pointers items(signatures);
  const Bytes unwritten(200, kUnwritten);
  Bytes out = unwritten;
  size_t size = out.size();
  const LuxError status = lux_bls_aggregate(gpu, items.data.data(), items.lengths.data(),
                                            static_cast<int>(signatures.size()), out.data(), &size);
  if (status == LUX_OK) {
    EXPECT_EQ(out.at(size), kUnwritten);
  } else {
    EXPECT_EQ(status, LUX_ERROR_INVALID_ARGUMENT);
    EXPECT_EQ(out, unwritten);
    EXPECT_EQ(size, out.size());
  }
  out.resize(status == LUX_OK ? size : 0);
  return out;
}

Sums Bls::aggregate_runs(const std::vector<std::vector<Bytes>>& runs) {
  Flat signatures;
  std::vector<uint64_t> offsets{0};
  for (const std::vector<Bytes>& run : runs) {
    for (const Bytes& signature : run) signatures.add(signature);
    offsets.push_back(signatures.count());
  }
  return sums_of(runs.size(), 96, [&](const LuxPoints& out, const LuxBuffer& verdicts) {
    ASSERT_OK(lux_bls_aggregate_signatures(gpu, signatures.points(), {in_host(offsets), 0}, runs.size(), out,
                                           verdicts, nullptr));
  });
}

Table Bls::make_table(const std::vector<Bytes>& keys) {
  LuxBlsKeys* table = nullptr;
  EXPECT_EQ(lux_bls_keys_create(gpu, &table), LUX_OK) << message();
  EXPECT_EQ(lux_bls_keys_add(gpu, table, Flat(keys).points(), {}, keys.size(), LUX_BLS_POSSESSION_CHECKED,
                             nullptr, nullptr),
            LUX_OK)
      << message();
  return {table, lux_bls_keys_destroy};
}

Bytes Bls::verify_committees(const Table& table, const std::vector<Indices>& signers, const Flat& messages,
                             const Flat& signatures) {
  Bytes verdicts(signers.size(), kUnwritten);
  EXPECT_EQ(lux_bls_fast_aggregate_verify(gpu, LUX_BLS_TAG_POP, LUX_BLS_TAG_SIZE,
                                          Committees(signers).of(table), messages.strings(),
                                          signatures.points(), signers.size(), in_host(verdicts), nullptr),
            LUX_OK)
      << message();
  return verdicts;
}

Sums Bls::aggregate_keys(const Table& table, const std::vector<Indices>& signers) {
  return sums_of(signers.size(), 48, [&](const LuxPoints& out, const LuxBuffer& verdicts) {
    ASSERT_OK(
        lux_bls_aggregate_keys(gpu, Committees(signers).of(table), signers.size(), out, verdicts, nullptr));
  });
}

}  // namespace lux::test::bls
