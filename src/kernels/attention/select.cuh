// Picks and sorts the best k of one segment of a row, which a group of threads holds in registers.
//
// The group looks for a cut that passes at least k elements and not many more, moves those to shared memory,
// and sorts them. The threads' own maxima nearly always give such a cut at once; bisection finds one if not.
#pragma once

#include "kernels/common/index.cuh"
#include "kernels/common/launch.cuh"
#include "kernels/common/pack.cuh"
#include "math/tensor/rank.hpp"

namespace hpc::detail {

// A group is a warp, or a whole block of Threads. Each thread holds Values elements.
template <class T, int Threads, int Values>
class Selection {
 public:
  static constexpr int kSpan = Threads * Values, kWarps = Threads / kWarp;
  static constexpr int kMostKept = (kWarps == 1 ? 2 : 8) * Threads;

  struct Shared {
    uint64_t merits[kMostKept];
    uint32_t of_warp[2][kWarps];
    int filled;
  };

  // 1 <= length <= kSpan
  __device__ Selection(const T* segment, int length, Shared& shared)
      : segment_(segment), length_(length), shared_(shared) {
    Pack<T> packs[Values / N];
    Pack<T>::load(
        packs, [&](int p) { return segment + first() + offset(p * N); },
        [&](int p) { return length - first() - offset(p * N); });
#pragma unroll
    for (int v = 0; v < Values; ++v)
      keys_[v] = lux::math::rank_key(widen(packs[v / N][v % N])) >> kUnusedBits;
    if (length == kSpan) return;
#pragma unroll
    for (int v = 0; v < Values; ++v) keys_[v] = offset(v) < length - first() ? keys_[v] : 0;
  }

  // Calls emit(place, position in the segment) once for each place below k <= min(length, kMostKept).
  template <class Emit>
  __device__ void take(int k, const Emit& emit) {
    if (threadIdx.x == 0) shared_.filled = 0;
    const Passed passed = find_cut(k, 2 * k <= Threads ? max(2 * k, kWarp) : power_of_two_from(k));
    if constexpr (kWarps == 1) sync();  // A block has met in find_cut().
    int slot = passed.mine != 0 ? atomicAdd(&shared_.filled, __popc(passed.mine)) : 0;
    for (uint32_t rest = passed.mine; rest != 0; rest &= rest - 1) {
      const int position = first() + offset(__ffs(rest) - 1);
      shared_.merits[slot++] = lux::math::merit(widen(segment_[position]), position);
    }
    if (passed.count <= Threads) return emit_by_counting(passed.count, k, emit);
    sort(passed.count);
    for (int i = threadIdx.x; i < k; i += Threads) emit(i, lux::math::index_of(shared_.merits[i]));
  }

 private:
  static constexpr int N = kPack<T>;
  // Keys drop the bits in which no two T's differ, so that bisection does not search them.
  static constexpr int kUnusedBits = !Float16<T> ? 0 : std::same_as<T, __half> ? 13 : 16;
  // A key is made unique in its warp by the lane's number, which goes below it if there is room, and
  // otherwise over its last bits.
  static constexpr int kTagShift = Float16<T> ? 5 : 0;
  static constexpr uint32_t kTag = kWarp - 1;

  // An element passes a cut if key * kSpan + (kSpan - 1 - position) is at least as large.
  using Cut = uint64_t;

  struct Passed {
    uint32_t mine;  // a bit for each value
    int count;      // in the group
  };

  // At least k elements pass `low`, and none passes `high`.
  struct Bracket {
    Cut low, guess, high;
  };

  __device__ static int first() { return static_cast<int>(threadIdx.x) * N; }
  __device__ static int offset(unsigned value) { return value / N * N * Threads + value % N; }
  __device__ static int lane() { return threadIdx.x % kWarp; }
  __device__ static int power_of_two_from(int count) { return 1 << (32 - __clz(count - 1)); }
  __device__ static void sync() { kWarps == 1 ? __syncwarp() : __syncthreads(); }

  // Gives lane w the value of warp w, for w below `warps`, and the other lanes `rest`. Consecutive calls use
  // different memory, so one barrier is enough.
  __device__ uint32_t from_warps(uint32_t value, int warps, uint32_t rest) {
    uint32_t* slots = shared_.of_warp[exchanges_++ % 2];
    if (lane() == 0) slots[threadIdx.x / kWarp] = value;
    sync();
    return lane() < warps ? slots[lane()] : rest;
  }

