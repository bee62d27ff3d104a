// Field elements to and from scalars, and the opening of blobs by math/polynomial/halving.hpp.
#include "backends/blob_opening.hpp"
#include "backends/cuda/runtime/pipeline.hpp"
#include "backends/cuda/runtime/thread_index.cuh"

namespace lux::cuda {
namespace {

using blob::kElementBytes;
using F = blob::Field<uint32_t>;
using Roots = math::RootPair<F>;

constexpr uint32_t kThreads = 256, kOpenThreads = 512;

__global__ void __launch_bounds__(kThreads) read_kernel(const uint8_t* elements, uint32_t count,
                                                        uint32_t length, uint8_t* scalars, uint32_t* faults) {
  const auto i = static_cast<uint32_t>(thread_index());
  if (i >= count) return;
  F::Integer scalar;
  if (!blob::read_element(elements + i * kElementBytes, scalar)) atomicMin(&faults[i / length], i % length);
  store_aligned(scalars + i * kElementBytes, scalar);
}

__global__ void __launch_bounds__(kThreads)
    write_kernel(const uint8_t* scalars, uint32_t count, uint8_t* elements) {
  const size_t i = thread_index();
  if (i >= count) return;
  blob::write_element(elements + i * kElementBytes, load_aligned<F::Integer>(scalars + i * kElementBytes));
}

struct Block {
  static constexpr uint32_t kThreads = kOpenThreads;

  static __device__ __forceinline__ uint32_t index() { return blockIdx.x; }
  static __device__ __forceinline__ uint32_t thread() { return threadIdx.x; }
  static __device__ __forceinline__ void meet() { __syncthreads(); }
  static __device__ __forceinline__ void raise(uint32_t* to, uint32_t value) { atomicMax(to, value); }
};

__global__ void __launch_bounds__(kOpenThreads)
    open_kernel(LuxOpenTask task, const Roots* roots, bool divides) {
  __shared__ F zs[blob::kBits];
  __shared__ uint32_t fault;
  blob::open_in_group(Block{}, task, roots, divides, zs, fault);
}

struct RootTable {
  const Roots* pairs;

  explicit RootTable(Device&) {
    const auto all = blob::root_pairs();
    pairs = static_cast<const Roots*>(upload_table(all.data(), all.size() * sizeof all[0]));
  }
};

// body(first, count, stage) for chunks of the items of `elements`. Host memory goes in a few chunks for each
// copying thread, so that the transfers start early.
template <class Body>
void run_items(LuxQueue& queue, bool resident, const LuxBuffer& elements, size_t item_bytes,
               const Body& body) {
  constexpr size_t kLeastBytes = size_t{256} << 10, kMostResidentBytes = size_t{1} << 30;
  const size_t bytes = on_device(elements)
                           ? kMostResidentBytes
                           : std::clamp(elements.size / (4 * kCopyThreads), kLeastBytes, kChunkBytes / 2);
  const size_t step = bytes / item_bytes, count = elements.size / item_bytes;
  run_chunks(queue, resident, divide_up(count, step), [&](size_t chunk, Stage& stage) {
    body(chunk * step, std::min(step, count - chunk * step), stage);
  });
}

void read_elements(LuxQueue& queue, LuxBuffer elements, size_t length, LuxBuffer scalars, uint32_t* faults) {
  const size_t size = length * kElementBytes, fault_bytes = elements.size / size * sizeof *faults;
  const Scratch<uint32_t> found(queue.device, queue.stream, elements.size / size);
  check(cudaMemsetAsync(found.data(), 0xFF, fault_bytes, queue.stream), "clear working memory");
  run_items(queue, on_device(elements), elements, size, [&](size_t first, size_t runs, Stage& stage) {
    read_kernel<<<divide_up(runs * length, kThreads), kThreads, 0, stage.stream()>>>(
        stage.input(slice(elements, first * size, runs * size)), runs * length, length,
        bytes_of(scalars) + first * size, found.data() + first);
  });
  copy(queue, describe(faults, fault_bytes, LUX_MEMORY_HOST),
       describe(found.data(), fault_bytes, LUX_MEMORY_DEVICE));
}

void write_elements(LuxQueue& queue, LuxBuffer scalars, LuxBuffer elements) {
  elements.size = scalars.size;
  run_items(queue, on_device(elements), elements, kElementBytes,
            [&](size_t first, size_t count, Stage& stage) {
              write_kernel<<<divide_up(count, kThreads), kThreads, 0, stage.stream()>>>(
                  bytes_of(scalars) + first * kElementBytes, count,
                  stage.output(slice(elements, first * kElementBytes, count * kElementBytes)));
            });
}

void open_blobs(LuxQueue& queue, const LuxOpenTask* task) {
  const Roots* const roots = queue.device.shared<RootTable>().pairs;
  const bool divides = task->quotients.size != 0;
  const Scratch<uint8_t> room(queue.device, queue.stream, divides ? 0 : task->blobs.size);
  uint8_t* const values = divides ? bytes_of(task->quotients) : room.data();
  run_items(queue, false, task->blobs, blob::kBytes, [&](size_t first, size_t count, Stage& stage) {
    const auto part = [&](const void* array, size_t each) {
      return slice(describe(array, task->count * each, LUX_MEMORY_HOST), first * each, count * each);
    };
    LuxOpenTask chunk{};
    chunk.blobs.data =
        const_cast<uint8_t*>(stage.input(slice(task->blobs, first * blob::kBytes, count * blob::kBytes)));
    chunk.zs = stage.input(part(task->zs, kElementBytes));
    chunk.ys = stage.direct_output(part(task->ys, kElementBytes));
    chunk.faults = reinterpret_cast<uint32_t*>(stage.direct_output(part(task->faults, sizeof(uint32_t))));
    chunk.quotients.data = values + first * blob::kBytes;
    open_kernel<<<count, kOpenThreads, 0, stage.stream()>>>(chunk, roots, divides);
  });
}

// As measured on an H100. The copies take most of the time.
double open_seconds(LuxQueue*, size_t count) {
  constexpr double kLatency = 100e-6, kBlob = 4e-6;
  return kLatency + kBlob * static_cast<double>(count);
}

}  // namespace

extern constinit const LuxBlobOps blob_ops{
    .size = sizeof(LuxBlobOps),
    .read_elements = queue_entry<read_elements>,
    .write_elements = queue_entry<write_elements>,
    .open = queue_entry<open_blobs>,
    .open_seconds = open_seconds,
};

}  // namespace lux::cuda
