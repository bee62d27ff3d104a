// A head start on the tasks in affine coordinates, where an addition takes 6 products in place of 10, and an
// inverse.
//
// A thread takes every so many tasks, and adds one entry to each of them in a pass. All additions of a *team*
// of kBlock threads in a pass share one inversion, by Montgomery's trick. A pass finishes the additions of
// the pass before, in the opposite order, and begins the next ones.
#pragma once

#include <cuda_awbarrier_primitives.h>

#include "backends/cuda/msm/prepare.cuh"
#include "math/field/batch_inverse.hpp"

namespace lux::cuda::msm {

// A task's four field elements. Those of a warp lie together, interleaved in pieces of 16 bytes.
template <class F>
class AffineState {
 public:
  // The sum so far, and the line from it to the next point, whose rise is times all runs before it in the
  // pass.
  enum Field : uint8_t { kX, kY, kRun, kRise };

  __device__ AffineState(const Tasks& tasks, uint32_t task)
      : pieces_(static_cast<uint4*>(tasks.affine) + size_t{task / 32} * (4 * kPieces * 32) + task % 32) {}

  __device__ F get(Field field) const {
    const auto pieces =
        math::make_array<kPieces>([&](size_t i) { return __ldcs(pieces_ + 32 * (field * kPieces + i)); });
    return load_aligned<F>(&pieces);
  }

  __device__ void set(Field field, const F& value) const {
    uint4 pieces[kPieces];
    store_aligned(pieces, value);
    math::unrolled<kPieces>([&](size_t i) { __stcs(pieces_ + 32 * (field * kPieces + i), pieces[i]); });
  }

 private:
  static constexpr size_t kPieces = sizeof(F) / sizeof(uint4);

