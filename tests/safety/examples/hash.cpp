#include <lux/gpu/hash.h>
#include "safety/example.hpp"

namespace lux::test {
namespace {

LuxHash some_hash(Call& c) {
  return c.choice(c.pick({LUX_HASH_KECCAK256, LUX_HASH_BLAKE3, LUX_HASH_SHA256}));
}

std::vector<size_t> lengths(Call& c) {
  const Bytes drawn = c.random(c.n);
  std::vector<size_t> all(c.n);
  for (size_t i = 0; i < c.n; ++i) all[i] = 1 + drawn[i] * (i % 64 == 1 ? 20 : 1);
  return all;
}

void with_lengths(Call& c, decltype(&lux_blake3_hash) function) {
  std::vector<size_t> each = lengths(c);
  size_t total = 0;
  for (const size_t length : each) total += length;
  each[0] = c.length(each[0], 1);
  c(function, c.gpu(), c.read(c.random(total)), c.write(32 * c.n), c.layout(each), c.length(c.n, 8));
}

LUX_EXAMPLE_LIKE(with_lengths, lux_blake3_hash, 16384)
LUX_EXAMPLE_LIKE(with_lengths, lux_gpu_keccak256_batch, 16384)

LUX_EXAMPLE(lux_hash_batch, 16384) {
  std::vector<size_t> offsets{0};
  for (const size_t length : lengths(c)) offsets.push_back(offsets.back() + length);
  const Bytes data = c.random(offsets.back());
  for (const size_t i : {size_t{0}, c.n / 2, c.n}) offsets[i] = c.number(offsets[i]);
  c(lux_hash_batch, c.gpu(), some_hash(c), c.in(data), c.buffer(Role::kLayout, bytes_in(offsets)), c.count(),
    c.out(32 * c.n), c.stream());
}
LUX_EXAMPLE(lux_hash_uniform, 16384) {
  const size_t length = c.pick<size_t>({64, 32, 137, 7, 200});
  c(lux_hash_uniform, c.gpu(), some_hash(c), c.in(c.random(length * c.n)), c.number(length), c.count(),
    c.out(32 * c.n), c.stream());
}

}  // namespace
}  // namespace lux::test
