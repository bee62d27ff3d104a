// Miller loops, the joining of their partial products, and the final exponentiation, all by teams.
#pragma once

#define LUX_SMALL_CODE

#include "backends/cuda/pairing/team.cuh"
#include "common/host.hpp"
#include "math/pairing/final_exponent.hpp"
#include "math/pairing/miller.hpp"

namespace lux::cuda {
namespace pairing {

using namespace math;

template <class Pairing>
using Fp = MontgomeryField<typename Pairing::Base, uint32_t>;
template <class Pairing>
using Field = Sextic<Pairing, Fp<Pairing>, WarpTeam>;
template <class Pairing>
using Value = Quadratic<Fp<Pairing>>;

// The last index below `count` whose key is at most `bound`. Keys never decrease, and the first is 0.
template <class Key>
__device__ uint32_t last_at_most(uint32_t count, uint32_t bound, const Key& key) {
  uint32_t low = 0;
  for (uint32_t high = count; high - low > 1;) {
    const uint32_t middle = (low + high) / 2;
    (key(middle) <= bound ? low : high) = middle;
  }
  return low;
}

// Each thread walks one pair, and its team multiplies by their lines in turn. Pairs of one product that
// follow each other share an element, which lies in `elements` under the first one's place while the team is
// busy with another.
template <class Pairing>
__global__ void __launch_bounds__(kWarpSize, kResidentWarps) miller_kernel(const PairingWork work) {
  // The padding spreads the threads over the banks.
  struct alignas(16) SharedLine {
    Line<Fp<Pairing>> line;
    uint8_t padding[sizeof line % 32 == 0 ? 16 : 32];
  };
  __shared__ SharedLine lines[kWarpSize];

  const uint32_t team = TeamThread::team(), place = TeamThread::place(), size = work.layout.size_of(team);
  const uint32_t index = work.layout.first_pair(team) + place;
  const bool present = place < size && index < work.layout.pairs;
  const uint32_t product = last_at_most(work.count, index, [&](uint32_t i) { return work.offsets[i]; });
  const uint32_t heads = TeamThread::vote(present && (place == 0 || work.offsets[product] == index));
  MillerPair<Pairing, Fp<Pairing>> pair;
  pair.start(point_at<typename Pairing::G1>(work.g1, index, present),
             point_at<typename Pairing::G2>(work.g2, index, present));

  Value<Pairing> f, elements[kMostPairsInTeam];
  Field<Pairing>::set_one(f);
  for (Value<Pairing>& element : elements) element = f;
  uint32_t current = 0;
  constexpr uint32_t kSteps = MillerTables<Pairing>::kPlan.count;
  LUX_NO_UNROLL
  for (uint32_t i = 0; i < kSteps; ++i) {
    const MillerStep step = stored<MillerTables<Pairing>::kPlan>().steps[i];
    pair.next_line(step, lines[threadIdx.x].line);
    __syncwarp();
    LUX_NO_UNROLL
    for (uint32_t j = 0; j < size; ++j) {
      const bool head = (heads >> j & 1) != 0;
      if (head && j != current) {
        elements[current] = f;
        f = elements[current = j];
      }
      if (step.squares && __any_sync(kWholeWarp, head)) {
        Value<Pairing> squared = f;
        Field<Pairing>::square_in(squared);
        if (head) f = squared;
      }
      const auto& line = lines[TeamThread::first_lane() + j].line;
      times_line<Pairing, Fp<Pairing>, WarpTeam>(f, [&](uint32_t t, uint32_t part) LUX_INLINE_LAMBDA {
        return load_aligned<Fp<Pairing>>(&line[t][part]);
      });
    }
    __syncwarp();
  }

  elements[current] = f;
  LUX_NO_UNROLL
  for (uint32_t j = 0; j < size; ++j) {
    const uint32_t partial = team + TeamThread::fetch(product, TeamThread::first_lane() + j);
    if ((heads >> j & 1) == 0 || TeamThread::is_spare()) continue;
    store_aligned(coefficient_at<Value<Pairing>>(work.partials, partial), elements[j]);
  }
}

// The product of `count` elements that lie `stride` apart.
template <class Pairing>
__device__ __noinline__ Value<Pairing> times_elements(Value<Pairing> f, const uint8_t* elements, size_t first,
                                                      uint32_t stride, uint32_t count) {
  for (uint32_t i = 0; __any_sync(kWholeWarp, i < count); ++i) {
    Value<Pairing> factor;
    Field<Pairing>::set_one(factor);
    if (i < count)
      factor =
          load_aligned<Value<Pairing>>(coefficient_at<Value<Pairing>>(elements, first + size_t{i} * stride));
    Field<Pairing>::multiply(f, factor);
  }
  return f;
}

// The product of up to kFoldWidth of a product's partials, from number `first`, that lie `stride` apart.
template <class Pairing>
__device__ Value<Pairing> folded(const PairingWork& work, uint32_t product, uint32_t first, uint32_t stride,
                                 bool active) {
  const uint32_t all = work.partials_of(product), at = work.first_partial(product) + first;
  const uint32_t count = active && first < all ? min((all - first + stride - 1) / stride, kFoldWidth) : 0;
  Value<Pairing> f;
  Field<Pairing>::set_one(f);
  if (count != 0) f = load_aligned<Value<Pairing>>(coefficient_at<Value<Pairing>>(work.partials, at));
  return times_elements<Pairing>(f, work.partials, at + stride, stride, max(count, 1U) - 1);
}

// There is a team for each partial. Those that head a group join it.
template <class Pairing>
__global__ void __launch_bounds__(kWarpSize, kResidentWarps)
    fold_kernel(const PairingWork work, uint32_t stride) {
  const uint32_t partial = TeamThread::team();
  const uint32_t product =
      last_at_most(work.count, partial, [&](uint32_t i) { return work.first_partial(i); });
  const uint32_t number = partial - work.first_partial(product);
  const bool active = number % (stride * kFoldWidth) == 0 && number + stride < work.partials_of(product);
  const Value<Pairing> f = folded<Pairing>(work, product, number, stride, active);
  if (active && !TeamThread::is_spare())
    store_aligned(coefficient_at<Value<Pairing>>(work.partials, partial), f);
}

// There is a team for each product.
template <class Pairing>
__global__ void __launch_bounds__(kWarpSize, kResidentWarps)
    finish_kernel(const PairingWork work, uint32_t stride) {
  const bool active = TeamThread::team() < work.count;
  const uint32_t product = active ? TeamThread::team() : 0;
  Value<Pairing> f = folded<Pairing>(work, product, 0, stride, active);
  ExponentSlots<Pairing, Fp<Pairing>, WarpTeam> slots;
  final_exponentiation_var<Pairing, Fp<Pairing>, WarpTeam>(f, slots);
  f = times_elements<Pairing>(f, work.factor, 0, 0, product == 0 && work.factor != nullptr ? 1 : 0);

  Value<Pairing> one;
  Field<Pairing>::set_one(one);
  const bool is_one = TeamThread::vote(is_zero(f - one) == 0) == 0;
  if (!active || TeamThread::is_spare()) return;
  if (work.values != nullptr) store_aligned(coefficient_at<Value<Pairing>>(work.values, product), f);
  if (work.verdicts != nullptr && TeamThread::place() == 0) work.verdicts[product] = is_one ? 1 : 0;
}

}  // namespace pairing

template <class Pairing>
void launch_products(const PairingWork& work, uint32_t most_partials, cudaStream_t stream) {
  using namespace pairing;
  const auto warps = [](size_t teams) { return divide_up(teams, kTeamsInWarp); };
  const uint32_t teams = work.layout.teams();
  if (teams != 0) miller_kernel<Pairing><<<warps(teams), kWarpSize, 0, stream>>>(work);
  uint32_t stride = 1;
  for (; stride * kFoldWidth < most_partials; stride *= kFoldWidth) {
    fold_kernel<Pairing><<<warps(teams + work.count), kWarpSize, 0, stream>>>(work, stride);
  }
  finish_kernel<Pairing><<<warps(work.count), kWarpSize, 0, stream>>>(work, stride);
}

}  // namespace lux::cuda
