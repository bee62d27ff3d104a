// The results of a LuxBlsTask, one to a vector lane.
#pragma once

#include <cstring>
#include <numeric>
#include <span>
#include <vector>

#include "backends/bls_task.hpp"
#include "backends/cpu/wide_field.hpp"
#include "math/curve/fixed_base.hpp"
#include "math/curve/halves.hpp"

namespace lux::cpu::LUX_LEVEL::bls {

// With the Field Fp: either the stored one, or one for lanes.
template <class Curve, class Fp>
class Results {
  using F = math::Extension<Curve, Fp>;
  using Limb = typename F::Limb;
  static constexpr size_t kWidth = kLanes<Limb>, kCoordinateBytes = kTermBytes<Curve> / 2,
                          kResultSize = 3 * kCoordinateBytes;

 public:
  // Weighs or sums.
  static void write(const LuxBlsTask& task, size_t begin, size_t end) {
    // A vector takes as long as its longest run, so runs of like length share one.
    std::vector<uint32_t> items(end - begin);
    std::iota(items.begin(), items.end(), begin);
    if (task.step == LUX_BLS_STEP_SUM) {
      std::ranges::stable_sort(items, {}, [&](uint32_t i) { return task.offsets[i + 1] - task.offsets[i]; });
    }
    for (size_t first = 0; first < items.size(); first += kWidth) {
      Results vector(task, std::span(items).subspan(first, std::min(kWidth, items.size() - first)));
      vector.store(task.step == LUX_BLS_STEP_WEIGH ? vector.weighted() : vector.sums());
    }
  }

 private:
  using Addresses = std::array<const uint8_t*, kWidth>;
  static constexpr std::array<uint8_t, kTermBytes<Curve>> kInfinity{};

  Results(const LuxBlsTask& task, std::span<const uint32_t> items) : task_(task), items_(items) {}

  // Spare lanes repeat the last.
  size_t item(size_t lane) const { return items_[std::min(lane, items_.size() - 1)]; }
  uint8_t* result(size_t lane) const { return static_cast<uint8_t*>(task_.out) + item(lane) * kResultSize; }

  // Infinity stands in for a bad term.
  const uint8_t* term(size_t lane, size_t index) {
    const uint8_t* bytes = good_term<Curve>(task_, index);
    bad_[lane] |= bytes == nullptr;
    return bytes != nullptr ? bytes : kInfinity.data();
  }

  [[gnu::noinline]] static F coordinate(const Addresses& points, size_t offset) {
    return from_words<F>(
        load_each<Limb, Stored<F>::kWords>([&](size_t lane) { return points[lane] + offset; }));
  }

  static math::Affine<F> load_points(const Addresses& points) {
    return {coordinate(points, 0), coordinate(points, kCoordinateBytes)};
  }

  [[gnu::noinline]] math::Jacobian<F> weighted() {
    const auto bits = gather<typename math::Halves<Curve, Limb>::Weight, Limb>(
        [&](size_t lane) { return task_.weights[item(lane)]; });
    const Addresses points = math::make_array<kWidth>([&](size_t lane) { return term(lane, item(lane)); });
    return math::weighted_var<Curve>(load_points(points), bits);
  }

  [[gnu::noinline]] math::Jacobian<F> sums() {
    uint32_t longest = 0;
    for (size_t lane = 0; lane < kWidth; ++lane) {
      const uint32_t length = task_.offsets[item(lane) + 1] - task_.offsets[item(lane)];
      bad_[lane] = length == 0;
      longest = std::max(longest, length);
    }
    return math::sum_of_entries_var<Curve, F>(longest, [&](uint32_t row) {
      Addresses points;
      for (size_t lane = 0; lane < kWidth; ++lane) {
        const size_t index = size_t{task_.offsets[item(lane)]} + row, end = task_.offsets[item(lane) + 1];
        points[lane] = index < end ? term(lane, index) : kInfinity.data();
        if (index + 1 < end) prefetch(term_address<Curve>(task_, index + 1));
      }
      return load_points(points);
    });
  }

  // A table of keys is far larger than the caches.
  static void prefetch(const uint8_t* point) {
    if (point == nullptr) return;
    for (size_t i = 0; i < kTermBytes<Curve>; i += kTermBytes<math::Bls12381G1> / 2)
      __builtin_prefetch(point + i);
    __builtin_prefetch(point + kTermBytes<Curve> - 1);
  }

  [[gnu::noinline]] void store(size_t offset, const F& values) const {
    store_each([&](size_t lane) { return result(lane) + offset; }, to_words(values));
  }

  void store(const math::Jacobian<F>& points) const {
    store(0, points.x);
    store(kCoordinateBytes, points.y);
    store(2 * kCoordinateBytes, points.z);
    for (size_t lane = 0; lane < items_.size(); ++lane) {
      if (bad_[lane]) std::memset(result(lane), 0xFF, kResultSize);
    }
  }

  const LuxBlsTask& task_;
  std::span<const uint32_t> items_;
  std::array<bool, kWidth> bad_{};
};

}  // namespace lux::cpu::LUX_LEVEL::bls
