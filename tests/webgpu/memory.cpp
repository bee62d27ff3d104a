#include <cstring>

#include "backends/unaligned.hpp"
#include "backends/webgpu/runtime/pool.hpp"
#include "fixture.hpp"

namespace lux::test {

constexpr uint32_t kItemBytes = 77;

// Neighbouring items share words.
struct AnyAlignment {
  const uint8_t* in;
  uint8_t* out;

  void operator()(uint32_t item) const {
    const uint8_t* from = in + item * kItemBytes;
    uint8_t* to = out + item * kItemBytes;
    auto words = load<std::array<uint32_t, 8>>(from + 3);
    for (uint32_t& word : words) word *= 0x10203;
    store(to, words);
    uint64_t wide = 0;
    std::memcpy(&wide, from + 41, 7);
    wide *= 3;
    std::memcpy(to + 33, &wide, 6);
    to[40] = from[0] + 1;
    std::memcpy(to + 42, from, from[1] % 16);
    std::memset(to + 60, from[2], 5 + from[3] % 3);
    std::memcpy(to + 70, from + 5, 7);
  }
};

struct Quads {
  const uint32_t* in;
  uint32_t* out;

  void operator()(uint32_t item) const {
    auto words = load_aligned<std::array<uint32_t, 8>>(in + 8 * item);
    for (uint32_t& word : words) word += in[item];
    store_aligned(out + 8 * item, words);
  }
};

struct Pairs {
  const uint64_t* in;
  uint64_t* out;

  void operator()(uint32_t item) const {
    auto words = load_aligned<std::array<uint64_t, 3>, uint64_t>(in + size_t{3} * item);
    for (uint64_t& word : words) word += in[item];
    store_aligned<uint64_t>(out + size_t{3} * item, words);
  }
};

// Pointers whose target is known only at run time.
struct AnyRegion {
  static constexpr uint8_t kTable[] = "a table of constants, of an odd length";

  const uint8_t* in;
  uint8_t* out;

  void operator()(uint32_t item) const {
    uint8_t local[1500]{};
    for (uint32_t i = 0; i < 40; ++i) local[(i * 37 + item) % sizeof local] = in[i];
    std::memmove(local + 1, local, in[item] % 50);
    const uint8_t* sources[] = {in + item, local + item % 3, kTable, nullptr};
    for (uint32_t i = 0; i < 9; ++i) {
      const uint8_t* from = sources[(in[item] + i) % 4];
      uint16_t pair = 0;
      if (from != nullptr) std::memcpy(&pair, from + i, sizeof pair);
      (i % 2 == item % 2 ? local : out + item * kItemBytes)[i] = pair % 251;
    }
  }
};

struct Last {
  const uint32_t* in;
  uint32_t* out;
  uint32_t index;

  void operator()(uint32_t) const { *out = in[index]; }
};

namespace {

constexpr size_t kCases = 500;

TEST_F(Shaders, AccessesOfAnySizeAndAlignment) {
  Random random(1);
  expect_same<AnyAlignment>(kCases, random_bytes(random, kCases * kItemBytes),
                            random_bytes(random, kCases * kItemBytes));
  const std::vector<uint64_t> wide = awkward_words(8 * kCases);
  expect_same<Pairs>(kCases, wide, std::vector<uint64_t>(3 * kCases));
  expect_same<Quads>(kCases, std::vector<uint32_t>(wide.begin(), wide.end()),
                     std::vector<uint32_t>(8 * kCases));
}

TEST_F(Shaders, APointerIntoOneOfSeveralRegions) {
  Random random(2);
  expect_same<AnyRegion>(kCases, random_bytes(random, kCases * kItemBytes), Bytes(kCases * kItemBytes));
}

TEST_F(Shaders, ABufferPastTheBindingLimitIsReadInWindowsOrRefused) {
  const size_t count = device->binding_bytes() / sizeof(uint32_t) + 100;
  if (count * sizeof(uint32_t) > std::min<size_t>(device->buffer_bytes(), 1 << 30))
    GTEST_SKIP() << "the limit is too high";
  const Scratch<uint32_t> large(*device, count), found(*device, 1);
  uint32_t word = 12345;
  const LuxBuffer on_host = describe(&word, sizeof word, LUX_MEMORY_HOST);
  copy(*device, slice(large.buffer(), (count - 1) * sizeof word, sizeof word), on_host);
  EXPECT_THROW(for_each(*device, 1, Last{large.data(), found.data(), static_cast<uint32_t>(count - 1)}, 1),
               Error);
  EXPECT_THROW(window(*device, large.data(), count), Error);

  // An unaligned copy within one buffer is a kernel, in two windows.
  const size_t size = device->binding_bytes() - 100;
  const Scratch<uint8_t> moved(*device, size + 1);
  copy(*device, slice(moved.buffer(), 1, size), slice(large.buffer(), count * sizeof word - size, size));
  copy(*device, slice(large.buffer(), 40, sizeof word),
       slice(moved.buffer(), size + 1 - sizeof word, sizeof word));
  for_each(*device, 1, Last{window(*device, large.data(), 11), found.data(), 10}, 1);
  word = 0;
  copy(*device, on_host, found.buffer());
  EXPECT_EQ(word, 12345);
}

TEST_F(Shaders, TheOldestFreedMemoryGoesFirst) {
  constexpr size_t kUnit = 1 << 20;
  Pool pool(device->connection, device->commands);
  pool.set_cache_limit(8 * kUnit);
  std::array<void*, 8> stale{};
  for (void*& each : stale) each = pool.allocate(kUnit);
  for (void* each : stale) pool.release(each);
  for (const size_t size : {4 * kUnit, 2 * kUnit}) pool.release(pool.allocate(size));
  EXPECT_EQ(pool.usage().cached, 8 * kUnit);
  for (const size_t size : {4 * kUnit, 2 * kUnit}) pool.allocate(size);
  EXPECT_EQ(pool.usage().cached, 2 * kUnit);
}

}  // namespace
}  // namespace lux::test
