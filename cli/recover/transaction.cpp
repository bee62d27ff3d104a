#include "recover/transaction.hpp"

#include <algorithm>
#include <array>

namespace lux::cli {
namespace {

using rlp::Bytes;
using rlp::Items;

enum Type : uint8_t { kLegacy, kAccessList, kDynamicFee, kBlob, kSetCode };  // EIP-2930, 1559, 4844, 7702

constexpr const char* kTransaction = "the transaction";
constexpr size_t kWordBytes = 32;

struct Size {
  size_t bytes;
  const char* problem;
};
constexpr Size kUint8{1, "is wider than 8 bits"}, kUint64{8, "is wider than 64 bits"},
    kUint256{kWordBytes, "is wider than 256 bits"};
constexpr Size kAddress{20, "is not 20 bytes long"}, kHash{32, "is not 32 bytes long"},
    kG1Point{48, "is not 48 bytes long"}, kBlobData{131072, "is not 131072 bytes long"};

Bytes integer(Items& items, const char* name, Size widest) {
  const Bytes digits = items.integer(name);
  if (digits.size() > widest.bytes) throw Invalid{name, widest.problem};
  return digits;
}

void fixed(Items& items, const char* name, Size size) {
  if (items.string(name).size() != size.bytes) throw Invalid{name, size.problem};
}

size_t count_fixed(Items list, const char* item_name, Size size) {
  size_t count = 0;
  for (; !list.empty(); ++count) fixed(list, item_name, size);
  return count;
}

void skip_access_list(Items list) {
  while (!list.empty()) {
    constexpr const char* kName = "an access list entry";
    Items entry = list.list(kName);
    fixed(entry, "an access list address", kAddress);
    count_fixed(entry.list("the list of storage keys"), "a storage key", kHash);
    entry.expect_end(kName);
  }
}

// A bad signature here voids that authorisation, not the transaction.
void skip_authorisations(Items list) {
  if (list.empty()) throw Invalid{"the authorisation list", "is empty"};
  while (!list.empty()) {
    constexpr const char* kName = "an authorisation";
    Items entry = list.list(kName);
    integer(entry, "an authorisation's chain id", kUint256);
    fixed(entry, "an authorisation's address", kAddress);
    integer(entry, "an authorisation's nonce", kUint64);
    integer(entry, "an authorisation's y parity", kUint8);
    integer(entry, "an authorisation's r", kUint256);
    integer(entry, "an authorisation's s", kUint256);
    entry.expect_end(kName);
  }
}

// Takes the fields before the signature, and returns the number of blob hashes.
size_t skip_signed_fields(Items& fields, Type type) {
  if (type != kLegacy) integer(fields, "the chain id", kUint256);
  integer(fields, "the nonce", kUint64);
  if (type >= kDynamicFee) integer(fields, "the priority fee", kUint256);
  integer(fields, type >= kDynamicFee ? "the maximum fee" : "the gas price", kUint256);
  integer(fields, "the gas limit", kUint64);
  const Bytes to = fields.string("the recipient");
  if (to.empty() && type >= kBlob) throw Invalid{"the recipient", "is empty, which types 3 and 4 forbid"};
  if (!to.empty() && to.size() != kAddress.bytes) throw Invalid{"the recipient", kAddress.problem};
  integer(fields, "the value", kUint256);
  fields.string("the data");
  if (type != kLegacy) skip_access_list(fields.list("the access list"));
  if (type == kSetCode) skip_authorisations(fields.list("the authorisation list"));
  if (type != kBlob) return 0;
  integer(fields, "the maximum blob fee", kUint256);
  const size_t blobs = count_fixed(fields.list("the list of blob hashes"), "a blob hash", kHash);
  if (blobs == 0) throw Invalid{"the list of blob hashes", "is empty"};
  return blobs;
}

// What follows a blob transaction in its network form. The sender signs none of it.
void skip_sidecar(Items sidecar, size_t blobs) {
  constexpr size_t kCellsPerBlob = 128;
  const bool cell_proofs = !sidecar.empty() && !sidecar.at_list();  // EIP-7594 puts a version first.
  if (cell_proofs && !std::ranges::equal(sidecar.integer("the wrapper version"), std::array{1})) {
    throw Invalid{"the wrapper version", "is not 1"};
  }
  const auto expect = [&](const char* name, size_t count, const char* item_name, Size size) {
    if (count_fixed(sidecar.list(name), item_name, size) != count) {
      throw Invalid{name, "does not match the number of blob hashes"};
    }
  };
  expect("the list of blobs", blobs, "a blob", kBlobData);
  expect("the list of commitments", blobs, "a commitment", kG1Point);
  expect("the list of proofs", cell_proofs ? blobs * kCellsPerBlob : blobs, "a proof", kG1Point);
  sidecar.expect_end("the blob wrapper");
}

// The encoded fields that EIP-155 adds to a legacy transaction's message: the chain id and two zeros.
class ReplayProtection {
 public:
  ReplayProtection() = default;

