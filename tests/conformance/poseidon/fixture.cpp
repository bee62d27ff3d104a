#include "fixture.hpp"

#include <openssl/evp.h>

#include "support/group.hpp"

namespace lux::test {

LUX_ON_EVERY_TARGET(Poseidon);

namespace poseidon2 {

const Number& order() { return Group::of(LUX_GROUP_BN254_G1).order; }

const std::vector<std::vector<Number>>& keys() {
  static const auto all = [] {
    const std::string seed = "Poseidon2-BN254[t=2,rF=6,rP=50,d=5]";
    Bytes digest(seed.begin(), seed.end());
    const auto next = [&] {
      Bytes hashed(32);
      EXPECT_EQ(
          EVP_Q_digest(nullptr, "KECCAK-256", nullptr, digest.data(), digest.size(), hashed.data(), nullptr),
          1);
      digest = hashed;
      return Number::from_big_endian(digest) % order();
    };
    next();
    std::vector<std::vector<Number>> rounds(56);
    for (size_t i = 0; i < rounds.size(); ++i) {
      rounds[i].push_back(next());
      if (i < 3 || i >= 53) rounds[i].push_back(next());
    }
    return rounds;
  }();
  return all;
}

Element reduced(const Element& a) { return (Number::from_limbs(a) % order()).limbs<Element>(); }

Element compress(const Element& a, const Element& b) {
  const Number& r = order();
  std::array state{Number::from_limbs(a), Number::from_limbs(b)};
  const auto mix = [&](uint64_t corner) {
    state = {2 * state[0] + state[1], (state[0] + corner * state[1]) % r};
  };
  mix(2);
  for (const std::vector<Number>& round : keys()) {
    for (size_t lane = 0; lane < round.size(); ++lane) {
      const Number x = state[lane] + round[lane], xx = x * x;
      state[lane] = xx * xx * x % r;
    }
    mix(round.size() == 2 ? 2 : 3);
  }
  return ((state[1] + Number::from_limbs(b)) % r).limbs<Element>();
}

Element chain(std::span<const Element> row) {
  Element state = compress(row[0], row.size() > 1 ? row[1] : Element{});
  for (size_t i = 2; i < row.size(); ++i) state = compress(state, row[i]);
  return state;
}

}  // namespace poseidon2

Elements random_elements(size_t count, uint64_t seed) {
  const Number& r = poseidon2::order();
  Elements edges;
  for (const Number& edge :
       {Number(0), Number(1), r - 1, r, r + 1, 2 * r, 5 * r, Number::power_of_two(256) - 1}) {
    edges.push_back(edge.limbs<Element>());
  }
  Random random(count + (seed << 32));
  Elements elements(count);
  for (Element& element : elements) {
    element =
        random() % 4 == 0 ? edges[random() % edges.size()] : Element{random(), random(), random(), random()};
  }
  return elements;
}

Elements Poseidon::fetch(LuxBuffer buffer, LuxStream* stream) {
  Elements elements(buffer.size / sizeof(Element));
  EXPECT_EQ(lux_buffer_copy(gpu, whole(elements), buffer, stream), LUX_OK) << message();
  return elements;
}

Elements Poseidon::hash_rows(const Elements& inputs, size_t rate) {
  Elements out(inputs.size() / rate, kSpoiled);
  EXPECT_EQ(lux_poseidon2_hash(gpu, inputs[0].data(), out[0].data(), rate, out.size()), LUX_OK) << message();
  return out;
}

Element Poseidon::root_of(const Elements& leaves, uint32_t depth) {
  const Elements root{kSpoiled};
  EXPECT_EQ(lux_merkle_root(gpu, whole(leaves), leaves.size(), depth, whole(root), nullptr), LUX_OK)
      << message();
  return root[0];
}

}  // namespace lux::test
