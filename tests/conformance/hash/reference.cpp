// OpenSSL, and BLAKE3 as its specification describes it: top down, by recursion.
#include "conformance/hash/reference.hpp"

#include <openssl/evp.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <stdexcept>

namespace lux::test {
namespace {

using Value = std::array<uint32_t, 8>;
using Words = std::array<uint32_t, 16>;

constexpr Value kIv = {0x6A09E667, 0xBB67AE85, 0x3C6EF372, 0xA54FF53A,
                       0x510E527F, 0x9B05688C, 0x1F83D9AB, 0x5BE0CD19};
constexpr uint32_t kChunkStart = 1, kChunkEnd = 2, kParent = 4, kRoot = 8;

void quarter_round(uint32_t& a, uint32_t& b, uint32_t& c, uint32_t& d, const uint32_t* inputs) {
  a += b + inputs[0], d = std::rotr(d ^ a, 16), c += d, b = std::rotr(b ^ c, 12);
  a += b + inputs[1], d = std::rotr(d ^ a, 8), c += d, b = std::rotr(b ^ c, 7);
}

Value compress(const Value& h, const void* block, size_t size, uint64_t counter, uint32_t flags) {
  Words m{}, v{};
  if (size != 0) std::memcpy(m.data(), block, size);
  std::ranges::copy(h, v.begin());
  std::copy_n(kIv.begin(), 4, &v[8]);
  v[12] = counter, v[13] = counter >> 32, v[14] = size, v[15] = flags;
  for (int round = 0; round < 7; ++round) {
    for (size_t i = 0; i < 4; ++i) quarter_round(v[i], v[4 + i], v[8 + i], v[12 + i], &m[2 * i]);
    for (size_t i = 0; i < 4; ++i) {
      quarter_round(v[i], v[4 + (i + 1) % 4], v[8 + (i + 2) % 4], v[12 + (i + 3) % 4], &m[8 + 2 * i]);
    }
    m = {m[2], m[6],  m[3],  m[10], m[7], m[0],  m[4],  m[13],
         m[1], m[11], m[12], m[5],  m[9], m[14], m[15], m[8]};
  }
  Value out;
  for (size_t i = 0; i < out.size(); ++i) out[i] = v[i] ^ v[8 + i];
  return out;
}

Value blake3_node(std::span<const uint8_t> bytes, uint64_t chunk, uint32_t root) {
  if (bytes.size() > 1024) {
    const size_t left = std::bit_floor(bytes.size() - 1);
    const Value children[] = {blake3_node(bytes.first(left), chunk, 0),
                              blake3_node(bytes.subspan(left), chunk + left / 1024, 0)};
    return compress(kIv, children, sizeof children, 0, kParent | root);
  }
  Value h = kIv;
  uint32_t start = kChunkStart;
  for (; bytes.size() > 64; bytes = bytes.subspan(64), start = 0)
    h = compress(h, bytes.data(), 64, chunk, start);
  return compress(h, bytes.data(), bytes.size(), chunk, start | kChunkEnd | root);
}

}  // namespace

Bytes reference_hash(LuxHash hash, std::span<const uint8_t> message) {
  Bytes digest(LUX_HASH_BYTES);
  if (hash == LUX_HASH_BLAKE3) {
    std::memcpy(digest.data(), blake3_node(message, 0, kRoot).data(), digest.size());
  } else if (EVP_Q_digest(nullptr, hash == LUX_HASH_SHA256 ? "SHA256" : "KECCAK-256", nullptr, message.data(),
                          message.size(), digest.data(), nullptr) != 1) {
    throw std::runtime_error("OpenSSL could not hash");
  }
  return digest;
}

}  // namespace lux::test
