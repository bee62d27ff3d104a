// Top-k in two passes over a row. The first finds a floor that at least k elements reach, and seldom many
// more; the second collects those, which are then sorted.
#include <algorithm>
#include <bit>
#include <functional>
#include <utility>
#include <vector>

#include "backends/cpu/tensor/functions.hpp"
#include "backends/cpu/tensor/indexing.hpp"
#include "backends/cpu/tensor/kernels.hpp"
#include "math/tensor/rank.hpp"

namespace lux::cpu::LUX_LEVEL {
namespace {

constexpr Tag<float> kFloats;

// Working memory for rows of one length.
class Selector {
 public:
  Selector(size_t length, size_t k)
      : length_(length),
        k_(k),
        maxima_(4 * k <= length ? round_up(2 * k, kLanes<float>) : 0),
        merits_(std::min(length, 4 * k + kSpare) + kLanes<float>) {}

  template <class T>
  void select(const T* row, T* values, int32_t* indices) {
    const size_t count = collect(row, floor_of(row));
    if (count <= kFew) {
      place_by_counting(count, indices);
    } else {
      keep_best(count);
      std::sort(merits_.data(), merits_.data() + k_, std::greater{});
      std::transform(merits_.data(), merits_.data() + k_, indices, math::index_of);
    }
    for (size_t i = 0; i < k_; ++i) values[i] = row[indices[i]];
  }

 private:
  static constexpr size_t kSpare = 256;
  // Up to here, comparing all pairs costs less than the mispredicted branches of a sort.
  static constexpr size_t kFew = 32;

  // The k-th largest of the columns' maxima, with the row folded to about 2 k columns. NaN is left out, which
  // can only lower it.
  template <class T>
  float floor_of(const T* row) {
    const size_t width = maxima_.size();
    if (width == 0) return -kInfinity;
    float* maxima = maxima_.data();
    std::fill_n(maxima, width, -kInfinity);
    for (size_t start = 0; start + width <= length_; start += width) {
      for (size_t i = 0; i < width; i += kLanes<float>)
        store(at_least(load(maxima + i), load(row + start + i)), maxima + i);
    }
    if (width > kFew) {
      std::nth_element(maxima, maxima + k_ - 1, maxima + width, std::greater{});
      return maxima[k_ - 1];
    }
    Floats floor = splat(-kInfinity);
    for (size_t i = 0; i < width; i += kLanes<float>) {
      const Floats own = load(maxima + i);
      Floats reached = splat(0.0F);
      for (size_t j = 0; j < width; ++j)
        reached = reached + hn::IfThenElseZero(splat(maxima[j]) >= own, splat(1.0F));
      floor = hn::Max(floor, hn::IfThenElse(reached >= splat(static_cast<float>(k_)), own, floor));
    }
    return hn::ReduceMax(kFloats, floor);
  }

  // Leaves at least the best k in merits_, and returns how many are there. Each time that it fills up, the
  // k-th best so far becomes the bar, which later ties do not pass.
  template <class T>
  size_t collect(const T* row, float floor) {
    uint64_t* merits = merits_.data();
    const size_t room = merits_.size() - kLanes<float>;
    size_t count = 0;
    Floats bar = splat(floor);
    bool ties_pass = true;
    for_vectors<T>(length_, [&](size_t i, auto used) LUX_INLINE_LAMBDA {
      const Floats x = load(row + i, used);
      const auto in_use = padded(splat(1.0F), used, splat(0.0F)) != splat(0.0F);
      uint64_t passed = hn::BitsFromMask(kFloats, hn::AndNot(ties_pass ? x < bar : x <= bar, in_use));
      if (passed == 0) return;
      float lanes[kLanes<float>];
      store(x, lanes);
      for (; passed != 0; passed &= passed - 1) {
        const int lane = std::countr_zero(passed);
        merits[count++] = math::merit(lanes[lane], i + lane);
      }
      if (count <= room) return;
      keep_best(std::exchange(count, k_));
      bar = hn::BroadcastLane<0>(load(row + math::index_of(merits[k_ - 1]), Part{1}));
      ties_pass = false;
    });
    return count;
  }

  // Moves the best k to the front, with the worst of them last.
  void keep_best(size_t count) {
    std::nth_element(merits_.data(), merits_.data() + k_ - 1, merits_.data() + count, std::greater{});
  }

  void place_by_counting(size_t count, int32_t* indices) const {
    int32_t sorted[kFew];
    for (size_t i = 0; i < count; ++i) {
      size_t better = 0;
      for (size_t j = 0; j < count; ++j) better += merits_[j] > merits_[i] ? 1 : 0;
      sorted[better] = math::index_of(merits_[i]);
    }
    std::copy_n(sorted, k_, indices);
  }

  size_t length_, k_;
  std::vector<float> maxima_;
  std::vector<uint64_t> merits_;
};

}  // namespace

void topk(LuxQueue*, LuxDtype dtype, const void* in, void* values, int32_t* indices, int64_t rows,
          int64_t length, int64_t k) {
  parallel_ranges(rows, grain_of(length), [&](size_t begin, size_t end) {
    Selector selector(length, k);
    Types::floats(dtype, [&]<class T>(std::type_identity<T>) {
      for (size_t row = begin; row < end; ++row)
        selector.select(static_cast<const T*>(in) + row * length, static_cast<T*>(values) + row * k,
                        indices + row * k);
    });
  });
}

}  // namespace lux::cpu::LUX_LEVEL
