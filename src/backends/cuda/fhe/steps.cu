// The fhe family's table, and its small steps.
#include "backends/cuda/runtime/memory.hpp"
#include "backends/cuda/runtime/queue.hpp"
#include "backends/fhe_steps.hpp"

namespace lux::cuda {

extern const LuxRotationOps rotation_ops;
extern const LuxSwitchOps switch_ops;

namespace {

constexpr unsigned kThreads = 256, kWarp = 32;

// A block's threads take neighbouring columns.
template <class Step>
__global__ void __launch_bounds__(kThreads) step_kernel(const __grid_constant__ Step step) {
  for (size_t row = blockIdx.y; row < step.grid.rows; row += gridDim.y) {
    for (size_t column = size_t{blockIdx.x} * kThreads + threadIdx.x; column < step.grid.columns;
         column += size_t{gridDim.x} * kThreads) {
      step(row, column);
    }
  }
}

// A thread has up to four columns once the grid fills the device, so that its blocks are worth starting.
template <class Step>
void run(LuxQueue& queue, const Step& step) {
  constexpr size_t kMostBlocks = 65535, kFullGrid = size_t{1} << 20;
  const size_t each = step.grid.rows * step.grid.columns < kFullGrid ? 1 : 4;
  const dim3 blocks(std::min(divide_up(step.grid.columns, each * kThreads), kMostBlocks),
                    std::min(step.grid.rows, kMostBlocks));
  step_kernel<<<blocks, kThreads, 0, queue.stream>>>(step);
  check_launch();
}

// A block for each ciphertext.
__global__ void __launch_bounds__(kThreads)
    switch_modulus_kernel(const __grid_constant__ fhe::SwitchModulus step) {
  __shared__ __int128_t of_warp[kThreads / kWarp];
  __int128_t errors = step.masks(blockIdx.x, threadIdx.x, kThreads);
  for (unsigned distance = kWarp / 2; distance != 0; distance /= 2) {
    const auto other = [&](uint64_t half) { return __uint128_t{__shfl_xor_sync(~0U, half, distance)}; };
    errors += static_cast<__int128_t>(other(errors >> 64) << 64 | other(errors));
  }
  if (threadIdx.x % kWarp == 0) of_warp[threadIdx.x / kWarp] = errors;
  __syncthreads();
  if (threadIdx.x != 0) return;
  for (unsigned warp = 1; warp < kThreads / kWarp; ++warp) errors += of_warp[warp];
  step.body(blockIdx.x, errors);
}

void switch_modulus(LuxQueue& queue, const LuxRotations* batch, bool centred, LuxBuffer input) {
  switch_modulus_kernel<<<batch->count, kThreads, 0, queue.stream>>>({*batch, centred, input});
  check_launch();
}

void start(LuxQueue& queue, const LuxRotations* batch, const LuxFheTables* tables) {
  run(queue, fhe::Start{*batch, *tables});
}
void digits(LuxQueue& queue, const LuxRotations* batch, uint32_t step, LuxBuffer out) {
  run(queue, fhe::Digits{*batch, step, out});
}
void extract(LuxQueue& queue, const LuxRotations* batch, LuxBuffer output) {
  run(queue, fhe::Extract{*batch, output});
}
void linear(LuxQueue& queue, const LuxLinearTask* task) { run(queue, fhe::Linear{*task}); }
void combine(LuxQueue& queue, const LuxCombineTask* task) { run(queue, fhe::Combine{*task}); }

void switch_by_words(LuxQueue& queue, const LuxSwitchKey* key, uint64_t q, LuxBuffer input, LuxBuffer output,
                     size_t count) {
  constexpr size_t kLeastRows = 128;
  const size_t parts = std::min<size_t>(divide_up(kLeastRows, count), key->n_in);
  const Scratch<uint64_t> sums(queue.device, queue.stream, count * parts * (key->n_out + size_t{1}));
  const fhe::FinishSwitch job{*key, fhe::Modulus(q), input, output, count, parts, sums.data()};
  run(queue, fhe::SumRows{job});
  run(queue, job);
}

size_t wave(LuxQueue* queue) { return size_t{4} * queue->device.properties().multiProcessorCount; }

// As measured on an H100. A key's copy goes at the speed of the threads that stage it.
double switch_seconds(LuxQueue*, size_t key_words, uint64_t) {
  return 60e-6 +
         std::max(0.28e-9, 0.9e-9 / static_cast<double>(thread_count())) * static_cast<double>(key_words);
}

double rotation_seconds(LuxQueue* queue, size_t key_words, uint32_t n) {
  return switch_seconds(queue, key_words, 0) + 6e-6 * n;
}

}  // namespace

extern constinit const LuxFheOps fhe_ops{
    .size = sizeof(LuxFheOps),
    .rotation = &rotation_ops,
    .key_switch = &switch_ops,
    .switch_modulus = queue_entry<switch_modulus>,
    .start = queue_entry<start>,
    .digits = queue_entry<digits>,
    .extract = queue_entry<extract>,
    .switch_by_words = queue_entry<switch_by_words>,
    .linear = queue_entry<linear>,
    .combine = queue_entry<combine>,
    .wave = wave,
    .key_piece_words = size_t{1} << 25,
    .rotation_seconds = rotation_seconds,
    .switch_seconds = switch_seconds,
};

}  // namespace lux::cuda
