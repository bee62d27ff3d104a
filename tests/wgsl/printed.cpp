// The templates of src/math, printed as WGSL and run.
#include <openssl/evp.h>

#include "math/curve/multiply.hpp"
#include "math/curve/secp256k1.hpp"
#include "math/field/crandall.hpp"
#include "math/hash/keccak.hpp"
#include "runner.hpp"
#include "support/secp256k1.hpp"
#include "support/vectors.hpp"
#include "wgsl/flow.hpp"

namespace lux::test {
namespace {

using namespace math;
using wgsl::Word;
using wgsl::Word64;

class Wgsl : public testing::Test {
 protected:
  void SetUp() override {
    if (!has_adapter()) LUX_SKIP_WITHOUT("lavapipe", "wgpu found no Vulkan adapter");
  }

  // Prints `kernel`, which maps an In to an Out, and runs it on each In of `input`.
  template <class In, class Kernel>
  static Bytes map_items(const Kernel& kernel, const Bytes& input) {
    using Out = std::invoke_result_t<Kernel, In>;
    static_assert(sizeof(Word) == sizeof(uint32_t));
    wgsl::Shader shader(kShaderBindings);
    const wgsl::Index item(std::string("id.x"));
    shader.function(
        concat("@compute @workgroup_size(", kWorkgroupSize,
               ") fn main(@builtin(global_invocation_id) id: vec3u)"),
        [&] { wgsl::store("output", item.of<Out>(), kernel(wgsl::load<In>("input", item.of<In>()))); });
    const size_t count = input.size() / sizeof(In);
    return run_shader(shader.text(), count / kWorkgroupSize, input, count * sizeof(Out));
  }
};

TEST_F(Wgsl, Keccak256) {
  using Message = std::array<Word64, 8>;
  Random random(1);
  const Bytes messages = random_bytes(random, 4 * kWorkgroupSize * sizeof(Message));
  Bytes expected(messages.size() / 2);
  for (size_t at = 0; at < messages.size(); at += sizeof(Message)) {
    ASSERT_EQ(EVP_Q_digest(nullptr, "KECCAK-256", nullptr, &messages[at], sizeof(Message), &expected[at / 2],
                           nullptr),
              1);
  }
  EXPECT_EQ(map_items<Message>([](const Message& message) { return keccak::hash_words(message); }, messages),
            expected);
}

TEST_F(Wgsl, Secp256k1ScalarProduct) {
  using F = CrandallField<Secp256k1::Base, Word>;
  using namespace secp256k1;
  struct Operands {
    Affine<F> point;
    F::Integer scalar;
  };
  const auto product = [](const Operands& in) {
    const Jacobian<F> sum = multiply_var(in.point, SplitDigits<Secp256k1, Word>::of(in.scalar));
    const Affine<F> point = rescaled(sum.x, sum.y, inverse(sum.z));
    return std::array{to_integer(point.x), to_integer(point.y)};
  };

  // Among the scalars are some whose last additions meet their own term, and 0, which gives (0, 0).
  std::vector<Number> scalars{0, 1, 2, kOrder - 1, kLambda};
  for (uint64_t i = 2; i < 64; i += 4)
    scalars.insert(scalars.end(), {i * kLambda % kOrder, (0 - i * kLambda) % kOrder});
  Random random(2);
  while (scalars.size() < 4 * kWorkgroupSize) scalars.push_back(Number::random(random) % kOrder);

  Bytes input, expected;
  const auto append = [](Bytes& bytes, std::initializer_list<Number> numbers) {
    for (const Number& number : numbers) {
      const auto limbs = number.limbs<std::array<uint8_t, 32>>();
      bytes.insert(bytes.end(), limbs.begin(), limbs.end());
    }
  };
  for (const Number& k : scalars) {
    const Number logarithm = Number::random(random);
    const Key point = times_generator(logarithm), result = times_generator(logarithm * k);
    append(input, {x_of(point), y_of(point), k});
    append(expected, {x_of(result), y_of(result)});
  }
  EXPECT_EQ(to_hex(map_items<Operands>(product, input)), to_hex(expected));
}

}  // namespace
}  // namespace lux::test
