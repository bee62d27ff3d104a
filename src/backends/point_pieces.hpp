// Cuts a PointJob into pieces for a GPU, and moves them to and from it.
#pragma once

#include <cstring>

#include "backends/point_job.hpp"

namespace lux {

// The items of a piece at most. It bounds the scratch memory, and exceeds any table.
inline constexpr size_t kLongestPointPiece = size_t{1} << 19;

// The bytes that each item moves between the host and the device. An operand counts for at most `most`.
inline size_t staged_bytes(const PointJob& job, size_t most) {
  const auto of = [&](const LuxBuffer& buffer, size_t each) {
    return buffer.size == 0 || on_device(buffer) ? 0 : std::min(each, most);
  };
  return of(job.points.data, job.points.stride) + of(job.addends.data, job.addends.stride) +
         of(job.scalars.data, LUX_SCALAR_BYTES) + of(job.out.data, job.out.stride) + of(job.verdicts, 1);
}

// The items of a piece that moves about `bytes`.
inline size_t piece_length(const PointJob& job, size_t bytes) {
  return std::clamp<size_t>(bytes / std::max<size_t>(staged_bytes(job, bytes), 1), 1, kLongestPointPiece);
}

// Items [first, first + count) of a job whose results are dense or on the device. Every buffer is then in
// device memory, and starts at item `first` unless all items share it.
template <class Stage>
PointJob staged_piece(PointJob job, size_t first, size_t count, Stage& stage) {
  const auto items = [&](const LuxBuffer& all, size_t stride, size_t size) {
    return all.size == 0 ? all : slice(all, first * stride, (count - 1) * stride + size);
  };
  const auto input = [&](LuxBuffer& all, size_t stride, size_t size) {
    all.data = const_cast<uint8_t*>(stage.input(items(all, stride, size)));
  };
  if (job.role == TableRole::kNone) input(job.points.data, job.points.stride, job.size_of(job.points));
  input(job.addends.data, job.addends.stride, job.size_of(job.addends));
  input(job.scalars.data, LUX_SCALAR_BYTES, LUX_SCALAR_BYTES);
  job.out.data.data = stage.output(items(job.out.data, job.out.stride, job.size_of(job.out)));
  job.verdicts.data = stage.output(items(job.verdicts, 1, 1));
  job.count = count;
  return job;
}

// A transfer writes a whole range, so strided results reach host memory through a dense array.
template <class Run>
void run_with_dense_results(PointJob job, const Run& run) {
  const LuxPoints out = job.out;
  const size_t size = job.size_of(out);
  if (out.data.size == 0 || on_device(out.data) || out.stride == size) return run(job);
  std::vector<uint8_t> dense(job.count * size);
  job.out = {describe(dense.data(), dense.size(), LUX_MEMORY_HOST), out.format, size};
  run(job);
  for (size_t i = 0; i < job.count; ++i)
    std::memcpy(bytes_of(out.data) + i * out.stride, &dense[i * size], size);
}

}  // namespace lux
