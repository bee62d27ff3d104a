// Each way to spoil a transaction, and the cause that is reported for it.
#include "cli/transactions.hpp"

namespace lux::test {
namespace {

// With the generator's x as r, any s in range recovers to some sender.
const std::string kGeneratorX = "79be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f81798";
const std::string kOrder = "fffffffffffffffffffffffffffffffebaaedce6af48a03bbfd25e8cd0364141";
const std::string kLastLowS = "7fffffffffffffffffffffffffffffff5d576e7357a4501ddfe92f46681b20a0";
const std::string kFirstHighS = "7fffffffffffffffffffffffffffffff5d576e7357a4501ddfe92f46681b20a1";
const std::string kZero = "80", kEmptyList = "c0", kAddress = rlp_filler(20), kWord = rlp_filler(32);

// Fields by name, of a well-formed transaction or of a list inside one.
class Form {
 public:
  Form(std::string prefix, std::initializer_list<std::pair<std::string, std::string>> fields)
      : prefix_(std::move(prefix)), fields_(fields) {}

  std::string encoded() const { return with("", ""); }

  // An empty `value` leaves the field out.
  std::string with(const std::string& name, const std::string& value) const {
    Lines items;
    for (const auto& field : fields_) items.push_back(field.first == name ? value : field.second);
    return prefix_ + rlp_list(items);
  }