  // If each warp has its share of k above its own bound, the group has k above the lowest of the bounds.
  __device__ Bracket bracket(int k) {
    uint32_t best = 0;
#pragma unroll
    for (const uint32_t key : keys_) best = max(best, key);
    best = (best << kTagShift & ~kTag) | lane();
    const int warps = min(max(length_ / (kWarp * N), 1), kWarps);
    const int share = kWarps == 1 ? k : (k - 1) / warps + 2;  // one to spare, since the guess is a mean
    uint32_t top = __reduce_max_sync(~0U, best), bound = share <= kWarp ? top : 0;
    for (int n = 1; n < share && share <= kWarp; ++n) bound = __reduce_max_sync(~0U, best < bound ? best : 0);
    bound = max((bound & ~kTag) >> kTagShift, 1U);
    uint32_t low = bound, mean = bound;
    if constexpr (kWarps > 1) {
      top = __reduce_max_sync(~0U, from_warps(top, kWarps, 0));
      bound = from_warps(bound, warps, UINT32_MAX);
      low = __reduce_min_sync(~0U, bound);
      mean = low + __reduce_add_sync(~0U, lane() < warps ? (bound - low) / warps : 0);
    }
    return {Cut{low} * kSpan, Cut{mean} * kSpan, (Cut{(top | kTag) >> kTagShift} + 1) * kSpan};
  }

  __device__ Passed apply(Cut cut) {
    // The thread's own offset moves to the cut's side, which leaves a constant on the element's.
    const uint64_t least = cut / kSpan << 32 | static_cast<uint32_t>(cut % kSpan + first());
    uint32_t mine = 0;
#pragma unroll
    for (int v = 0; v < Values; ++v) {
      if ((uint64_t{keys_[v]} << 32 | static_cast<uint32_t>(kSpan - 1 - offset(v))) >= least) mine |= 1U << v;
    }
    uint32_t count = __reduce_add_sync(~0U, __popc(mine));
    if constexpr (kWarps > 1) count = __reduce_add_sync(~0U, from_warps(count, kWarps, 0));
    return {mine, static_cast<int>(count)};
  }

  // Some cut passes exactly k, and it stays in [low, high).
  __device__ Passed find_cut(int k, int most) {
    auto [low, cut, high] = bracket(k);
    // Too many at the lowest bound are most often ties, as in a masked row, so the next cut is just above.
    const Cut above_ties = low + (kWarp >> kTagShift) * kSpan, lowest = low;
    while (true) {
      const Passed passed = apply(cut);
      if (passed.count >= k && passed.count <= most) return passed;
      if (passed.count < k) {
        high = cut;
      } else {
        low = cut;
      }
      cut = cut == lowest && above_ties < high ? above_ties : (low + high) / 2;
    }
  }

  // An element's place is the number of better ones.
  template <class Emit>
  __device__ void emit_by_counting(int count, int k, const Emit& emit) const {
    sync();
    if (static_cast<int>(threadIdx.x) >= count) return;
    const uint64_t mine = shared_.merits[threadIdx.x];
    int place = 0;
#pragma unroll 4
    for (int i = 0; i < count; ++i) place += shared_.merits[i] > mine ? 1 : 0;
    if (place < k) emit(place, lux::math::index_of(mine));
  }

  // Bitonic, largest first.
  __device__ void sort(int count) const {
    uint64_t* merits = shared_.merits;
    const int size = power_of_two_from(count);
    for (int i = count + threadIdx.x; i < size; i += Threads) merits[i] = 0;
    sync();
    for (int run = 2; run <= size; run *= 2) {
      for (int distance = run / 2; distance > 0; distance /= 2) {
#pragma unroll 1
        for (int pair = threadIdx.x; pair < size / 2; pair += Threads) {
          const int i = 2 * pair - (pair & (distance - 1));
          const uint64_t a = merits[i], b = merits[i + distance];
          if ((a < b) == ((i & run) == 0)) merits[i] = b, merits[i + distance] = a;
        }
        sync();
      }
    }
  }

  uint32_t keys_[Values];  // 0 for an element past the end
  const T* segment_;
  int length_;
  Shared& shared_;
  unsigned exchanges_ = 0;
};

}  // namespace hpc::detail
