// Evaluation and division, with one run of coefficients to a thread.
#include <cuda_pipeline.h>

#include "backends/cuda/polynomial/polynomial.hpp"
#include "backends/division_pieces.hpp"

namespace lux::cuda {
namespace {

constexpr size_t kThreads = 128, kRunBits = 3, kLength = size_t{1} << kRunBits, kBytes = LUX_SCALAR_BYTES;

using Runs = HornerRuns<kLength>;

// A block's runs pass through shared memory, so that its threads read and write neighbouring addresses.
template <class F>
__global__ void __launch_bounds__(kThreads) horner_kernel(Runs level) {
  using Integer = typename F::Integer;
  // With a gap after each run, the threads reach different banks.
  __shared__ uint4 rooms[kThreads][2 * kLength + 1];
  const size_t run = blockIdx.x * kThreads + threadIdx.x, first = blockIdx.x * kThreads * kLength;
  const auto each_half = [&](size_t end, const auto& body) {
    for (uint32_t i = threadIdx.x; i < 2 * kThreads * kLength && first + i / 2 < end; i += kThreads) {
      body(rooms[i / (2 * kLength)][i % (2 * kLength)], first * kBytes + i * sizeof(uint4));
    }
  };
  each_half(level.count, [&](uint4& room, size_t offset) {
    if (reinterpret_cast<uintptr_t>(level.coefficients) % sizeof room == 0) {
      __pipeline_memcpy_async(&room, level.coefficients + offset, sizeof room);
    } else {
      room = load<uint4>(level.coefficients + offset);
    }
  });
  __pipeline_commit();
  const F z = Scalars<F>::value(load<Integer>(level.point), level.form);
  __pipeline_wait_prior(0);
  __syncthreads();

  uint4* const own = rooms[threadIdx.x];
  if (run < level.runs()) {
    const bool carried = run < level.carry_count();
    const Integer value = level.run(
        z, carried ? load_aligned<Integer>(level.carries + run * kBytes) : Integer{},
        [&](size_t i) {
          return run * kLength + i < level.count ? load_aligned<Integer>(own + 2 * i) : Integer{};
        },
        [&](size_t i, const Integer& limbs) { store_aligned(own + 2 * i, limbs); });
    if (level.values != nullptr) store(level.values + run * kBytes, value);
  }
  if (run == 0 && level.next_point != nullptr) store_aligned(level.next_point, math::squared(z, kRunBits));
  if (level.quotient == nullptr) return;
  __syncthreads();
  each_half(level.count - 1, [&](const uint4& room, size_t offset) { store(level.quotient + offset, room); });
}

void divide(LuxQueue& queue, LuxField field, const Runs& whole) {
  const auto launch = [&](const Runs& level) {
    with_prime(field, [&]<class Prime>(Prime) {
      horner_kernel<math::MontgomeryField<Prime, uint32_t>>
          <<<divide_up(level.runs(), kThreads), kThreads, 0, queue.stream>>>(level);
    });
    check_launch();
  };
  divide_in_runs(whole, launch,
                 [&](size_t bytes) { return Scratch<uint8_t>(queue.device, queue.stream, bytes); });
}

}  // namespace

void divide_polynomial(LuxQueue& queue, LuxField field, LuxBuffer coefficients, LuxScalars point,
                       LuxBuffer quotient, LuxBuffer remainder) {
  Runs whole = Runs::of(coefficients, point, quotient, remainder);
  if (all_on_device({coefficients, point.data, quotient, remainder})) return divide(queue, field, whole);

  const Scratch<uint8_t> scalars(queue.device, queue.stream, 2 * kBytes);
  whole.point = scalars.data();
  whole.values = scalars.data() + kBytes;
  copy(queue, describe(whole.point, kBytes, LUX_MEMORY_DEVICE), point.data);
  if (all_on_device({coefficients, quotient})) {
    divide(queue, field, whole);
  } else {
    const Scratch<uint8_t> room(queue.device, queue.stream, piece_room(coefficients));
    divide_in_pieces(
        coefficients, whole, quotient, room.data(),
        [&](LuxBuffer to, LuxBuffer from) { copy(queue, to, from); },
        [&](const Runs& piece) { divide(queue, field, piece); });
  }
  if (remainder.size != 0) copy(queue, remainder, describe(whole.values, kBytes, LUX_MEMORY_DEVICE));
  finish(queue);
}

}  // namespace lux::cuda
