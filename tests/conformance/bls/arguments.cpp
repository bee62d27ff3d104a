// Where the operands may lie, and what is refused.
#include "fixture.hpp"
#include "support/small_stack.hpp"

namespace lux::test::bls {
namespace {

// Operands of three items for every general call, which a test then changes. The first of each array is
// skipped, and item 1 is false.
struct Operands {
  Operands() {
    for (const Signed& item : true_items(4)) {
      const bool skipped = keys.count() == 0;
      keys.add(item.key);
      messages.add(item.message);
      if (!skipped) signatures.add(sign(signatures.count() == 1 ? 1 : item.secret, item.message, kPop));
    }
  }

  Flat keys, messages, signatures;
  std::vector<uint64_t> one_each{1, 2, 3, 4};
  Indices indices{9, 1, 2, 3};
};

class BlsArguments : public Bls {
 protected:
  void SetUp() override {
    Bls::SetUp();
    if (gpu == nullptr) return;
    table = make_table();
    ASSERT_OK(add(LUX_BLS_POSSESSION_CHECKED));
    signers = {table.get(), in_host(data.indices), terms};
  }

  LuxError add(uint32_t flags, const LuxPoints& proofs = {}) {
    return lux_bls_keys_add(gpu, table.get(), keys, proofs, 4, flags, nullptr, stream);
  }
  LuxError aggregate_verify(uint32_t flags = 0) {
    return lux_bls_aggregate_verify(gpu, tag, tag_size, keys, messages, terms, signatures, count, flags,
                                    verdicts, stream);
  }
  LuxError fast_verify() {
    LuxStrings rest = messages;
    rest.runs.offsets = lux_buffer_slice(rest.runs.offsets, 8, rest.runs.offsets.size - 8);
    return lux_bls_fast_aggregate_verify(gpu, tag, tag_size, signers, rest, signatures, count, verdicts,
                                         stream);
  }
  LuxError sum_keys() { return lux_bls_aggregate_keys(gpu, signers, count, out, verdicts, stream); }
  LuxError sum_signatures() {
    return lux_bls_aggregate_signatures(gpu, signatures, {{}, 1}, count, out, verdicts, stream);
  }

  // That call() is refused while `argument` has this value, and clears the verdicts.
  template <class T>
  void expect_refusal(LuxError (BlsArguments::*call)(), const char* function, T& argument,
                      std::type_identity_t<T> value, const char* name) {
    std::swap(argument, value);
    std::ranges::fill(verdict_bytes, 1);
    EXPECT_TRUE(refused((this->*call)(), function, name));
    EXPECT_EQ(verdict_bytes, Bytes(3, 0)) << name;
    EXPECT_EQ(out_bytes, Bytes(out_bytes.size(), kUnwritten)) << name;
    std::swap(argument, value);
  }
  LuxError plain_verify() { return aggregate_verify(); }
  void expect_refusals();

