#include <lux/gpu/fhe/ring.h>

#include <algorithm>
#include <map>
#include <random>
#include <vector>

#include "bench/case.hpp"

namespace lux::cli {
namespace {

using Words = std::vector<uint64_t>;

// The first two are 1 mod 2^18.
constexpr uint64_t kPrime50 = 0x3FFFFFFB80001, kPrime60 = 0xFFFFFFFFFFC0001, kGoldilocks = 0xFFFFFFFF00000001;

uint64_t mul_add(uint64_t a, uint64_t b, uint64_t c, uint64_t q) {
  return q == 0 ? a * b + c : static_cast<uint64_t>((__uint128_t{a} * b + c) % q);
}

uint64_t power(uint64_t base, uint64_t exponent, uint64_t q) {
  uint64_t result = 1;
  for (; exponent != 0; exponent /= 2, base = mul_add(base, base, 0, q)) {
    if (exponent % 2 != 0) result = mul_add(result, base, 0, q);
  }
  return result;
}

// Polynomials mod one q.
struct Batch {
  size_t size, count;
  uint64_t q;
  LuxRingKind kind;
  LuxRingOrder order;

  size_t words() const { return size * count; }

  Words random(uint64_t seed) const {
    std::mt19937_64 engine(seed);
    Words made(words());
    for (uint64_t& word : made) word = q == 0 ? engine() : engine() % q;
    return made;
  }

  // Word `index` of the transform, by evaluation.
  uint64_t value(const Words& coefficients, size_t index) const {
    uint64_t g = 3, sum = 0;
    while (power(g, q / 2, q) == 1) ++g;
    size_t i = order == LUX_RING_NATURAL ? index % size : 0;
    for (size_t bit = 1; order != LUX_RING_NATURAL && bit < size; bit *= 2) i = 2 * i + index / bit % 2;
    const uint64_t x =
        kind == LUX_RING_CYCLIC ? power(g, (q - 1) / size * i, q) : power(g, q / 2 / size * (2 * i + 1), q);
    for (size_t j = size; j-- > 0;) sum = mul_add(sum, x, coefficients[index - index % size + j], q);
    return sum;
  }

  // Word `index` of the negacyclic product.
  uint64_t product(const Words& a, const Words& b, size_t index) const {
    const size_t first = index - index % size;
    uint64_t sum = 0;
    for (size_t j = first; j < first + size; ++j) {
      sum = mul_add(j > index ? q - a[j] : a[j], b[first + (index - j) % size], sum, q);
    }
    return sum;
  }

