// Key switch on a resident key, as an int8 product on the tensor cores: the digits times the eight signed
// bytes of each word. Both lie in memory as the lanes' fragments, so they move in whole vectors.
#include <cuda_pipeline.h>

#include "backends/cuda/runtime/memory.hpp"
#include "backends/cuda/runtime/queue.hpp"
#include "backends/cuda/runtime/thread_index.cuh"
#include "kernels/common/mma.cuh"
#include "math/fhe/key_switch_rows.hpp"
#include "math/fhe/limbs.hpp"

namespace lux::cuda {
namespace {

using math::fhe::SwitchRows;

// A block takes a panel of columns for a group of ciphertexts, and a warp 8 of the columns for half of the
// group. Lane 4 r + q then has all the bytes of column r, and 16 of a step's rows from 16 q on.
constexpr uint32_t kThreads = 256, kWarp = 32, kPanel = 32, kGroup = 128, kStages = 4;
constexpr uint32_t kWarpsAcross = kPanel / 8, kByteTiles = 4, kItemTiles = 8, kSlices = 2;
constexpr uint32_t kItemVectors = SwitchRows::kRun / sizeof(uint4);
// A sum of so many steps of products of two bytes stays within 2^30.
constexpr uint32_t kMostSteps = (1 << 16) / SwitchRows::kRun;

// The key is KeyStep [panel][step], and the digits are uint4 [step][ciphertext][kItemVectors].
struct KeyStep {
  uint4 fragments[kWarpsAcross][kSlices][kByteTiles][kWarp];
};
constexpr uint32_t kKeyVectors = sizeof(KeyStep) / sizeof(uint4);

struct Operands {
  KeyStep key;
  uint4 digits[kGroup * kItemVectors];
};

// A thread writes one lane's fragments of one slice.
__global__ void __launch_bounds__(kThreads)
    fill_kernel(SwitchRows rows, const uint64_t* words, KeyStep* key) {
  static_assert(kThreads == kWarpsAcross * kSlices * kWarp);
  constexpr math::fhe::KeyLimbs kBytes{8, 8};
  const uint32_t lane = threadIdx.x % kWarp, slice = threadIdx.x / kWarp % kSlices,
                 across = threadIdx.x / kWarp / kSlices;
  const uint32_t column = blockIdx.y * kPanel + across * 8 + lane / 4;
  const uint32_t first = blockIdx.x * SwitchRows::kRun + lane % 4 * 16 + slice * 8;
  uint32_t bytes[kBytes.count][2]{};
  LUX_UNROLL
  for (uint32_t i = 0; i < 8; ++i) {
    const uint64_t word = rows.word(words, first + i, column);
    LUX_UNROLL
    for (uint32_t b = 0; b < kBytes.count; ++b)
      bytes[b][i / 4] |= uint32_t{uint8_t(kBytes.limb(word, b))} << i % 4 * 8;
  }
  KeyStep& step = key[size_t{blockIdx.y} * gridDim.x + blockIdx.x];
  LUX_UNROLL
  for (uint32_t tile = 0; tile < kByteTiles; ++tile) {
    const auto &low = bytes[2 * tile], &high = bytes[2 * tile + 1];
    step.fragments[across][slice][tile][lane] = {low[0], high[0], low[1], high[1]};
  }
}

struct Batch {
  SwitchRows rows;
  const uint64_t* input;
  uint64_t* output;
  uint4* digits;
  uint32_t count;
};

// Writes the digits, four inputs to a thread, and sets the outputs to (0, .., 0, b).
constexpr uint32_t kRunThreads = SwitchRows::kRun / 4;
__global__ void __launch_bounds__(kThreads) start_kernel(Batch batch) {
  const uint32_t inputs = batch.rows.inputs(), columns = batch.rows.columns(), runs = batch.rows.runs();
  const uint32_t index = thread_index(), item = index / (runs * kRunThreads),
                 place = index % (runs * kRunThreads);
  if (item >= batch.count) return;
  const uint64_t* input = batch.input + size_t{item} * (inputs + 1);
  uint64_t words[4];
  LUX_UNROLL
  for (uint32_t i = 0; i < 4; ++i) words[i] = 4 * place + i < inputs ? input[4 * place + i] : 0;
  for (uint32_t column = place; column < columns; column += runs * kRunThreads) {
    batch.output[size_t{item} * columns + column] = column + 1 == columns ? input[inputs] : 0;
  }
  batch.rows.for_each_step(place / kRunThreads, [&](size_t step, const auto& factor) {
    reinterpret_cast<char4*>(
        batch.digits)[(step * batch.count + item) * kRunThreads + place % kRunThreads] = {
        factor(words[0]), factor(words[1]), factor(words[2]), factor(words[3])};
  });
}

// Adds the products of `part` steps to the outputs. The grid is groups by panels by parts.
__global__ void __launch_bounds__(kThreads, 1)
    multiply_kernel(Batch batch, const KeyStep* key, uint32_t part) {
  extern __shared__ uint4 shared[];
  auto* stages = reinterpret_cast<Operands*>(shared);
  const uint32_t lane = threadIdx.x % kWarp, across = threadIdx.x / kWarp % kWarpsAcross;
  const uint32_t warp_item = threadIdx.x / kWarp / kWarpsAcross * 8 * kItemTiles,
                 first_item = blockIdx.x * kGroup;
  const uint32_t first_step = blockIdx.z * part, steps = min(part, batch.rows.steps() - first_step);

  const auto* next_key =
      reinterpret_cast<const uint4*>(key + size_t{blockIdx.y} * batch.rows.steps() + first_step) +
      threadIdx.x;
  const uint4* next_digits = batch.digits + (size_t{first_step} * batch.count + first_item) * kItemVectors;
  // Past the batch's end nothing is fetched, and the sums are dropped.
  const uint32_t digit_vectors = (batch.count - first_item) * kItemVectors;
  const auto fetch = [&](uint32_t step) {
    if (step < steps) {
      Operands& stage = stages[step % kStages];
      LUX_UNROLL
      for (uint32_t i = 0; i < kKeyVectors; i += kThreads) {
        __pipeline_memcpy_async(reinterpret_cast<uint4*>(&stage.key) + i + threadIdx.x, next_key + i,
                                sizeof(uint4));
      }
      LUX_UNROLL
      for (uint32_t i = 0; i < kGroup * kItemVectors; i += kThreads) {
        const uint32_t at = i + threadIdx.x;
        if (at < digit_vectors) __pipeline_memcpy_async(stage.digits + at, next_digits + at, sizeof(uint4));
      }
      next_key += kKeyVectors;
      next_digits += size_t{batch.count} * kItemVectors;
    }
    __pipeline_commit();
  };

  int32_t sums[kItemTiles][kByteTiles][4]{};
  uint4 bytes[kSlices][kByteTiles], digits[kItemTiles];
  const auto load_bytes = [&](uint32_t step, uint32_t slice) {
    LUX_UNROLL
    for (uint32_t t = 0; t < kByteTiles; ++t)
      bytes[slice][t] = stages[step % kStages].key.fragments[across][slice][t][lane];
  };
  const auto load_digits = [&](uint32_t step, uint32_t tile) {
    digits[tile] = stages[step % kStages].digits[(warp_item + 8 * tile) * kItemVectors + lane];
  };
  const auto multiply = [&](uint32_t slice, uint32_t tile) {
    const uint4 d = digits[tile];
    const uint32_t b[] = {slice == 0 ? d.x : d.z, slice == 0 ? d.y : d.w};
    LUX_UNROLL
    for (uint32_t t = 0; t < kByteTiles; ++t) {
      const uint4 a = bytes[slice][t];
      hpc::detail::mma<int8_t>(sums[tile][t], {a.x, a.y, a.z, a.w}, b);
    }
  };

  LUX_UNROLL
  for (uint32_t step = 0; step < kStages; ++step) fetch(step);
  __pipeline_wait_prior(kStages - 1);
  __syncthreads();
  load_bytes(0, 0);
  LUX_UNROLL
  for (uint32_t tile = 0; tile < kItemTiles; ++tile) load_digits(0, tile);
  // The barrier stands between a step's slices, where the next products already have their operands.
  LUX_NO_UNROLL
  for (uint32_t step = 0; step < steps; ++step) {
    load_bytes(step, 1);
    LUX_UNROLL
    for (uint32_t tile = 0; tile < kItemTiles; ++tile) multiply(0, tile);
    __pipeline_wait_prior(kStages - 2);
    __syncthreads();
    const uint32_t next = min(step + 1, steps - 1);
    load_bytes(next, 0);
    LUX_UNROLL
    for (uint32_t tile = 0; tile < kItemTiles; ++tile) {
      multiply(1, tile);
      load_digits(next, tile);
    }
    fetch(step + kStages);
  }

  const uint32_t column = blockIdx.y * kPanel + across * 8 + lane / 4;
  if (column >= batch.rows.columns()) return;
  LUX_UNROLL
  for (uint32_t i = 0; i < 2 * kItemTiles; ++i) {
    const uint32_t item = first_item + warp_item + i / 2 * 8 + lane % 4 * 2 + i % 2;
    unsigned long long total = 0;
    LUX_UNROLL
    for (uint32_t b = 0; b < 8; ++b)
      total += static_cast<uint64_t>(int64_t{sums[i / 2][b / 2][b % 2 * 2 + i % 2]}) << 8 * b;
    if (item < batch.count) {
      atomicAdd(
          reinterpret_cast<unsigned long long*>(batch.output) + size_t{item} * batch.rows.columns() + column,
          total);
    }
  }
}

uint32_t panel_count(const SwitchRows& rows) { return divide_up(rows.columns(), kPanel); }

// The steps for each block with which the last block ends soonest.
uint32_t steps_per_block(const Device& device, size_t tiles, uint32_t steps) {
  constexpr size_t kStartAndEnd = 8, kTries = 32;  // the first in steps' time
  const size_t fewest = divide_up(steps, kMostSteps);
  const auto cost = [&](size_t parts) {
    return divide_up(tiles * parts, device.properties().multiProcessorCount) *
           (divide_up(steps, parts) + kStartAndEnd);
  };
  size_t best = fewest;
  for (size_t parts = fewest + 1; parts < fewest + kTries; ++parts) {
    if (cost(parts) < cost(best)) best = parts;
  }
  return divide_up(steps, best);
}

void plan(LuxQueue&, LuxSwitchKey* key) {
  const SwitchRows rows(*key);
  key->data.size = SwitchRows::fits(*key) ? sizeof(KeyStep) * panel_count(rows) * rows.steps() : 0;
}

void fill(LuxQueue& queue, const LuxSwitchKey* key, LuxBuffer words) {
  const SwitchRows rows(*key);
  fill_kernel<<<dim3(rows.steps(), panel_count(rows)), kThreads, 0, queue.stream>>>(
      rows, static_cast<const uint64_t*>(words.data), static_cast<KeyStep*>(key->data.data));
  check_launch();
}

void apply(LuxQueue& queue, const LuxSwitchKey* key, LuxBuffer input, LuxBuffer output, size_t count) {
  constexpr size_t kMostDigits = size_t{64} << 20;
  const SwitchRows rows(*key);
  const size_t depth = size_t{rows.steps()} * SwitchRows::kRun;
  const size_t most = kMostDigits / depth,
               piece = std::min(count, most < kGroup ? most + 1 : most / kGroup * kGroup);
  const Scratch<uint4> digits(queue.device, queue.stream, piece * depth / sizeof(uint4));
  check(cudaFuncSetAttribute(multiply_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             kStages * sizeof(Operands)),
        "reserve shared memory");
  for (size_t done = 0; done < count; done += piece) {
    const Batch batch{rows, static_cast<const uint64_t*>(input.data) + done * (rows.inputs() + 1),
                      static_cast<uint64_t*>(output.data) + done * rows.columns(), digits.data(),
                      static_cast<uint32_t>(std::min(piece, count - done))};
    start_kernel<<<divide_up(size_t{batch.count} * rows.runs() * kRunThreads, kThreads), kThreads, 0,
                   queue.stream>>>(batch);
    const size_t groups = divide_up(batch.count, kGroup);
    const uint32_t part = steps_per_block(queue.device, groups * panel_count(rows), rows.steps());
    multiply_kernel<<<dim3(groups, panel_count(rows), divide_up(rows.steps(), part)), kThreads,
                      kStages * sizeof(Operands), queue.stream>>>(
        batch, static_cast<const KeyStep*>(key->data.data), part);
    check_launch();
  }
}

}  // namespace

extern constinit const LuxSwitchOps switch_ops{
    .plan = queue_entry<plan>,
    .fill = queue_entry<fill>,
    .apply = queue_entry<apply>,
};

}  // namespace lux::cuda
