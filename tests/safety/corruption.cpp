#include "safety/corruption.hpp"

#include <algorithm>
#include <cstring>

#include "support/group.hpp"

namespace lux::test {
namespace {

// Each prime and order, and their halves, doubles and neighbours, in both byte orders.
std::vector<Bytes> edge_numbers() {
  std::vector<Bytes> all;
  for (const LuxGroup id :
       {LUX_GROUP_BLS12_381_G1, LUX_GROUP_BN254_G1, LUX_GROUP_SECP256K1, LUX_GROUP_ED25519}) {
    for (const Number& modulus : {Group::of(id).prime, Group::of(id).order}) {
      const int size = modulus.bit_length() > 256 ? 48 : 32;
      const Number half = (modulus - 1) * Number(2).inverse(modulus) % modulus;
      for (const Number& base : {Number(1), half, modulus, 2 * modulus}) {
        for (const Number& value : {base - 1, base, base + 1}) {
          Bytes bytes(size);
          (value % Number::power_of_two(8 * size)).to_big_endian(bytes);
          all.push_back(bytes);
          all.emplace_back(bytes.rbegin(), bytes.rend());
        }
      }
    }
  }
  return all;
}

}  // namespace

void corrupt(Bytes& bytes, size_t items, Random& random) {
  if (bytes.empty()) return;
  // Most fields start a multiple of 16 bytes from one end of their item.
  const size_t item = bytes.size() % items == 0 ? bytes.size() / items : bytes.size();
  const auto some_item = [&] { return random() % (bytes.size() / item) * item; };
  const size_t in = random() % item / 16 * 16;
  const size_t within = random() % 2 == 0 ? in : item - std::min(item, in + 16);
  const std::span field = std::span(bytes).subspan(some_item() + within);
  const auto overwrite = [&](std::span<const uint8_t> with) {
    std::memmove(field.data(), with.data(), std::min(field.size(), with.size()));
  };
  static const std::vector<Bytes> edges = edge_numbers();
  switch (random() % 8) {
    case 0: field[0] ^= 1 << random() % 8; break;  // where the flags are
    case 1: field[std::min<size_t>(field.size(), 16) - 1] ^= 1 << random() % 8; break;
    case 2: overwrite(Bytes(8 << random() % 5, random() % 2 == 0 ? 0 : 0xFF)); break;
    case 3: overwrite(random_bytes(random, 32)); break;
    case 4: overwrite(edges[random() % edges.size()]); break;
    case 5: std::memmove(&bytes[some_item()], &bytes[some_item()], item); break;
    default: bytes[random() % bytes.size()] ^= 1 << random() % 8;
  }
}

}  // namespace lux::test
