#include <nlohmann/json.hpp>

#include "conformance/hash/fixture.hpp"
#include "support/known_answers.hpp"

namespace lux::test {
namespace {

TEST_P(Hashes, KnownAnswers) {
  Messages messages;
  messages.add({});
  messages.add(Bytes{'a', 'b', 'c'});
  EXPECT_EQ(to_hex(hash_by_lengths(LUX_HASH_KECCAK256, messages)),
            "c5d2460186f7233c927e7db2dcc703c0e500b653ca82273b7bfad8045d85a470"
            "4e03657aea45a94fc7d47ba826c8d667c0d1e6e33a64a036ec44f58fa12d6c45");
  EXPECT_EQ(to_hex(hash_by_lengths(LUX_HASH_BLAKE3, messages)),
            "af1349b9f5f9a1a6a0404dea36dcc9499bcb25c9adc112b7cc9a93cae41f3262"
            "6437b3ac38465133ffb63b75273a8db548c558465d79db03fd359c6cd5bd9d85");
  EXPECT_EQ(to_hex(hash_in(LUX_MEMORY_HOST, LUX_HASH_SHA256, messages)),
            "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"
            "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

class HashVectors : public Hashes {
 protected:
  // Each alone, and all in one batch. They also check the reference hash.
  void expect_answers(LuxHash hash, const std::vector<KnownAnswer>& answers) {
    Messages all;
    Bytes outputs;
    for (const auto& [input, output] : answers) {
      Messages one;
      one.add(input);
      ASSERT_EQ(hash_by_lengths(hash, one), output) << input.size() << " bytes";
      all.add(input);
      outputs.insert(outputs.end(), output.begin(), output.end());
    }
    ASSERT_TRUE(right(hash, all, outputs)) << "by the reference";
    EXPECT_TRUE(right(hash, all, hash_by_lengths(hash, all)));
    EXPECT_TRUE(right(hash, all, hash_in(LUX_MEMORY_DEVICE, hash, all)));
  }
};
LUX_ON_EVERY_TARGET(HashVectors);

TEST_P(HashVectors, Keccak256) {
  LUX_NEED_VECTORS("keccak256");
  for (const auto& [name, count] : {std::pair{"ShortMsgKAT_256.txt", 256}, {"LongMsgKAT_256.txt", 65}}) {
    const std::vector<KnownAnswer> answers = read_known_answers(std::string("keccak256/") + name);
    ASSERT_EQ(answers.size(), count);
    expect_answers(LUX_HASH_KECCAK256, answers);
  }
}

TEST_P(HashVectors, Blake3) {
  LUX_NEED_VECTORS("blake3");
  const auto file = nlohmann::json::parse(std::ifstream(vector_path("blake3/test_vectors.json")));
  std::vector<KnownAnswer> answers;
  for (const auto& vector : file.at("cases")) {
    Bytes input(vector.at("input_len").get<size_t>());
    for (size_t i = 0; i < input.size(); ++i) input[i] = i % 251;
    answers.push_back({input, from_hex(vector.at("hash").get<std::string>().substr(0, 2 * LUX_HASH_BYTES))});
  }
  ASSERT_EQ(answers.size(), 35);
  expect_answers(LUX_HASH_BLAKE3, answers);
}

}  // namespace
}  // namespace lux::test
