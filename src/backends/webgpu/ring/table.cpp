// The ring family's table, and the cutting of a batch of transforms.
#include <cmath>

#include "backends/webgpu/ring/ring.hpp"
#include "backends/webgpu/runtime/stage.hpp"

namespace lux::webgpu {
namespace ring {
namespace {

void plan(Device& device, LuxRingTransform* transform) {
  check_fits_gpu(*transform);
  transform->tables.size = tables_on(device, *transform).size();
}

// How many primes' factors fit a binding, and so their polynomials. The passes of one prime have a window
// each.
size_t most_primes(const Device& device, const LuxRingTransform& transform) {
  const RingTables tables = tables_on(device, transform);
  const size_t words = std::max(tables.prime_factors * tables.factor_words, size_t{1} << tables.bits);
  return std::max<size_t>(device.most_items(words * sizeof(uint64_t)), 1);
}

void transform_any(Device& device, const LuxRingTransform* transform, bool natural, LuxBuffer input,
                   LuxBuffer output) {
  const size_t polynomial = sizeof(uint64_t) << transform->bits, total = input.size / polynomial;
  const size_t all = transform->prime_count, primes = std::min(all, most_primes(device, *transform));
  if (polynomial > device.binding_bytes()) {
    for (size_t i = 0; i < total; ++i) {
      transform_by_stages(device, *transform, natural, i % all, slice(input, i * polynomial, polynomial),
                          slice(output, i * polynomial, polynomial));
    }
    return;
  }
  // A chunk is some whole elements, or some of one element's polynomials.
  constexpr size_t kResidentBytes = size_t{256} << 20;
  const size_t bytes = on_device(input) && on_device(output) ? std::min(kResidentBytes, device.most_items(1))
                                                             : kChunkBytes / 4;
  const size_t parts = divide_up(all, primes),
               most = parts == 1 ? std::max<size_t>(bytes / polynomial / all, 1) : 1;
  const size_t alignment = polynomial > device.most_items(1) ? 256 : alignof(uint64_t);
  run_chunks(device, total / all * parts, most, [&](size_t first, size_t count, Stage& stage) {
    const size_t prime = first % parts * primes, own = std::min(primes, all - prime);
    const size_t offset = (first / parts * all + prime) * polynomial, size = count * own * polynomial;
    const LuxBuffer from = slice(input, offset, size), to = slice(output, offset, size);
    const bool in_place = same_range(from, to);
    uint8_t* written = in_place ? stage.in_place(to, alignment) : stage.output(to, alignment);
    const uint8_t* read = in_place ? written : stage.input(from, alignment);
    queue_transform(device, *transform, natural, prime, own, reinterpret_cast<const uint64_t*>(read),
                    reinterpret_cast<uint64_t*>(written), count);
  });
}

void transform_each(Device& device, const LuxRingTransform* transform, uint64_t* const* elements,
                    size_t count) {
  const size_t element = element_bytes(*transform), most = kChunkBytes / 4 / element;
  if (most == 0 || most_primes(device, *transform) < transform->prime_count) {
    for (size_t i = 0; i < count; ++i) {
      const LuxBuffer array = describe(elements[i], element, LUX_MEMORY_HOST);
      transform_any(device, transform, true, array, array);
    }
    return;
  }
  run_chunks(device, count, most, [&](size_t first, size_t size, Stage& stage) {
    const std::span own(reinterpret_cast<uint8_t* const*>(elements) + first, size);
    queue_transform(device, *transform, true, 0, transform->prime_count,
                    reinterpret_cast<const uint64_t*>(stage.gather(own, element)),
                    reinterpret_cast<uint64_t*>(stage.scatter(own, element)), size);
  });
}

double seconds(LuxQueue* queue, uint32_t bits, size_t polynomials, size_t steps, size_t host_bytes) {
  // A product keeps three polynomials under up to four primes in one allocation.
  if (12 * sizeof(uint64_t) > sure_bytes(queue->device) >> bits) return INFINITY;
  const double all =
      expected_seconds(*queue, static_cast<double>(host_bytes), static_cast<double>(polynomials << bits) / 2,
                       kButterflyCost * bits, 2 * static_cast<double>(steps));
  return host_bytes != 0 ? all : all - expected_seconds(*queue, 0, 0, 0, 0);  // Then nothing waits.
}

}  // namespace
}  // namespace ring

extern const LuxRingOps ring_ops{
    .size = sizeof(LuxRingOps),
    .plan = queue_entry<ring::plan>,
    .fill = queue_entry<ring::fill>,
    .transform = queue_entry<ring::transform_any>,
    .transform_each = queue_entry<ring::transform_each>,
    .multiply = queue_entry<ring::multiply>,
    .split = queue_entry<ring::split>,
    .join = queue_entry<ring::join>,
    .seconds = ring::seconds,
};

}  // namespace lux::webgpu
