#include <lux/gpu/hash.h>

#include <numeric>
#include <string_view>

#include "selftest/check.hpp"

namespace lux::cli {
namespace {

using Bytes = std::vector<uint8_t>;

Bytes hash_each(LuxGPU* gpu, LuxHash hash, const Bytes& data, const std::vector<uint64_t>& lengths) {
  std::vector<uint64_t> offsets(lengths.size() + 1);
  std::partial_sum(lengths.begin(), lengths.end(), offsets.begin() + 1);
  Bytes digests(lengths.size() * LUX_HASH_BYTES);
  // With device memory, AUTO does not move so small a batch to the CPU.
  const Buffer messages = upload(gpu, data.data(), data.size());
  const Buffer starts = upload(gpu, offsets.data(), offsets.size() * sizeof(uint64_t));
  check(gpu, lux_hash_batch(gpu, hash, *messages, *starts, lengths.size(),
                            lux_host_buffer(digests.data(), digests.size()), nullptr));
  return digests;
}

// Hashes messages of mixed lengths, then their digests in pairs, and then those as one message.
std::string three_layers(LuxGPU* gpu, LuxHash hash) {
  std::vector<uint64_t> lengths(320);
  std::iota(lengths.begin(), lengths.end(), 0);
  lengths.insert(lengths.end(), {1024, 1025, 5000, 70000});
  Bytes bytes(std::reduce(lengths.begin(), lengths.end()));
  for (size_t i = 0; i < bytes.size(); ++i) bytes[i] = i % 251;

  bytes = hash_each(gpu, hash, bytes, lengths);
  bytes = hash_each(gpu, hash, bytes, std::vector<uint64_t>(lengths.size() / 2, 2 * LUX_HASH_BYTES));
  std::string hex;
  constexpr std::string_view kDigits = "0123456789abcdef";
  for (const uint8_t byte : hash_each(gpu, hash, bytes, {bytes.size()}))
    hex += {kDigits[byte >> 4], kDigits[byte & 15]};
  return hex;
}

// The answers are OpenSSL's and the BLAKE3 reference library's.
const Registered<Check> registered{[](std::vector<Check>& checks) {
  const auto add = [&](const char* name, LuxHash hash, const char* answer) {
    checks.push_back({name, [=](LuxGPU* gpu) { return three_layers(gpu, hash) == answer; }});
  };
  add("keccak256", LUX_HASH_KECCAK256, "65290674eb64f0edacbb3a9eabc5ad25039dbf240b2e39f430c408d1649c412a");
  add("blake3", LUX_HASH_BLAKE3, "c578ea8515f7d6f0bca609a8607703e32b08972913fa937c3af9c54bd3fa3275");
  add("sha256", LUX_HASH_SHA256, "4af413e021ee84f93fe9129671bc3fbb69747d7de82e7fc1c71d09f2bb4e984d");
}};

}  // namespace
}  // namespace lux::cli
