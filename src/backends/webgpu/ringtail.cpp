#include "backends/ringtail_draw.hpp"
#include "backends/webgpu/runtime/kernel.hpp"
#include "backends/webgpu/runtime/stage.hpp"

namespace lux::webgpu {
namespace ringtail {

using namespace math::ringtail;

// A group makes one polynomial.
struct Sample {
  static constexpr uint32_t kThreads = kLayerBlocks;

  LuxRingtailDraw draw;

  void operator()(uint32_t place) const { sample_strip(draw, place, 0U); }
};

namespace {

// The instructions of a stream's block, and of that with its narrow samples.
constexpr double kUniformCost = 1000, kNarrowCost = 5000;

double thread_cost(const LuxRingtailDraw& draw) {
  if (draw.distribution == LUX_RINGTAIL_UNIFORM) return kUniformCost * draw.terms;
  return kNarrowCost *
         static_cast<double>(draw.distribution == LUX_RINGTAIL_NARROW ? 1 : kWideWeights.size());
}

void sample(Device& device, const LuxRingtailDraw* draw) {
  const size_t keys = sizeof(uint32_t) * kKeyWords * draw->terms,
               out = sizeof(uint64_t) * kDegree * draw->polynomials;
  const size_t most = std::max<size_t>(device.most_items(std::max(keys, out)), 1);
  for (size_t first = 0; first < draw->groups; first += most) {
    LuxRingtailDraw some = *draw;
    some.groups = std::min(most, draw->groups - first);
    some.keys.data = window(device, bytes_of(draw->keys) + first * keys, some.groups * keys);
    some.out.data = window(device, bytes_of(draw->out) + first * out, some.groups * out);
    for_each(device, place_count(some), Sample{some}, thread_cost(some));
  }
}

void upload(Device& device, LuxBuffer destination, LuxBuffer source) {
  run_chunks(device, 1, 1, [&](size_t, size_t, Stage& stage) {
    stage.hold_secrets();
    copy(device, destination, describe(stage.input(source), source.size, LUX_MEMORY_DEVICE));
  });
  device.finish();
}

double seconds(LuxQueue* queue, size_t uniform, size_t narrow) {
  // A thread draws the layers of a wide polynomial one after another.
  const double chain = narrow != 0 ? kNarrowCost * kWideWeights.size() : kUniformCost;
  const double work = kUniformCost * static_cast<double>(uniform) + kNarrowCost * static_cast<double>(narrow);
  return expected_seconds(*queue, 0, kLayerBlocks * work / chain, chain);
}

}  // namespace
}  // namespace ringtail

extern const LuxRingtailOps ringtail_ops{sizeof(LuxRingtailOps), queue_entry<ringtail::sample>,
                                         queue_entry<ringtail::upload>, ringtail::seconds};

}  // namespace lux::webgpu