  std::shared_ptr<LuxRing> ring(LuxGPU* gpu) const {
    const LuxRingOptions options{size, &q, 1, kind, order, nullptr};
    LuxRing* made = nullptr;
    check(gpu, lux_ring_create(gpu, &options, &made));
    return {made, lux_ring_destroy};
  }
};

// Checks a few words of `output`, and spoils them.
std::function<void()> spot_check(LuxGPU* gpu, LuxBuffer output,
                                 const std::function<uint64_t(size_t)>& expected) {
  std::mt19937_64 engine(1);
  std::map<size_t, uint64_t> spots{{output.size / 8 - 1, 0}};
  for (int i = 0; i < 3; ++i) spots[engine() % (output.size / 8)] = 0;
  for (auto& [index, word] : spots) word = expected(index);
  return [=] {
    for (const auto& [index, word] : spots) {
      const LuxBuffer spot = lux_buffer_slice(output, 8 * index, 8);
      uint64_t found = 0;
      check(gpu, lux_buffer_copy(gpu, lux_host_buffer(&found, 8), spot, nullptr));
      if (found++ != word) throw std::runtime_error("a word is wrong");
      check(gpu, lux_buffer_copy(gpu, spot, lux_host_buffer(&found, 8), nullptr));
    }
  };
}

enum class Call : uint8_t { kForward, kInverse, kProduct };

Workload resident(LuxGPU* gpu, const Batch& batch, Call call) {
  const Words a = batch.random(1), b = call == Call::kProduct ? batch.random(2) : Words(1);
  const Buffer input = upload(gpu, a.data(), 8 * a.size()), other = upload(gpu, b.data(), 8 * b.size());
  const Buffer output = allocate(gpu, LUX_MEMORY_DEVICE, input->size);
  const auto ring = batch.ring(gpu);
  if (call == Call::kInverse)
    check(gpu, lux_ring_forward(gpu, ring.get(), *input, batch.count, *input, nullptr));
  const auto run = [=] {
    const auto transform = call == Call::kForward ? lux_ring_forward : lux_ring_inverse;
    check(gpu, call == Call::kProduct
                   ? lux_ring_multiply(gpu, ring.get(), *input, *other, batch.count, 0, *output, nullptr)
                   : transform(gpu, ring.get(), *input, batch.count, *output, nullptr));
    check(gpu, lux_gpu_sync(gpu));
  };
  return {run, spot_check(gpu, *output, [&](size_t i) {
            return call == Call::kForward   ? batch.value(a, i)
                   : call == Call::kInverse ? a[i]
                                            : batch.product(a, b, i);
          })};
}

// The calls work in place. Two transforms make x[-i] times the size, so the number of runs gives the result.
Workload by_value(LuxGPU* gpu, const Batch& batch) {
  struct State {
    Words original, data;
    std::vector<uint64_t*> polys;
    size_t runs = 0;
  };
  const auto state = std::make_shared<State>();
  state->data = state->original = batch.random(1);
  for (size_t i = 0; i < batch.count; ++i) state->polys.push_back(state->data.data() + i * batch.size);
  const auto run = [=] {
    check(gpu, batch.count == 1 ? lux_ntt_forward(gpu, state->polys[0], batch.size, batch.q)
                                : lux_ntt_batch(gpu, state->polys.data(), batch.count, batch.size, batch.q));
    ++state->runs;
  };
  const size_t spot = batch.words() - 1, mirror = batch.words() - batch.size + 1;
  const Words turns{state->original[spot], batch.value(state->original, spot), state->original[mirror],
                    batch.value(state->original, mirror)};
  return {run, [=] {
            const uint64_t scale = power(batch.size, state->runs / 2, batch.q);
            if (state->data[spot] != mul_add(turns[state->runs % 4], scale, 0, batch.q))
              throw std::runtime_error("a word is wrong");
          }};
}

Workload poly_mul(LuxGPU* gpu, const Batch& batch) {
  const Words a = batch.random(1), b = batch.random(2);
  const auto result = std::make_shared<Words>(batch.size);
  return {[=] { check(gpu, lux_poly_mul(gpu, a.data(), b.data(), result->data(), batch.size, batch.q)); },
          spot_check(gpu, lux_host_buffer(result->data(), 8 * batch.size),
                     [&](size_t i) { return batch.product(a, b, i); })};
}

const Registered<Case> registered{[](std::vector<Case>& cases) {
  const auto add = [&](const std::string& op, const Batch& batch, const char* interface,
                       const decltype(Case::prepare)& prepare) {
    cases.push_back({op + '/' + std::to_string(batch.size), batch.count, interface,
                     static_cast<double>(batch.count), "items",
                     batch.words() > size_t{1} << 22 ? Where::kGpu : Where::kAnywhere, prepare});
  };
  const auto add_resident = [&](const std::string& op, const Batch& batch, Call call) {
    add(op, batch, "general", [=](LuxGPU* gpu) { return resident(gpu, batch, call); });
  };
  for (const auto& [name, q] :
       {std::pair<std::string, uint64_t>{"ring/50bit", kPrime50}, {"ring/60bit", kPrime60}}) {
    for (const size_t size : {1 << 12, 1 << 14, 1 << 16}) {
      for (const size_t count : {1, 1024}) {
        const Batch batch{size, count, q, LUX_RING_NEGACYCLIC, LUX_RING_BIT_REVERSED};
        if (q == kPrime50 && batch.words() > size_t{1} << 22) continue;
        add_resident(name + "/forward", batch, Call::kForward);
        add_resident(name + "/inverse", batch, Call::kInverse);
        if (size == 1 << 12) add_resident(name + "/multiply", batch, Call::kProduct);
      }
    }
  }
  for (const size_t size : {1 << 20, 1 << 24}) {
    const Batch batch{size, 1, kGoldilocks, LUX_RING_CYCLIC, LUX_RING_NATURAL};
    add_resident("ring/goldilocks/forward", batch, Call::kForward);
    add_resident("ring/goldilocks/inverse", batch, Call::kInverse);
    add("ring/goldilocks/forward", batch, "c", [=](LuxGPU* gpu) { return by_value(gpu, batch); });
  }
  for (const size_t count : {1, 1024}) {
    const Batch batch{4096, count, kPrime60, LUX_RING_CYCLIC, LUX_RING_NATURAL};
    add("ring/60bit/cyclic", batch, "c", [=](LuxGPU* gpu) { return by_value(gpu, batch); });
  }
  for (const auto& [name, q] : {std::pair<std::string, uint64_t>{"ring/60bit", kPrime60}, {"ring/2^64", 0}}) {
    for (const size_t size : {1 << 11, 1 << 16}) {
      const Batch batch{size, 1, q, LUX_RING_NEGACYCLIC, LUX_RING_NATURAL};
      add(name + "/poly_mul", batch, "c", [=](LuxGPU* gpu) { return poly_mul(gpu, batch); });
    }
  }
}};

}  // namespace
}  // namespace lux::cli
