#include "backends/cuda/msm/plan.hpp"

#include <cmath>

#include "common/host.hpp"

namespace lux::cuda::msm {
namespace {

// These times are an H100's, scaled by the number of multiprocessors.
double seconds_for(const Device& device, double work) {
  constexpr double kMultiplyAddOnOneSm = 19e-12;
  return kMultiplyAddOnOneSm * work / device.properties().multiProcessorCount;
}

struct Ramp {
  double first, last, growth;  // the first two in terms
};

// Nothing hides the first upload, so it should be short; but each further piece has its price. The upload
// rate is that of a busy host.
Ramp best_ramp(const Device& device, const Problem& problem, const Windows& windows) {
  constexpr double kUploadedByte = 36e-12, kPiece = 250e-6, kMostGrowth = 3;
  const auto terms = static_cast<double>(problem.count * problem.batch);
  const double upload = kUploadedByte * static_cast<double>(problem.uploaded_bytes) * terms;
  if (problem.uploaded_bytes == 0) return {terms, terms, 1};
  const double sums = seconds_for(device, work(problem.curve, windows, problem.count));
  const double growth = problem.batch == 1 ? std::clamp(sums / upload, 1.0, kMostGrowth) : 1;
  double last = 1, all = 1;  // in units of the first piece
  while (upload / all - upload / (all + last * growth) > kPiece) {
    last *= growth;
    all += last;
  }
  return {terms / all, terms / all * last, growth};
}

}  // namespace

Plan make_plan(const Device& device, const Problem& problem, size_t memory) {
  const CurveKernels& curve = problem.curve;
  const size_t half = memory / 2;
  const Windows windows = best_windows(curve, problem.count, problem.rows, problem.in_subgroup, half);
  const Ramp ramp = best_ramp(device, problem, windows);
  const size_t term_bytes = (Entries::kBytes + curve.point_bytes / 32) * windows.rows * windows.count +
                            problem.uploaded_bytes + (problem.imports ? curve.point_bytes : 0);
  size_t terms = std::max<size_t>(std::min(static_cast<size_t>(std::ceil(ramp.last)), half / term_bytes), 1);
  const size_t batch = std::min({terms / problem.count, half / bucket_bytes(curve, windows), problem.batch});
  if (ramp.growth == 1 || batch >= 1) terms = divide_up(problem.count, divide_up(problem.count, terms));
  const double first = std::min(ramp.first, static_cast<double>(terms));
  return {windows, static_cast<uint32_t>(std::max<size_t>(batch, 1)), static_cast<uint32_t>(terms), first,
          ramp.growth};
}

double seconds_of(const Device& device, const CurveKernels& curve, size_t count) {
  constexpr double kLaunches = 150e-6, kSerialCost = 0.16e-6, kBeyondAdditions = 1.3;
  return kLaunches + kSerialCost * curve.addition_cost +
         kBeyondAdditions *
             seconds_for(device, work(curve, best_windows(curve, count, 1, false, SIZE_MAX), count));
}

}  // namespace lux::cuda::msm