 private:
  std::string prefix_;
  std::vector<std::pair<std::string, std::string>> fields_;
};

const Form kAccess("", {{"address", kAddress}, {"keys", rlp_list({kWord})}, {"extra", ""}});
const Form kAuthorisation("", {{"chain", "01"},
                               {"address", kAddress},
                               {"nonce", kZero},
                               {"parity", "01"},
                               {"r", kWord},
                               {"s", kWord},
                               {"extra", ""}});

Form transaction(int type) {
  const auto when = [](bool present, const std::string& value) { return present ? value : ""; };
  return {when(type > 0, "0" + std::to_string(type)),
          {{"chain", when(type > 0, "01")},
           {"nonce", "07"},
           {"tip", when(type > 1, "02")},
           {"fee", "03"},
           {"gas", "825208"},
           {"to", kAddress},
           {"value", kZero},
           {"data", kZero},
           {"access", when(type > 0, rlp_list({kAccess.encoded()}))},
           {"blob fee", when(type == 3, "04")},
           {"hashes", when(type == 3, rlp_list({kWord}))},
           {"authorisations", when(type == 4, rlp_list({kAuthorisation.encoded()}))},
           {"v", type > 0 ? "01" : "25"},
           {"r", rlp_string(kGeneratorX)},
           {"s", rlp_string(kLastLowS)},
           {"extra", ""}}};
}

struct Case {
  std::string line;
  std::string cause;  // empty if the line is valid
};
using Cases = std::vector<Case>;

class Malformed : public OnTarget {
 protected:
  static void expect(const Cases& cases) {
    std::string input;
    for (const Case& each : cases) input += each.line + "\n";
    const Outcome outcome = run(luxgpu_on(GetParam()) + " recover -", input);
    EXPECT_EQ(outcome.status, 1);
    const Lines senders = split_lines(outcome.out), causes = split_lines(outcome.err);
    ASSERT_EQ(senders.size(), cases.size());
    auto reported = causes.begin();
    for (size_t i = 0; i < cases.size(); ++i) {
      ASSERT_EQ(senders[i] == "invalid", !cases[i].cause.empty()) << cases[i].line.substr(0, 400);
      if (cases[i].cause.empty()) continue;
      ASSERT_NE(reported, causes.end());
      const std::string separator = cases[i].cause.starts_with("column") ? ", " : ": ";
      const std::string start = "luxgpu: line " + std::to_string(i + 1) + separator + cases[i].cause;
      EXPECT_EQ(reported++->substr(0, start.size()), start);
    }
    EXPECT_EQ(reported, causes.end());
  }
};
LUX_ON_EVERY_TARGET(Malformed);

TEST_P(Malformed, Text) {
  const std::string good = transaction(2).encoded();
  Cases cases{{"0x", "the transaction is empty"},
              {good + "0", "the line has an odd number of hex digits"},
              {good, ""},
              {" 0x0x" + good, "column 5: the character is not a hex digit"},
              {"02 " + good.substr(2), "column 3: the character is not a hex digit"},
              {"0x02\r0x02", "column 5: the character is a lone CR"}};
  for (int c = 0; c < 256; ++c) {
    if (std::isxdigit(c) != 0 || c == '\n' || c == '\r') continue;
    const size_t column = 3 + c % (good.size() - 3);
    std::string line = good;
    line[column - 1] = static_cast<char>(c);
    cases.push_back({line, "column " + std::to_string(column) + ": the character is not a hex digit"});
  }
  expect(cases);
}

TEST_P(Malformed, Envelopes) {
  const std::string legacy = transaction(0).encoded(), typed = transaction(2).encoded();
  const std::string unknown = "the transaction starts with neither a type from 1 to 4 nor an RLP list";
  Cases cases{{"00" + legacy, unknown},
              {"05" + typed.substr(2), unknown},
              {"7e" + typed.substr(2), unknown},
              {"80", unknown},
              {rlp_string(legacy), unknown},
              {rlp_string(rlp_string(typed)), unknown},
              {"02", "the payload after the type is missing"},
              {"02" + kWord, "the payload after the type is not a list"},
              {"c0", "the nonce is missing"},
              {"f900" + legacy.substr(2), "the transaction is not in canonical RLP"},
              {"ffffffffffffffffff00", "the transaction is cut short"},
              {legacy + "00", "the transaction is followed by extra bytes"},
              {typed + "80", "the transaction is followed by extra bytes"},
              {rlp_string(typed) + "00", "the transaction is followed by extra bytes"}};
  for (size_t size = 2; size < legacy.size(); size += 2)
    cases.push_back({legacy.substr(0, size), "the transaction is cut short"});
  expect(cases);
}

TEST_P(Malformed, Fields) {
  Cases cases;
  for (int type = 0; type <= 4; ++type) {
    const Form form = transaction(type);
    const auto add = [&](const std::string& field, const std::string& value, const std::string& cause) {
      cases.push_back({form.with(field, value), cause});
    };
    const auto add_integer = [&](const std::string& field, const std::string& name, size_t bits) {
      add(field, rlp_filler(bits / 8), "");
      add(field, rlp_filler(bits / 8 + 1), name + " is wider than " + std::to_string(bits) + " bits");
      add(field, "00", name + " has a leading zero byte");
      add(field, "820080", name + " has a leading zero byte");
      add(field, "817f", name + " is not in canonical RLP");
      add(field, kEmptyList, field == "chain" && type == 3 ? "the chain id is missing" : name + " is a list");
    };
    if (type > 0) add_integer("chain", "the chain id", 256);
    add_integer("nonce", "the nonce", 64);
    if (type > 1) add_integer("tip", "the priority fee", 256);
    add_integer("fee", type > 1 ? "the maximum fee" : "the gas price", 256);
    add_integer("gas", "the gas limit", 64);
    add_integer("value", "the value", 256);
    if (type == 3) add_integer("blob fee", "the maximum blob fee", 256);
    add_integer("s", "s", 256);
    add("to", kZero, type < 3 ? "" : "the recipient is empty");
    for (const size_t size : {19, 21}) add("to", rlp_filler(size), "the recipient is not 20 bytes long");
    add("data", kEmptyList, "the data is a list");
    add("data", "b837" + repeated("11", 55), "the data is not in canonical RLP");
    add("data", "b90038" + repeated("11", 56), "the data is not in canonical RLP");
    add("s", "", "s is missing");
    add("s", "8211", "s is cut short");
    add("extra", kZero, "the transaction has too many fields");
  }
  expect(cases);
}

TEST_P(Malformed, Lists) {
  const auto access = [](const std::string& field, const std::string& value) {
    return transaction(1).with("access", rlp_list({kAccess.encoded(), kAccess.with(field, value)}));
  };
  const auto authorisation = [](const std::string& field, const std::string& value) {
    return transaction(4).with("authorisations",
                               rlp_list({kAuthorisation.encoded(), kAuthorisation.with(field, value)}));
  };
  expect({{transaction(2).with("access", kZero), "the access list is not a list"},
          {transaction(2).with("access", rlp_list({kAddress})), "an access list entry is not a list"},
          {access("keys", kEmptyList), ""},
          {access("address", kZero), "an access list address is not 20 bytes long"},
          {access("keys", ""), "the list of storage keys is missing"},
          {access("keys", kWord), "the list of storage keys is not a list"},
          {access("keys", rlp_list({kWord, rlp_filler(31)})), "a storage key is not 32 bytes long"},
          {access("keys", "c1a0"), "a storage key is cut short"},
          {access("extra", kZero), "an access list entry has too many fields"},
          {transaction(3).with("hashes", kEmptyList), "the list of blob hashes is empty"},
          {transaction(3).with("hashes", kWord), "the list of blob hashes is not a list"},
          {transaction(3).with("hashes", rlp_list({rlp_filler(33)})), "a blob hash is not 32 bytes long"},
          {transaction(4).with("authorisations", kEmptyList), "the authorisation list is empty"},
          {transaction(4).with("authorisations", rlp_list({kWord})), "an authorisation is not a list"},
          {authorisation("parity", "81ff"), ""},
          {authorisation("s", rlp_string(kOrder)), ""},
          {authorisation("chain", rlp_filler(33)), "an authorisation's chain id is wider than 256 bits"},
          {authorisation("address", kZero), "an authorisation's address is not 20 bytes long"},
          {authorisation("nonce", rlp_filler(9)), "an authorisation's nonce is wider than 64 bits"},
          {authorisation("parity", rlp_filler(2)), "an authorisation's y parity is wider than 8 bits"},
          {authorisation("r", rlp_filler(33)), "an authorisation's r is wider than 256 bits"},
          {authorisation("s", ""), "an authorisation's s is missing"},
          {authorisation("extra", kZero), "an authorisation has too many fields"}});
}

TEST_P(Malformed, BlobWrappers) {
  const Lines plain = blob_sidecar(1, false), cells = blob_sidecar(1, true), two = blob_sidecar(2, false);
  const auto wrap = [](const Lines& sidecar, int type = 3) {
    const std::string inner = transaction(type).encoded();
    return inner.substr(0, 2) + rlp_list({inner.substr(2), join_lines(sidecar, "")});
  };
  const std::string &blobs = plain[0], &commitments = plain[1], &proofs = plain[2], &cell_proofs = cells[3];
  expect({{wrap(plain), ""},
          {wrap(cells), ""},
          {wrap(plain, 2), "the chain id is a list"},
          {wrap({}), "the list of blobs is missing"},
          {wrap(two), "the list of blobs does not match"},
          {wrap({commitments, commitments, proofs}), "a blob is not 131072 bytes long"},
          {wrap({blobs, kEmptyList, proofs}), "the list of commitments does not match"},
          {wrap({blobs, rlp_list({kWord}), proofs}), "a commitment is not 48 bytes long"},
          {wrap({blobs, commitments, cell_proofs}), "the list of proofs does not match"},
          {wrap({"01", blobs, commitments, proofs}), "the list of proofs does not match"},
          {wrap({"02", blobs, commitments, cell_proofs}), "the wrapper version is not 1"},
          {wrap({blobs, commitments, proofs, kZero}), "the blob wrapper has too many fields"}});
}

TEST_P(Malformed, Signatures) {
  Cases cases;
  for (const char* v : {"1b", "1c", "23", "24", "81ff", "820100"})
    cases.push_back({transaction(0).with("v", v), ""});
  for (const char* v : {"80", "01", "1a", "1d", "22"})
    cases.push_back({transaction(0).with("v", v), "v is not 27, 28, or 35 and above"});
  const std::string past_the_widest = "02" + repeated("00", 31) + "23";  // 2 * 2^256 + 35
  for (const std::string& v : {rlp_string(past_the_widest), rlp_filler(34)}) {
    cases.push_back({transaction(0).with("v", v), "the chain id in v is wider than 256 bits"});
  }
  for (int type = 0; type <= 4; ++type) {
    const Form form = transaction(type);
    for (const char* v : {"02", "1b", "25", "820100"}) {
      if (type > 0) cases.push_back({form.with("v", v), "the y parity is not 0 or 1"});
    }
    for (const std::string name : {"r", "s"}) {
      cases.push_back({form.with(name, kZero), name + " is out of range: it is zero"});
      cases.push_back({form.with(name, "01"), ""});
      cases.push_back({form.with(name, rlp_string(kOrder)), name + " is out of range: it is not below"});
      cases.push_back({form.with(name, rlp_filler(33)), name + " is wider than 256 bits"});
    }
    cases.push_back({form.with("s", rlp_string(kFirstHighS)), "s is high"});
    cases.push_back({form.with("r", "05"), "the signature gives no public key"});  // 5^3 + 7 is no square.
  }
  expect(cases);
}

}  // namespace
}  // namespace lux::test
