// Field elements to and from scalars, and the opening of blobs.
#include "backends/blob_opening.hpp"
#include "backends/webgpu/runtime/kernel.hpp"
#include "backends/webgpu/runtime/stage.hpp"

namespace lux::webgpu {
namespace blob {

using namespace lux::blob;
using F = Field<uint32_t>;
using Roots = math::RootPair<F>;

struct ReadElements {
  static constexpr uint32_t kThreads = 256;

  const uint8_t* elements;
  uint8_t* scalars;
  uint32_t* faults;  // complemented, so that they start as zeros
  uint32_t length;

  void operator()(uint32_t i) const {
    auto scalar = load_aligned<F::Integer>(elements + i * kElementBytes);
    if (!read_element(&scalar, scalar)) atomic_max(&faults[i / length], ~(i % length));
    store_aligned(scalars + i * kElementBytes, scalar);
  }
};

struct WriteElements {
  static constexpr uint32_t kThreads = 256;

  const uint8_t* scalars;
  uint8_t* elements;

  void operator()(uint32_t i) const {
    store_aligned(elements + i * kElementBytes,
                  reversed(load_aligned<F::Integer>(scalars + i * kElementBytes)));
  }
};

struct Group {
  static constexpr uint32_t kThreads = 256;

  uint32_t blob, own;

  uint32_t index() const { return blob; }
  uint32_t thread() const { return own; }
  static void raise(uint32_t* to, uint32_t value) { atomic_max(to, value); }
  static void meet() {
    storage_barrier();
    barrier();
  }
};

struct Open {
  static constexpr uint32_t kThreads = Group::kThreads;

  LuxOpenTask task;
  const Roots* roots;
  bool divides;

  void operator()(uint32_t group, uint32_t thread) const {
    open_in_group(Group{group, thread}, task, roots, divides, workgroup<std::array<F, kBits>>().data(),
                  workgroup<uint32_t>());
  }
};

namespace {

constexpr size_t kAlignment = 16;
constexpr double kElementCost = 60, kOpenCost = 60e3;

struct RootTable {
  explicit RootTable(Device& device) {
    const auto all = root_pairs();
    pairs = static_cast<const Roots*>(upload_table(device, all.data(), all.size() * sizeof all[0]));
  }

  const Roots* pairs;
};

// body(part, count, stage) for chunks of the items of `elements`. part(array, size) is the chunk's share of
// an array with `size` bytes for each item.
template <class Body>
void run_elements(Device& device, const LuxBuffer& elements, size_t item_bytes, const Body& body) {
  const size_t most = (on_device(elements) ? 2 * kChunkBytes : kChunkBytes / 4) / item_bytes;
  run_chunks(device, elements.size / item_bytes, most, [&](size_t first, size_t count, Stage& stage) {
    body([&](const LuxBuffer& array, size_t size) { return slice(array, first * size, count * size); }, count,
         stage);
  });
}

void read_elements(Device& device, LuxBuffer elements, size_t length, LuxBuffer scalars, uint32_t* faults) {
  const size_t size = length * kElementBytes, runs = elements.size / size;
  const LuxBuffer all_faults = describe(faults, runs * sizeof *faults, LUX_MEMORY_HOST);
  run_elements(device, elements, size, [&](const auto& part, size_t count, Stage& stage) {
    const ReadElements task{stage.input(part(elements, size), kAlignment), stage.output(part(scalars, size)),
                            reinterpret_cast<uint32_t*>(stage.output(part(all_faults, sizeof *faults))),
                            static_cast<uint32_t>(length)};
    zero(device, task.faults, count * sizeof *faults);
    for_each(device, count * length, task, kElementCost);
  });
  for (uint32_t& fault : std::span(faults, runs)) fault = ~fault;
}

void write_elements(Device& device, LuxBuffer scalars, LuxBuffer elements) {
  elements.size = scalars.size;
  run_elements(device, elements, kElementBytes, [&](const auto& part, size_t count, Stage& stage) {
    const WriteElements task{stage.input(part(scalars, kElementBytes)),
                             stage.output(part(elements, kElementBytes), kAlignment)};
    for_each(device, count, task, kElementCost);
  });
}

void open_blobs(Device& device, const LuxOpenTask* task) {
  const Roots* const roots = device.shared<RootTable>().pairs;
  const bool divides = task->quotients.size != 0;
  run_elements(device, task->blobs, kBytes, [&](const auto& part, size_t count, Stage& stage) {
    const auto on_host = [&](const void* array, size_t each) {
      return part(describe(array, task->count * each, LUX_MEMORY_HOST), each);
    };
    const Scratch<uint8_t> room(device, divides ? 0 : count * kBytes);
    LuxOpenTask chunk{};
    chunk.blobs.data = const_cast<uint8_t*>(stage.input(part(task->blobs, kBytes)));
    chunk.zs = stage.input(on_host(task->zs, kElementBytes));
    chunk.ys = stage.output(on_host(task->ys, kElementBytes));
    chunk.faults = reinterpret_cast<uint32_t*>(stage.output(on_host(task->faults, sizeof(uint32_t))));
    chunk.quotients.data = divides ? stage.output(part(task->quotients, kBytes)) : room.data();
    for_groups(device, count, Open{chunk, roots, divides}, kOpenCost);
  });
}

double open_seconds(LuxQueue* queue, size_t count) {
  const auto blobs = static_cast<double>(count);
  return expected_seconds(*queue, blobs * kBytes, blobs * Group::kThreads, kOpenCost / 2);
}

}  // namespace
}  // namespace blob

extern const LuxBlobOps blob_ops{
    .size = sizeof(LuxBlobOps),
    .read_elements = queue_entry<blob::read_elements>,
    .write_elements = queue_entry<blob::write_elements>,
    .open = queue_entry<blob::open_blobs>,
    .open_seconds = blob::open_seconds,
};

}  // namespace lux::webgpu
