// Runs kernels that need whole arrays, such as transforms, on a batch in any memory.
#pragma once

#include "backends/cuda/runtime/pipeline.hpp"

namespace lux::cuda {

// run(stream, from, to, size) queues the work on `size` bytes of whole arrays, at device addresses that are
// multiples of `alignment`. It gets at most 256 MiB or one array, which bounds what it borrows.
template <class Run>
void run_arrays(LuxQueue& queue, size_t array_bytes, size_t alignment, const LuxBuffer& input,
                const LuxBuffer& output, const Run& run) {
  constexpr size_t kPieceBytes = size_t{256} << 20, kLeastChunk = size_t{256} << 10;
  const bool small = array_bytes <= kChunkBytes / (input.size > array_bytes ? 2 : 4);
  if (small && !on_device(input) && !on_device(output)) {
    // Small arrays in host memory: the transfers of both directions overlap.
    const size_t chunk_bytes = std::clamp(input.size / (2 * kCopyThreads), kLeastChunk, kChunkBytes / 2);
    const size_t step = std::max<size_t>(chunk_bytes / array_bytes, 1) * array_bytes;
    return run_chunks(queue, false, divide_up(input.size, step), [&](size_t chunk, Stage& stage) {
      const size_t offset = chunk * step, size = std::min(step, input.size - offset);
      run(stage.stream(), stage.input(slice(input, offset, size)), stage.output(slice(output, offset, size)),
          size);
    });
  }
  if (!on_device(input)) synchronize(queue.stream);  // What is queued may still be writing it.
  // What the kernels cannot use where it lies goes through a copy.
  const auto is_usable = [&](const LuxBuffer& buffer) {
    return on_device(buffer) && reinterpret_cast<uintptr_t>(buffer.data) % alignment == 0;
  };
  const size_t step = std::max<size_t>(kPieceBytes / array_bytes, 1) * array_bytes;
  for (size_t offset = 0; offset < input.size; offset += step) {
    const size_t size = std::min(step, input.size - offset);
    const LuxBuffer from = slice(input, offset, size), to = slice(output, offset, size);
    const Scratch<uint8_t> room(queue.device, queue.stream, is_usable(from) && is_usable(to) ? 0 : size);
    const LuxBuffer staged = describe(room.data(), size, LUX_MEMORY_DEVICE);
    if (!is_usable(from)) copy(queue, staged, from);
    run(queue.stream, bytes_of(is_usable(from) ? from : staged), bytes_of(is_usable(to) ? to : staged), size);
    if (!is_usable(to)) copy(queue, to, staged);
  }
  if (!all_on_device({input, output})) finish(queue);
}

}  // namespace lux::cuda