  const Operands data;
  Bytes verdict_bytes = Bytes(3, kUnwritten), out_bytes = Bytes(3 * 100, kUnwritten);
  Table table;
  const void* tag = LUX_BLS_TAG_POP;
  size_t tag_size = LUX_BLS_TAG_SIZE, count = 3;
  LuxPoints keys = data.keys.points(), signatures = data.signatures.points();
  LuxPoints out{in_host(out_bytes), LUX_POINTS_ZCASH_COMPRESSED, 100};
  LuxStrings messages = data.messages.strings();
  LuxRuns terms{in_host(data.one_each), 0};
  LuxBlsSigners signers{};
  LuxBuffer verdicts = in_host(verdict_bytes);
  LuxStream* stream = nullptr;
};
LUX_ON_EVERY_TARGET(BlsArguments);

TEST_P(BlsArguments, UnalignedMemoryOfEveryKindOnAStream) {
  const std::shared_ptr<LuxStream> owner(lux_stream_create(gpu), lux_stream_destroy);
  stream = owner.get();
  constexpr LuxMemory kMemories[] = {LUX_MEMORY_DEVICE, LUX_MEMORY_HOST, LUX_MEMORY_PINNED};
  for (size_t mix = 0; mix < 5; ++mix) {
    size_t turn = mix;
    for (LuxBuffer* buffer :
         {&keys.data, &signatures.data, &messages.data, &messages.runs.offsets, &terms.offsets,
          &signers.indices, &signers.runs.offsets, &out.data, &verdicts}) {
      Bytes bytes = download(*buffer);
      if (buffer == &out.data) std::ranges::fill(bytes, kUnwritten);
      bytes.insert(bytes.begin(), 0);
      const LuxMemory memory = kMemories[(mix < 3 ? mix : turn++) % 3];
      *buffer = lux_buffer_slice(upload(memory, bytes.data(), bytes.size()), 1, buffer->size);
    }
    // Each call changes the verdicts.
    ASSERT_OK(aggregate_verify());
    EXPECT_EQ(download(verdicts), (Bytes{1, 0, 1}));
    Bytes expected(out.data.size, kUnwritten);
    ASSERT_OK(sum_keys());
    for (size_t i = 0; i < 3; ++i) std::copy_n(&data.keys.data[48 * (i + 1)], 48, &expected[100 * i]);
    EXPECT_EQ(download(out.data), expected);
    EXPECT_EQ(download(verdicts), Bytes(3, 1));
    ASSERT_OK(fast_verify());
    EXPECT_EQ(download(verdicts), (Bytes{1, 0, 1}));
    ASSERT_OK(sum_signatures());
    for (size_t i = 0; i < 3; ++i) std::copy_n(&data.signatures.data[96 * i], 96, &expected[100 * i]);
    EXPECT_EQ(download(out.data), expected);
    EXPECT_EQ(download(verdicts), Bytes(3, 1));
    ASSERT_OK(add(LUX_BLS_POSSESSION_CHECKED));
  }
}

TEST_P(BlsArguments, PointsInOtherFormats) {
  for (const auto& [group, points, size, format] :
       {std::tuple{LUX_GROUP_BLS12_381_G1, &keys, 4, LUX_POINTS_JACOBIAN},
        {LUX_GROUP_BLS12_381_G2, &signatures, 3, LUX_POINTS_EIP2537}}) {
    const LuxPoints converted{allocate(LUX_MEMORY_DEVICE, 4 * 300), format, 300};
    ASSERT_OK(lux_points_convert(gpu, group, *points, size, 0, converted, {}, nullptr));
    *points = converted;
  }
  ASSERT_OK(aggregate_verify());
  EXPECT_EQ(verdict_bytes, (Bytes{1, 0, 1}));
}

void BlsArguments::expect_refusals() {
  const std::vector<uint64_t> decreasing{0, 2, 1, 3}, huge{0, 1, 2, uint64_t{1} << 40};
  for (const auto& [call, function] : {std::pair{&BlsArguments::plain_verify, "lux_bls_aggregate_verify"},
                                       {&BlsArguments::fast_verify, "lux_bls_fast_aggregate_verify"}}) {
    expect_refusal(call, function, tag, nullptr, "tag");
    expect_refusal(call, function, tag_size, 0, "tag");
    expect_refusal(call, function, signatures.data.size, 3 * 96 - 1, "signatures");
    expect_refusal(call, function, signatures.format, LUX_POINTS_EIP196, "signatures.format");
    expect_refusal(call, function, messages.data.size, 1, "messages.data");
    expect_refusal(call, function, messages.runs.offsets.size, 32, "messages.runs.offsets");
  }
  auto call = &BlsArguments::plain_verify;
  const char* function = "lux_bls_aggregate_verify";
  expect_refusal(call, function, keys.data.size, 3 * 48, "keys");
  expect_refusal(call, function, terms.offsets, in_host(decreasing), "terms.offsets[2]");
  expect_refusal(call, function, terms.offsets, in_host(huge), "terms has a run");

  call = &BlsArguments::sum_keys;
  function = "lux_bls_aggregate_keys";
  expect_refusal(call, function, signers.table, nullptr, "signers.table");
  expect_refusal(call, function, signers.indices.size, 15, "signers.indices");
  expect_refusal(call, function, signers.runs.each, 1, "signers.runs");
  expect_refusal(call, function, signers.indices, out.data, "out overlaps signers.indices");
  expect_refusal(call, function, out.stride, 47, "out.stride");

  call = &BlsArguments::sum_signatures;
  function = "lux_bls_aggregate_signatures";
  expect_refusal(call, function, signatures.data, out.data, "out overlaps signatures");
  expect_refusal(call, function, out.data.size, 295, "out");
}

TEST_P(BlsArguments, BadOnesAreRefusedAndClearTheVerdicts) {
  expect_refusals();
  EXPECT_TRUE(refused(aggregate_verify(2), "lux_bls_aggregate_verify", "flags"));
  verdicts.size = 2;
  EXPECT_TRUE(refused(fast_verify(), "lux_bls_fast_aggregate_verify", "verdicts"));
}

TEST_P(BlsArguments, KeysNeedProofsOrTheStatementButNotBoth) {
  EXPECT_TRUE(refused(add(0), "lux_bls_keys_add", "proofs is empty"));
  EXPECT_TRUE(refused(add(LUX_BLS_POSSESSION_CHECKED, signatures), "lux_bls_keys_add", "proofs is given"));
  EXPECT_TRUE(refused(add(0, signatures), "lux_bls_keys_add", "proofs has 288 bytes"));
  EXPECT_TRUE(refused(add(3), "lux_bls_keys_add", "flags"));
  EXPECT_EQ(lux_bls_keys_count(table.get()), 4);
  EXPECT_TRUE(refused(lux_bls_keys_create(gpu, nullptr), "lux_bls_keys_create", "table"));
  table = nullptr;
  EXPECT_TRUE(refused(add(LUX_BLS_POSSESSION_CHECKED), "lux_bls_keys_add", "table"));
  EXPECT_EQ(lux_bls_keys_count(nullptr), 0);
  lux_bls_keys_destroy(nullptr);
}

TEST_P(BlsArguments, ATableBelongsToOneBackend) {
  if (backend() == LUX_BACKEND_CPU) GTEST_SKIP() << "it needs two backends";
  ASSERT_OK(lux_gpu_set_backend(gpu, LUX_BACKEND_CPU));
  EXPECT_TRUE(refused(fast_verify(), "lux_bls_fast_aggregate_verify", "signers.table belongs to another"));
  EXPECT_TRUE(refused(add(LUX_BLS_POSSESSION_CHECKED), "lux_bls_keys_add", "table belongs to another"));
}

TEST_P(BlsArguments, EmptyBatchesAcceptNull) {
  size_t first = 0;
  ASSERT_OK(lux_bls_verify_batch(gpu, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr, 0, nullptr));
  ASSERT_OK(lux_bls_verify_each(gpu, nullptr, 0, {}, {}, {}, 0, {}, nullptr));
  ASSERT_OK(lux_bls_aggregate_verify(gpu, nullptr, 0, {}, {}, {}, {}, 0, 0, {}, nullptr));
  ASSERT_OK(lux_bls_fast_aggregate_verify(gpu, nullptr, 0, {}, {}, {}, 0, {}, nullptr));
  ASSERT_OK(lux_bls_aggregate_keys(gpu, {}, 0, {}, {}, nullptr));
  ASSERT_OK(lux_bls_aggregate_signatures(gpu, {}, {}, 0, {}, {}, nullptr));
  ASSERT_OK(lux_bls_keys_add(gpu, table.get(), {}, {}, 0, 0, &first, nullptr));
  EXPECT_EQ(first, 4);
}

TEST_P(Bls, NullArgumentsOfTheSpecsCallsAreRefused) {
  const Signed item = true_items(2)[1];
  const uint8_t *signature = item.signature.data(), *text = item.message.data(), *key = item.key.data();
  const size_t signature_size = 96, text_size = item.message.size(), key_size = 48;
  for (const std::string_view name : {"sig", "msg", "pubkey", "result", "sigs", "sig_lens", "msgs",
                                      "msg_lens", "pubkeys", "pubkey_lens", "results"}) {
    const auto as = [&](std::string_view its, auto* pointer) { return its == name ? nullptr : pointer; };
    bool result = true;
    const bool batch = name.ends_with('s');
    const LuxError status =
        batch ? lux_bls_verify_batch(gpu, as("sigs", &signature), as("sig_lens", &signature_size),
                                     as("msgs", &text), as("msg_lens", &text_size), as("pubkeys", &key),
                                     as("pubkey_lens", &key_size), 1, as("results", &result))
              : lux_bls_verify(gpu, as("sig", signature), signature_size, as("msg", text), text_size,
                               as("pubkey", key), key_size, as("result", &result));
    EXPECT_TRUE(
        refused(status, batch ? "lux_bls_verify_batch" : "lux_bls_verify", std::string(name).c_str()));
    EXPECT_EQ(result, name.starts_with("result"));
  }
  bool result = true;
  EXPECT_TRUE(refused(
      lux_bls_verify_batch(gpu, &signature, &signature_size, &text, &text_size, &key, &key_size, -1, &result),
      "lux_bls_verify_batch", "count"));

  Bytes out(96);
  size_t size = 95;
  const auto sum = [&](const uint8_t* given, uint8_t* to, size_t* room) {
    return lux_bls_aggregate(gpu, &given, &signature_size, 1, to, room);
  };
  EXPECT_TRUE(refused(sum(signature, out.data(), &size), "lux_bls_aggregate", "out_len 95"));
  EXPECT_TRUE(refused(sum(signature, out.data(), nullptr), "lux_bls_aggregate", "out_len"));
  EXPECT_TRUE(refused(sum(signature, nullptr, &size), "lux_bls_aggregate", "out is"));
  EXPECT_TRUE(refused(sum(nullptr, out.data(), &size), "lux_bls_aggregate", "sigs[0]"));
  EXPECT_EQ(aggregate({item.signature, uncompressed(item.signature)}), Bytes{});
  EXPECT_EQ(message(), "lux_bls_aggregate: sig_lens[1] 192 differs from the first, 96");
}

TEST_P(Bls, AStackOf128KiBIsEnough) {
  std::vector<Signed> items = true_items(40);
  const Bytes expected = falsify(items, {1});
  run_on_small_stack([&] { EXPECT_EQ(verify_batch(items), expected); });
}

}  // namespace
}  // namespace lux::test::bls
