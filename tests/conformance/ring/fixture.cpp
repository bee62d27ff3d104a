#include "conformance/ring/fixture.hpp"

#include <algorithm>

namespace lux::test::ring {
namespace {

constexpr size_t kGuard = 9;
constexpr uint64_t kMark = 0xA5A5A5A5A5A5A5A5;

void succeed(LuxGPU* gpu, LuxError status) {
  if (status != LUX_OK) throw std::runtime_error(lux_gpu_error(gpu));
}

}  // namespace

LUX_ON_EVERY_TARGET(Rings);

testing::AssertionResult same(const Words& got, const Words& expected) {
  if (got.size() != expected.size()) return testing::AssertionFailure() << "the sizes differ";
  const auto [wrong, right] = std::ranges::mismatch(got, expected);
  if (wrong == got.end()) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "word " << wrong - got.begin() << " of " << got.size() << " is "
                                     << *wrong << ", not " << *right;
}

Words edge_primes(uint64_t order) {
  order = std::max<uint64_t>(order, 2);
  Words primes{prime_above(2, order), prime_below(0, order), kGoldilocks};
  for (const int bits : {33, 50, 60, 62, 63}) {
    primes.push_back(prime_below(uint64_t{1} << bits, order));
    primes.push_back(prime_above(uint64_t{1} << bits, order));
  }
  return primes;
}

bool Rings::has_buffers_of(size_t size) {
  if (!on_wgpu()) return true;
  LuxBuffer buffer{};
  const LuxError status = lux_buffer_alloc(gpu, LUX_MEMORY_DEVICE, size, &buffer);
  lux_buffer_free(&buffer);
  return status != LUX_ERROR_OUT_OF_MEMORY;
}

Ring Rings::create(const Shape& shape) {
  const LuxRingOptions options = shape.options();
  LuxRing* made = nullptr;
  succeed(gpu, lux_ring_create(gpu, &options, &made));
  return {made, lux_ring_destroy};
}

LuxBuffer Rings::place(LuxMemory memory, const Words& words) {
  Words whole(words.size() + 2 * kGuard, kMark);
  std::ranges::copy(words, whole.begin() + kGuard);
  LuxBuffer buffer =
      upload(memory == LUX_MEMORY_HOST ? LUX_MEMORY_PINNED : memory, whole.data(), 8 * whole.size());
  if (memory == LUX_MEMORY_HOST) buffer = lux_host_buffer(buffer.data, buffer.size);
  return lux_buffer_slice(buffer, 8 * kGuard, 8 * words.size());
}

Words Rings::read(const LuxBuffer& placed, LuxStream* stream) {
  Words whole(placed.size / 8 + 2 * kGuard);
  LuxBuffer source = placed;
  source.data = static_cast<uint64_t*>(placed.data) - kGuard;
  source.size = 8 * whole.size();
  succeed(gpu, lux_buffer_copy(gpu, host(whole), source, stream));
  const auto first = whole.begin() + kGuard, last = whole.end() - kGuard;
  EXPECT_EQ(std::count(whole.begin(), first, kMark) + std::count(last, whole.end(), kMark), 2 * kGuard);
  return {first, last};
}

void Rings::check_transforms(const Shape& shape, const Words& coefficients, size_t checks) {
  const Ring ring = create(shape);
  const size_t count = coefficients.size() / shape.element();
  const bool in_place = random() % 2 == 0;
  Words values = in_place ? coefficients : Words(coefficients.size());
  ASSERT_OK(lux_ring_forward(gpu, ring.get(), host(in_place ? values : coefficients), count, host(values),
                             nullptr));
  for (const size_t word : spots(random, values.size(), checks)) {
    ASSERT_EQ(values[word], shape.value_at(coefficients, word)) << "word " << word << shape;
  }
  ASSERT_TRUE(same(values, shape.reduced(values))) << shape;

  // Some values stay residues, and some become the largest word of their class.
  for (size_t word = 0; word < values.size(); word += 1 + random() % 200) {
    values[word] += ~values[word] / shape.modulus_at(word) * shape.modulus_at(word);
  }
  Words back = in_place ? values : Words(values.size());
  ASSERT_OK(lux_ring_inverse(gpu, ring.get(), host(in_place ? back : values), count, host(back), nullptr));
  ASSERT_TRUE(same(back, shape.reduced(coefficients))) << shape;
}

}  // namespace lux::test::ring