  // From v = 2 * chain id + 35 + parity.
  explicit ReplayProtection(Bytes v) {
    constexpr Invalid kTooWide{"the chain id in v", kUint256.problem};
    if (v.size() > kWordBytes + 1) throw kTooWide;
    const std::span id = std::span(room_).subspan(kIdEnd - v.size(), v.size());
    for (int i = static_cast<int>(v.size()) - 1, borrow = 35; i >= 0; --i) {
      id[i] = v[i] - borrow;
      borrow = v[i] < borrow ? 1 : 0;
    }
    for (size_t i = kIdEnd - 1; i >= kIdEnd - v.size(); --i) room_[i] = room_[i] >> 1 | room_[i - 1] << 7;

    const size_t digits = id.end() - std::ranges::find_if(id, [](uint8_t digit) { return digit != 0; });
    if (digits > kWordBytes) throw kTooWide;
    start_ = kIdEnd - digits;
    if (digits != 1 || id.back() >= rlp::kString) room_[--start_] = rlp::kString + digits;
    room_[kIdEnd] = room_[kIdEnd + 1] = rlp::kString;
  }

  Bytes fields() const { return Bytes(room_).subspan(start_); }

 private:
  static constexpr size_t kIdEnd = 2 + kWordBytes;  // after a spare byte and the widest v

  std::array<uint8_t, kIdEnd + 2> room_{};
  size_t start_ = room_.size();
};

struct Recovery {
  uint8_t parity;
  ReplayProtection protection;
};

Recovery take_v(Items& fields, Type type) {
  const Bytes v = fields.integer(type == kLegacy ? "v" : "the y parity");
  const uint8_t low = v.empty() ? 0 : v.back();
  if (type != kLegacy) {
    if (v.size() > 1 || low > 1) throw Invalid{"the y parity", "is not 0 or 1"};
    return {low, {}};
  }
  const uint8_t parity = ~low & 1;
  if (v.size() > 1 || low >= 35) return {parity, ReplayProtection(v)};
  if (low != 27 && low != 28) throw Invalid{"v", "is not 27, 28, or 35 and above"};
  return {parity, {}};
}

void take_word(Items& fields, const char* name, std::span<uint8_t, kWordBytes> word) {
  const Bytes digits = integer(fields, name, kUint256);
  std::ranges::fill(word, 0);
  std::ranges::copy(digits, word.last(digits.size()).begin());
}

void expect_no_more(const Items& after) {
  if (!after.empty()) throw Invalid{kTransaction, "is followed by extra bytes"};
}

struct Envelope {
  Type type;
  Items fields;
};

Envelope open_envelope(Bytes raw) {
  constexpr Invalid kUnknownType{kTransaction, "starts with neither a type from 1 to 4 nor an RLP list"};
  if (raw.empty()) throw Invalid{kTransaction, "is empty"};
  Type type = kLegacy;
  if (raw[0] < rlp::kList) {
    if (raw[0] >= rlp::kString) {  // A block's body holds a typed transaction as a string.
      Items wrapped(raw);
      raw = wrapped.string("the RLP string that the line starts with");
      expect_no_more(wrapped);
    }
    if (raw.empty() || raw[0] < kAccessList || raw[0] > kSetCode) throw kUnknownType;
    type = static_cast<Type>(raw[0]);
    raw = raw.subspan(1);
  }
  Items outer(raw);
  const Items fields = outer.list(type == kLegacy ? kTransaction : "the payload after the type");
  expect_no_more(outer);
  return {type, fields};
}

}  // namespace

void parse_transaction(Bytes raw, LuxEcrecoverInput& signature, std::vector<uint8_t>& messages) {
  auto [type, outer] = open_envelope(raw);
  const bool network_form = type == kBlob && outer.at_list();
  Items fields = network_form ? outer.list(kTransaction) : outer;

  const Bytes all_fields = fields.rest();
  const size_t blobs = skip_signed_fields(fields, type);
  const Bytes signed_fields = all_fields.first(all_fields.size() - fields.rest().size());
  const Recovery recovery = take_v(fields, type);
  signature.v = recovery.parity;
  take_word(fields, "r", signature.r);
  take_word(fields, "s", signature.s);
  fields.expect_end(kTransaction);
  if (network_form) skip_sidecar(outer, blobs);

  const Bytes added_fields = recovery.protection.fields();
  if (type != kLegacy) messages.push_back(type);
  rlp::append_list_header(messages, signed_fields.size() + added_fields.size());
  for (const Bytes part : {signed_fields, added_fields})
    messages.insert(messages.end(), part.begin(), part.end());
}

Invalid why_unrecoverable(const LuxEcrecoverInput& signature) {
  using Word = std::array<uint8_t, kWordBytes>;
  constexpr Word kOrder{0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff,
                        0xff, 0xff, 0xff, 0xff, 0xfe, 0xba, 0xae, 0xdc, 0xe6, 0xaf, 0x48,
                        0xa0, 0x3b, 0xbf, 0xd2, 0x5e, 0x8c, 0xd0, 0x36, 0x41, 0x41};
  Word half_order{};
  for (size_t i = 0; i < kWordBytes; ++i) half_order[i] = kOrder[i] >> 1 | (i > 0 ? kOrder[i - 1] << 7 : 0);

  const Word r = std::to_array(signature.r), s = std::to_array(signature.s);
  for (const auto& [name, value] : {std::pair{"r", r}, std::pair{"s", s}}) {
    if (value == Word{}) return {name, "is out of range: it is zero"};
    if (value >= kOrder) return {name, "is out of range: it is not below the group order"};
  }
  if (s > half_order) return {"s", "is high: EIP-2 allows at most half the group order"};
  return {"the signature", "gives no public key: no curve point has r as its x, or the key is at infinity"};
}

}  // namespace lux::cli
