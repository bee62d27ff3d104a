// The calls of lux/gpu.h, which name their ring by value.
#include "api/ring/products.hpp"
#include "api/ring/transform.hpp"

using namespace lux;
using namespace lux::core;

namespace {

LuxBuffer host_words(const uint64_t* words, size_t n, const char* name) {
  return describe(&not_null(words, name), 8 * n, LUX_MEMORY_HOST);
}

// Runs body(where, transform) for `count` arrays of 2^bits words.
template <class Body>
void with_transform(LuxGPU* gpu, uint32_t bits, size_t count, uint64_t modulus, bool inverse,
                    const Body& body) {
  const size_t n = size_t{1} << bits, bytes = byte_size(count, 16 * n, "count");
  const Route where = route(gpu, nullptr, LUX_OP_RING, {}, [&](const Route& on) {
    return on.table.ring->seconds(on.handle(), bits, count, 1, bytes);
  });
  const auto transform = prime_transform(where, {bits, false, inverse}, modulus);
  require(modulus < 2 || (modulus - 1) % n == 0, "n ", n, " does not divide modulus - 1, which is ",
          modulus - 1);
  require(transform != nullptr, "modulus ", modulus, " is not prime");
  body(where, *transform);
}

void transform_one(LuxGPU* gpu, uint64_t* data, size_t n, uint64_t modulus, bool inverse) {
  const uint32_t bits = checked_bits(n, "n");
  const LuxBuffer words = host_words(data, n, "data");
  with_transform(gpu, bits, 1, modulus, inverse, [&](const Route& where, const RingTransform& transform) {
    transform.run(where, true, words, words);
  });
}

// Threads would race on an array that is given twice.
void require_apart(uint64_t* const* polys, size_t count, size_t n) {
  std::vector<uintptr_t> starts(count);
  for (size_t i = 0; i < count; ++i) {
    require(polys[i] != nullptr, "polys[", i, "] is NULL");
    starts[i] = reinterpret_cast<uintptr_t>(polys[i]);
  }
  if (!std::ranges::is_sorted(starts)) std::ranges::sort(starts);
  const auto too_near = [&](uintptr_t a, uintptr_t b) { return b - a < 8 * n; };
  require(std::ranges::adjacent_find(starts, too_near) == starts.end(), "two arrays of polys overlap");
}

}  // namespace

LuxError lux_ntt_forward(LuxGPU* gpu, uint64_t* data, size_t n, uint64_t modulus) {
  return guard(__func__, [&] { transform_one(gpu, data, n, modulus, false); });
}

LuxError lux_ntt_inverse(LuxGPU* gpu, uint64_t* data, size_t n, uint64_t modulus) {
  return guard(__func__, [&] { transform_one(gpu, data, n, modulus, true); });
}

LuxError lux_ntt_batch(LuxGPU* gpu, uint64_t** polys, size_t count, size_t n, uint64_t modulus) {
  return guard(__func__, [&] {
    not_null(gpu, "gpu");
    if (count == 0) return;
    const uint32_t bits = checked_bits(n, "n");
    not_null(polys, "polys");
    with_transform(gpu, bits, count, modulus, false, [&](const Route& where, const RingTransform& transform) {
      require_apart(polys, count, n);
      check(where.table.ring->transform_each(where.handle(), transform.use_on(where), polys, count));
    });
  });
}

LuxError lux_poly_mul(LuxGPU* gpu, const uint64_t* a, const uint64_t* b, uint64_t* result, size_t n,
                      uint64_t modulus) {
  return guard(__func__, [&] {
    const uint32_t bits = checked_bits(n, "n");
    const LuxBuffer left = host_words(a, n, "a"), right = host_words(b, n, "b");
    const LuxBuffer out = host_words(result, n, "result");
    require(modulus != 1, "modulus is 1");
    const ProductShape shape{n, modulus, 1, 1};
    const auto seconds = [&](const Route& on) {
      return ProductPlan::seconds(on, shape, 1) +
             on.table.ring->seconds(on.handle(), bits, 0, 1, 3 * out.size);
    };
    const Steps steps(route(gpu, nullptr, LUX_OP_RING, {}, seconds), {});
    const Products products(steps, ProductPlan(steps, shape), 1);
    if (steps.table.backend == LUX_BACKEND_CPU) return products.run(left, right, out, 1, false);
    const Temporary first = steps.upload(left), second = steps.upload(right);
    products.run(first.buffer(), second.buffer(), first.buffer(), 1, false);
    steps.copy(out, first.buffer());
  });
}
