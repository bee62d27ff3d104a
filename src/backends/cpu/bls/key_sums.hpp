// Many keys' sums by the MSM's affine additions, with a bucket for each run. They take about half the
// products.
#pragma once

#include <memory>
#include <vector>

#include "backends/bls_task.hpp"
#include "backends/cpu/msm/buckets.hpp"

namespace lux::cpu::LUX_LEVEL::bls {

// With fewer additions, the inversions of the last rounds cost more than the rest save.
inline constexpr size_t kFewestAffineAdditions = 96 * msm::kWidth;

class KeySums {
  using Curve = math::Bls12381G1;
  using Wide = msm::WidePoint<Curve>;
  static constexpr size_t kWidth = msm::kWidth, kBytes = kTermBytes<Curve>;

 public:
  // Results [begin, end) of a LUX_BLS_STEP_SUM in G1.
  static void write(const LuxBlsTask& task, size_t begin, size_t end) {
    const auto sums = std::make_unique<KeySums>(end - begin);
    std::vector<bool> bad(end - begin);
    for (size_t run = begin; run < end; ++run) {
      bad[run - begin] = task.offsets[run] == task.offsets[run + 1];
      for (size_t term = task.offsets[run]; term < task.offsets[run + 1]; ++term) {
        constexpr size_t kAhead = 16;  // A table of keys is far larger than the caches.
        const uint8_t* later =
            term_address<Curve>(task, std::min<size_t>(term + kAhead, task.offsets[end] - 1));
        if (later != nullptr) msm::prefetch<kBytes>(later);
        const uint8_t* key = good_term<Curve>(task, term);
        if (key == nullptr) bad[run - begin] = true;
        if (key != nullptr && is_infinity(load<msm::Point<Curve>>(key)) == 0) sums->add(run - begin, key);
      }
    }
    sums->finish(bad, static_cast<uint8_t*>(task.out) + begin * kResultBytes<Curve>);
  }

  explicit KeySums(size_t runs) : buckets_(runs) {}

 private:
  void add(size_t run, const uint8_t* key) {
    runs_[waiting_] = run;
    keys_[waiting_++] = key;
    if (waiting_ == kWidth) add_waiting();
  }

  [[gnu::noinline]] void add_waiting() {
    const auto words = load_each<WideLimb, Stored<Wide>::kWords>(
        [&](size_t lane) { return keys_[std::min(lane, waiting_ - 1)]; });
    msm::store_items(items_.data(), from_words<Wide>(words));
    for (size_t lane = 0; lane < waiting_; ++lane) buckets_.add(runs_[lane], items_[lane]);
    waiting_ = 0;
  }

  [[gnu::noinline]] void finish(const std::vector<bool>& bad, uint8_t* out) {
    if (waiting_ != 0) add_waiting();
    buckets_.settle();
    for (size_t first = 0; first < bad.size(); first += kWidth) {
      const size_t count = std::min(kWidth, bad.size() - first);
      for (size_t lane = 0; lane < count; ++lane) {
        items_[lane] = buckets_.is_full(first + lane) ? buckets_[first + lane] : msm::Item<Curve>{};
      }
      Wide wide;
      msm::load_items(wide, items_.data());
      std::array<msm::Point<Curve>, kWidth> sums;
      store_lanes(sums.data(), wide);
      for (size_t lane = 0; lane < count; ++lane, out += kResultBytes<Curve>) {
        write_result<Curve>(out, sums[lane]);
        if (bad[first + lane]) std::memset(out, 0xFF, kResultBytes<Curve>);
      }
    }
  }

  msm::Buckets<Curve> buckets_;
  alignas(64) std::array<msm::Item<Curve>, kWidth> items_{};
  std::array<const uint8_t*, kWidth> keys_{};
  std::array<uint32_t, kWidth> runs_{};
  size_t waiting_ = 0;
};

}  // namespace lux::cpu::LUX_LEVEL::bls
