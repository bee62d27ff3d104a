#include "backends/cpu/ring/ring.hpp"
#include "backends/entry.hpp"

namespace lux::cpu::LUX_LEVEL {

using math::ring::FactorForm;

void plan_ring(LuxQueue*, LuxRingTransform* transform) {
  transform->tables.size = RingTables(*transform).size();
}

void fill_ring(LuxQueue*, const LuxRingTransform* transform) {
  const RingTables tables(*transform);
  for (size_t index = 0; index < transform->prime_count; ++index) {
    const auto form =
        transform->primes[index].modulus >> 62 == 0 ? FactorForm::kShoup : FactorForm::kMontgomery;
    const Prime& prime = tables.primes()[index] = math::ring::make_prime(
        transform->primes, index, transform->bits, transform->negacyclic, transform->inverse, form);
    uint64_t *values = tables.values(index), *companions = tables.companions(index);
    values[0] = prime.one.value;
    companions[0] = prime.one.companion;
    // The factor of node `known` + i is that of node `known` times that of node i.
    for (size_t known = 1; known < tables.nodes(); known *= 2) {
      const uint64_t step = prime.modulus.power_var(prime.root, tables.nodes() / (2 * known));
      parallel_ranges(known, 8192, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i) {
          const uint64_t value = values[known + i] = prime.modulus.mul(values[i], step);
          companions[known + i] =
              form == FactorForm::kShoup ? prime.factor(value, form).companion : value * prime.inverse;
        }
      });
    }
  }
}

namespace {

double seconds(LuxQueue*, uint32_t bits, size_t polynomials, size_t steps, size_t) {
#if defined(__AVX512F__)
  constexpr double kButterfly = 0.35e-9;
#elif defined(__AVX2__)
  constexpr double kButterfly = 0.7e-9;
#else
  constexpr double kButterfly = 1.2e-9;
#endif
  constexpr double kStep = 0.1e-6, kLeastShare = 20e-6;
  const double work = kButterfly * static_cast<double>(polynomials << bits) * (bits + 4) / 2;
  const double most_threads = work / static_cast<double>(steps) / kLeastShare;
  return kStep * static_cast<double>(steps) +
         work / std::clamp(most_threads, 1.0, static_cast<double>(thread_count()));
}

}  // namespace

extern constinit const LuxRingOps ring_ops{
    .size = sizeof(LuxRingOps),
    .plan = entry<plan_ring>,
    .fill = entry<fill_ring>,
    .transform = entry<transform_ring>,
    .transform_each = entry<transform_each>,
    .multiply = entry<multiply_values>,
    .split = entry<split_words>,
    .join = entry<join_words>,
    .seconds = seconds,
};

}  // namespace lux::cpu::LUX_LEVEL
