// ecrecover with one signature to a thread.
#include "backends/cuda/signature/ecrecover.hpp"

#include <memory>

#include "backends/cuda/runtime/pipeline.hpp"
#include "backends/ecrecover_layout.hpp"

namespace lux::cuda {
namespace {

using namespace math;
using namespace math::ecrecover;

constexpr size_t kTableWidth = 13;    // 5 MiB, which stays in L2
constexpr size_t kMostThreads = 512;  // all that one multiprocessor has registers for
constexpr size_t kHostChunk = 16384, kDeviceChunk = size_t{1} << 30;
constexpr size_t kHostThreads = 2;  // One keeps up; the second shortens the start.

using F = Coordinate<uint32_t>;
using HostTable = GeneratorTable<kTableWidth>;

struct alignas(sizeof(Affine<F>)) TableEntry {
  Affine<F> point;
};

struct DeviceTable {
  explicit DeviceTable(Device&)
      : entries(static_cast<const TableEntry*>(
            upload_table(std::make_unique<HostTable>().get(), sizeof(HostTable)))) {}

  const TableEntry* entries;
};

template <size_t N>
__device__ void write_item(const std::array<uint64_t, N>& words, uint8_t* items, size_t item) {
  uint8_t* out = items + item * sizeof words;
  if (reinterpret_cast<uintptr_t>(items) % sizeof(ulonglong2) == 0) {
    LUX_UNROLL
    for (size_t i = 0; i < N / 2; ++i)
      reinterpret_cast<ulonglong2*>(out)[i] = {words[2 * i], words[2 * i + 1]};
  } else {
    LUX_UNROLL
    for (size_t i = 0; i < sizeof words; ++i) out[i] = static_cast<uint8_t>(words[i / 8] >> 8 * (i % 8));
  }
}

__device__ Limbs<uint64_t, 4> words_of(const F& a) {
  const F::Integer limbs = to_integer(a);
  return make_array<4>([&](size_t i) { return uint64_t{limbs[2 * i + 1]} << 32 | limbs[2 * i]; });
}

__global__ void __launch_bounds__(kMostThreads, 1)
    ecrecover_kernel(const LuxEcrecoverInput* __restrict__ inputs, size_t count, uint32_t flags,
                     const TableEntry* __restrict__ table, uint8_t* addresses, uint8_t* keys) {
  const size_t item = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (item >= count) return;
  const Signature<uint32_t> signature = read<uint32_t>(inputs[item], flags);
  const auto k =
      multipliers<kTableWidth>(signature, inverse_var(Scalar<uint32_t>::from_integer(signature.r)));
  const auto generator_entry = [&](uint32_t row, uint32_t index) {
    const TableEntry entry = table[row * HostTable::Digits::kTableSize + index];
    return entry.point;
  };
  uint32_t valid = signature.valid;
  const Jacobian<F> sum = key<F>(signature.r, signature.odd_y, k, generator_entry, valid);
  const Affine<F> point = rescaled(sum.x, sum.y, inverse_var(sum.z));
  const Result<uint64_t> found = result(words_of(point.x), words_of(point.y), low_bit_mask(uint64_t{valid}));
  write_item(found.output, addresses, item);
  if (keys != nullptr) write_item(found.key, keys, item);
}

// The main loop is larger than the instruction cache, and the warps of one block stay close enough to share
// their misses. So a multiprocessor gets one block at a time, of a size that makes the waves even.
size_t block_size(const Device& device, size_t count) {
  constexpr size_t kWarpPerScheduler = 128;
  const size_t each = divide_up(count, device.properties().multiProcessorCount);
  return round_up(divide_up(each, divide_up(each, kMostThreads)), kWarpPerScheduler);
}

}  // namespace

void ecrecover(LuxQueue& queue, LuxBuffer signatures, size_t count, uint32_t flags, LuxBuffer addresses,
               LuxBuffer public_keys) {
  const TableEntry* table = queue.device.shared<DeviceTable>().entries;
  const bool resident = all_on_device({signatures, addresses, public_keys});
  const size_t threads = block_size(queue.device, count);
  const size_t step = (resident ? kDeviceChunk : kHostChunk) / threads * threads;
  const auto run = [&](size_t chunk, Stage& stage) {
    const size_t first = chunk * step, size = std::min(step, count - first);
    const auto items = [&](const LuxBuffer& all) {
      return slice(all, all.size / count * first, all.size / count * size);
    };
    const auto* inputs = reinterpret_cast<const LuxEcrecoverInput*>(stage.input(items(signatures)));
    ecrecover_kernel<<<divide_up(size, threads), threads, 0, stage.stream()>>>(
        inputs, size, flags, table, stage.output(items(addresses)), stage.output(items(public_keys)));
  };
  run_chunks(queue, resident, divide_up(count, step), run, kHostThreads);
}

// As measured on an H100, and scaled by the number of multiprocessors.
double ecrecover_seconds(LuxQueue* queue, size_t count) {
  constexpr double kLatency = 600e-6, kItemOnOneSm = 3.2e-6;
  return kLatency +
         kItemOnOneSm * static_cast<double>(count) / queue->device.properties().multiProcessorCount;
}

}  // namespace lux::cuda
