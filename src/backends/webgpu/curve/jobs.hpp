// The curve family's steps, which the MSM's reading and writing of points are too.
#pragma once

#include "backends/point_pieces.hpp"
#include "backends/webgpu/runtime/stage.hpp"

namespace lux::webgpu {

// Roughly the instructions of a product of 256-bit integers mod a prime, and of one of a group's coordinates.
inline constexpr double kProductCost = 400;
inline double coordinate_product_cost(LuxGroup group) { return kProductCost * product_weight(group); }

// Runs a job piece by piece, and keeps what each piece finds. Its results are dense, or on the device.
class PointPieces {
 public:
  // Each piece but the last has `length` items, at most longest(job).
  PointPieces(Device& device, const PointJob& job, size_t length);

  static size_t longest(const Device& device, const PointJob& job);

  void launch(size_t first, size_t count, Stage& stage) const {
    launch(staged_piece(job_, first, count, stage), first);
  }
  // The same for a piece that the caller has staged.
  void launch(const PointJob& piece, size_t first) const;
  // If the job can fail: waits, and throws for its lowest fault.
  void report() const;

 private:
  Device& device_;
  PointJob job_;
  size_t length_;
  Scratch<uint32_t> faults_;  // for each piece: the complement of its lowest key, or 0
};

// Normalises `count` aligned Jacobian points into `out`. Both lie within a binding.
void write_points(Device& device, LuxGroup group, const void* points, size_t count, const LuxPoints& out);

}  // namespace lux::webgpu