  uint4* pieces_;
};

template <class Curve>
__device__ Point<Curve> point_of(const Point<Curve>* points, uint32_t entry) {
  auto point = load_aligned<Point<Curve>>(points + (entry & ~Entries::kNegative));
  if ((entry & Entries::kNegative) != 0) point.y = -point.y;
  return point;
}

// Below this many additions to a thread's share of an inversion, or with 0 always, XYZZ coordinates are
// faster. With 256-bit coordinates the memory traffic costs more than the products that it saves.
template <class Curve>
inline constexpr uint32_t kFewestShared = Curve::kDegree == 2         ? 10
                                          : sizeof(Point<Curve>) > 64 ? 14
                                                                      : 0;

// Sets the `run`, which is not 0, and the `rise` of the line that adds `point` to `sum`; or adds it, if that
// takes no line. `sum` may be infinity. `point` is not: no entry names infinity, and on a curve of odd order
// no row doubles a point to it.
template <class Curve, class F>
__device__ Line line_through(Point<Curve>& sum, const Point<Curve>& point, F& run, F& rise) {
  static_assert(!math::kHasA<Curve>);
  run = point.x - sum.x;
  rise = point.y - sum.y;
  if (__builtin_expect((is_zero(run) | is_zero(sum.y)) == 0, 1)) return Line::kChord;
  if (is_zero(rise) == 0) {
    sum = is_zero(sum.y) != 0 ? point : Point<Curve>{};
    return Line::kNone;
  }
  const F xx = square(sum.x);
  run = sum.y + sum.y;
  rise = xx + xx + xx;
  return Line::kTangent;
}

// 1 / value for each thread of a team, none of which is 0. Its warps take turns at the inversion.
template <uint32_t Threads, class F>
__device__ __noinline__ F team_inverse(F value, uint32_t turn) {
  constexpr uint32_t kWarps = kBlock / 32;
  __shared__ F all[Threads / kBlock][32][kWarps];
  const uint32_t team = threadIdx.x / kBlock, warp = threadIdx.x % kBlock / 32;
  auto& values = all[team][threadIdx.x % 32];
  values[warp] = value;
  __barrier_sync_count(1 + team, kBlock);
  if (warp == (turn + team) % kWarps) {
    F inverses[kWarps];
    math::batch_inverse_var(kWarps, [&](size_t i) { return values[i]; }, inverses);
    for (uint32_t i = 0; i < kWarps; ++i) values[i] = inverses[i];
  }
  __barrier_sync_count(1 + team, kBlock);
  return values[warp];
}

// One block fills a multiprocessor. The scheduler favours its older warps, whose teams would end early and
// leave the last one to run alone; so no team may get more than a pass ahead.
template <class Curve>
__global__ void __launch_bounds__(kThreadsPerSm<Curve>, 1)
    affine_kernel(const Point<Curve>* __restrict__ points, Entries entries, Tasks tasks) {
  using F = math::StoredField<Curve, uint32_t>;
  using State = AffineState<F>;
  const F one = F::template constant<math::kOne>();
  const uint32_t passes = tasks.affine_length(), own = thread_index();
  if (passes == 0) return;

  // How many of its tasks, at most `count`, have an entry with this index.
  const auto having = [&](uint32_t entry, uint32_t count) {
    while (count > 0 && tasks.length(own + (count - 1) * tasks.threads) <= entry) --count;
    return entry < passes ? count : 0;
  };
  uint32_t count = having(1, divide_up(tasks.capacity - own, tasks.threads));
  __shared__ __mbarrier_t pace;
  if (threadIdx.x == 0) __mbarrier_init(&pace, blockDim.x);
  __syncthreads();
  __mbarrier_token_t last_pass = __mbarrier_arrive(&pace);
  F inverse = one;
  for (uint32_t pass = 0; pass < passes; ++pass) {
    const uint32_t next_count = having(pass + 1, count), limit = own + next_count * tasks.threads;
    const uint32_t step = pass % 2 == 0 ? tasks.threads : -tasks.threads;
    uint32_t task = pass % 2 == 0 ? own : own + (count - 1) * tasks.threads;
    // Each load runs a trip ahead of the one that depends on it. Past either end, `task` exceeds `limit`.
    const auto place = [&](uint32_t of) { return of < limit ? tasks.starts[of] + pass + 1 : 0; };
    uint32_t entry = entries.points[place(task)], next_place = place(task + step);
    F product = one;
    for (; count > 0; --count, task += step) {
      const State state(tasks, task);
      const Point<Curve> point = point_of<Curve>(points, entry);
      entry = entries.points[next_place];
      next_place = place(task + 2 * step);
      const Line line = pass == 0 ? Line::kNone : tasks.lines[task];
      Point<Curve> sum = pass == 0 ? point_of<Curve>(points, entries.points[tasks.starts[task]])
                                   : Point<Curve>{state.get(State::kX), state.get(State::kY)};
      F run = pass == 0 ? one : state.get(State::kRun), rise = pass == 0 ? one : state.get(State::kRise);
      if (line != Line::kNone) {
        const F slope = rise * inverse;
        inverse = inverse * run;
        const F x = square(slope) - (line == Line::kChord ? run : F{}) - sum.x - sum.x;
        sum = {x, slope * (sum.x - x) - sum.y};
      }
      const Line next_line = task < limit ? line_through<Curve>(sum, point, run, rise) : Line::kNone;
      tasks.lines[task] = next_line;
      state.set(State::kX, sum.x);
      state.set(State::kY, sum.y);
      if (next_line == Line::kNone) continue;
      state.set(State::kRun, run);
      state.set(State::kRise, rise * product);
      product = product * run;
    }
    count = next_count;
    if (pass + 1 == passes) break;
    while (!__mbarrier_test_wait(&pace, last_pass)) __nanosleep(1000);
    last_pass = __mbarrier_arrive(&pace);
    inverse = team_inverse<kThreadsPerSm<Curve>>(product, pass);
  }
}

}  // namespace lux::cuda::msm
