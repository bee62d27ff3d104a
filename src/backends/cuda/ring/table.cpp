#include "backends/cuda/arrays.hpp"
#include "backends/cuda/ring/ring.hpp"

namespace lux::cuda {
namespace {

void plan_ring(LuxQueue&, LuxRingTransform* transform) {
  check_fits_gpu(*transform);
  transform->tables.size = RingTables(*transform).size();
}

void transform_ring(LuxQueue& queue, const LuxRingTransform* transform, bool natural, LuxBuffer input,
                    LuxBuffer output) {
  const size_t element = element_bytes(*transform);
  run_arrays(queue, element, 8, input, output,
             [&](cudaStream_t stream, const void* from, void* to, size_t size) {
               queue_transform(queue.device, stream, *transform, natural, static_cast<const uint64_t*>(from),
                               static_cast<uint64_t*>(to), size / element);
             });
}

// Small elements are gathered by the threads that stage them.
void transform_each(LuxQueue& queue, const LuxRingTransform* transform, uint64_t* const* elements,
                    size_t count) {
  constexpr size_t kGathered = size_t{512} << 10;
  const size_t element = element_bytes(*transform);
  if (element > kChunkBytes / 2) {
    for (size_t i = 0; i < count; ++i) {
      const LuxBuffer array = describe(elements[i], element, LUX_MEMORY_HOST);
      transform_ring(queue, transform, true, array, array);
    }
    return;
  }
  const size_t step = std::max<size_t>(kGathered / element, 1);
  run_chunks(queue, false, divide_up(count, step), [&](size_t chunk, Stage& stage) {
    const std::span own(elements + chunk * step, std::min(step, count - chunk * step));
    auto* data = reinterpret_cast<uint64_t*>(stage.in_place(own, element));
    queue_transform(queue.device, stage.stream(), *transform, true, data, data, own.size());
  });
}

double seconds(LuxQueue*, uint32_t bits, size_t polynomials, size_t steps, size_t host_bytes) {
  constexpr double kLaunch = 5e-6, kButterfly = 2e-12, kRoundTrip = 25e-6;
  // One thread stages a small transfer, and many a large one.
  constexpr double kStagedByte = 1 / 10e9, kStaging = 300e-6, kByte = 1 / 38e9;
  const auto bytes = static_cast<double>(host_bytes);
  const double moving =
      host_bytes == 0 ? 0 : kRoundTrip + std::min(bytes * kStagedByte, kStaging + bytes * kByte);
  return moving + kLaunch * static_cast<double>(steps) +
         kButterfly * static_cast<double>(polynomials << bits) * bits / 2;
}

}  // namespace

extern constinit const LuxRingOps ring_ops{
    .size = sizeof(LuxRingOps),
    .plan = queue_entry<plan_ring>,
    .fill = queue_entry<fill_ring>,
    .transform = queue_entry<transform_ring>,
    .transform_each = queue_entry<transform_each>,
    .multiply = queue_entry<multiply_values>,
    .split = queue_entry<split_words>,
    .join = queue_entry<join_words>,
    .seconds = seconds,
};

}  // namespace lux::cuda
