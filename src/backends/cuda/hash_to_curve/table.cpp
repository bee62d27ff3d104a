#include "backends/cuda/hash_to_curve/steps.hpp"
#include "backends/map_layout.hpp"

namespace lux::cuda {
namespace {

// The times are as measured on an H100, and scaled by the number of multiprocessors.
double expand_seconds(LuxQueue*, size_t count, size_t bytes, size_t longest) {
  constexpr double kLatency = 80e-6, kByteOnOneThread = 30e-9, kByte = 0.05e-9, kMessage = 3e-9;
  return kLatency + kByteOnOneThread * static_cast<double>(longest) + kByte * static_cast<double>(bytes) +
         kMessage * static_cast<double>(count);
}

double map_seconds(LuxQueue* queue, LuxGroup group, size_t count, uint32_t elements) {
  constexpr double kProductOnOneThread = 1e-6, kProductOnOneSm = 5.7e-9, kTeamsWait = 0.25;
  const MapProducts products(group);
  const double items = static_cast<double>(count) / queue->device.properties().multiProcessorCount;
  const auto stage = [=](double length, double on_an_sm) {
    return length * std::max(kProductOnOneThread, kProductOnOneSm * on_an_sm);
  };
  const bool teams = group == LUX_GROUP_BLS12_381_G2 && maps_in_teams(queue->device, count);
  return stage(products.element, items * elements) +
         (teams ? stage(products.item * kTeamsWait, 8 * items) : stage(products.item, items));
}

}  // namespace

extern constinit const LuxHashToCurveOps hash_to_curve_ops{
    .size = sizeof(LuxHashToCurveOps),
    .expand = queue_entry<expand_messages>,
    .map = queue_entry<map_to_points>,
    .expand_seconds = expand_seconds,
    .map_seconds = map_seconds,
};

}  // namespace lux::cuda
