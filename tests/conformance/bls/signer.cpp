#include "signer.hpp"

#include <blst.h>

#include "support/group.hpp"

namespace lux::test::bls {
namespace {

constexpr size_t kKeyBytes = 48, kSignatureBytes = 96;
constexpr uint8_t kCompressedFlag = 0x80;

const uint8_t* bytes_of(std::string_view text) { return reinterpret_cast<const uint8_t*>(text.data()); }

std::array<uint8_t, 8> magnitude(Secret secret) {
  return std::bit_cast<std::array<uint8_t, 8>>(std::abs(secret));
}

Bytes compressed(const blst_p2& point) {
  Bytes bytes(kSignatureBytes);
  blst_p2_compress(bytes.data(), &point);
  return bytes;
}

// blst takes the length from the flag.
bool has_flagged_length(const Bytes& point, size_t compressed_size) {
  return !point.empty() && point.size() == ((point[0] & kCompressedFlag) != 0 ? 1 : 2) * compressed_size;
}

}  // namespace

Secret random_secret(Random& random) { return static_cast<Secret>(random() >> 24) + 1; }

Bytes key_of(Secret secret) {
  blst_p1 point;
  blst_p1_mult(&point, blst_p1_generator(), magnitude(secret).data(), 64);
  blst_p1_cneg(&point, secret < 0);
  Bytes bytes(kKeyBytes);
  blst_p1_compress(bytes.data(), &point);
  return bytes;
}

Bytes sign(Secret secret, const Bytes& message, std::string_view tag) {
  blst_p2 point;
  blst_hash_to_g2(&point, message.data(), message.size(), bytes_of(tag), tag.size());
  blst_p2_mult(&point, &point, magnitude(secret).data(), 64);
  blst_p2_cneg(&point, secret < 0);
  return compressed(point);
}

Bytes proof_of(Secret secret) {
  return sign(secret, key_of(secret), "BLS_POP_BLS12381G2_XMD:SHA-256_SSWU_RO_POP_");
}

Bytes sum_of_signatures(const std::vector<Bytes>& signatures) {
  blst_p2 sum{};
  for (const Bytes& signature : signatures) {
    blst_p2_affine point;
    if (blst_p2_uncompress(&point, signature.data()) != BLST_SUCCESS)
      throw std::logic_error("not a signature");
    blst_p2_add_or_double_affine(&sum, &sum, &point);
  }
  return compressed(sum);
}

Bytes uncompressed(const Bytes& point) {
  Bytes bytes(2 * point.size());
  blst_p1_affine key;
  blst_p2_affine signature;
  if (point.size() == kKeyBytes && blst_p1_uncompress(&key, point.data()) == BLST_SUCCESS) {
    blst_p1_affine_serialize(bytes.data(), &key);
  } else if (point.size() == kSignatureBytes &&
             blst_p2_uncompress(&signature, point.data()) == BLST_SUCCESS) {
    blst_p2_affine_serialize(bytes.data(), &signature);
  } else {
    throw std::logic_error("not a point");
  }
  return bytes;
}

Bytes outside_subgroup(const Bytes& like) {
  const bool is_key = like.size() == kKeyBytes;
  const Group& group = Group::of(is_key ? LUX_GROUP_BLS12_381_G1 : LUX_GROUP_BLS12_381_G2);
  Random random(like.back());
  const Bytes xy = group.bytes(group.random_point(random), LUX_POINTS_XY);
  Bytes bytes(like.size());
  is_key ? blst_p1_affine_compress(bytes.data(), reinterpret_cast<const blst_p1_affine*>(xy.data()))
         : blst_p2_affine_compress(bytes.data(), reinterpret_cast<const blst_p2_affine*>(xy.data()));
  return bytes;
}

bool blst_accepts(const Signed& item, std::string_view tag) {
  blst_p1_affine key;
  blst_p2_affine signature;
  return has_flagged_length(item.key, kKeyBytes) && has_flagged_length(item.signature, kSignatureBytes) &&
         blst_p1_deserialize(&key, item.key.data()) == BLST_SUCCESS &&
         blst_p2_deserialize(&signature, item.signature.data()) == BLST_SUCCESS &&
         blst_core_verify_pk_in_g1(&key, &signature, true, item.message.data(), item.message.size(),
                                   bytes_of(tag), tag.size()) == BLST_SUCCESS;
}

std::vector<Signed> true_items(size_t count) {
  static std::vector<Signed> made;
  static Random random(1);
  while (made.size() < count) {
    const Secret secret = random_secret(random);
    const Bytes message = random_bytes(random, made.size() < 8 ? made.size() : 8 + random() % 63);
    made.push_back({secret, key_of(secret), message, sign(secret, message)});
  }
  return {made.begin(), made.begin() + static_cast<ptrdiff_t>(count)};
}

// Past the first hundred, an item is a copy of an earlier one.
std::vector<Signed> items_sharing(size_t messages, size_t count) {
  std::vector<Signed> items = true_items(std::min(count, messages * (100 / messages + 1)));
  for (size_t i = messages; i < items.size(); ++i) {
    items[i].message = items[i % messages].message;
    items[i].signature = sign(items[i].secret, items[i].message);
  }
  items.reserve(count);
  for (size_t source = 0; items.size() < count; ++source) items.push_back(items[source]);
  return items;
}

Bytes falsify(std::vector<Signed>& items, const std::set<size_t>& which) {
  constexpr uint8_t kSignFlag = 0x20;
  Bytes verdicts(items.size(), 1);
  for (const size_t i : which) {
    items.at(i).signature[0] ^= kSignFlag;
    verdicts[i] = 0;
  }
  return verdicts;
}

}  // namespace lux::test::bls
