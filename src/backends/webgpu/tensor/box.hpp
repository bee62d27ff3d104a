// A nest of loops over up to three strided operands, and how it is cut until each of them fits a binding.
#pragma once

#include <lux/gpu/plugin/tensor.h>

#include <span>
#include <vector>

#include "backends/webgpu/runtime/kernel.hpp"
#include "backends/webgpu/tensor/elements.hpp"

namespace lux::webgpu::tensor {

// The operands, as indices of strides and offsets.
enum Operand { kA, kB, kOut };
inline constexpr Operand kOperands[] = {kA, kB, kOut};
using Offsets = std::array<uint32_t, 3>;

struct Box {
  struct Axis {
    size_t length;
    std::array<size_t, 3> strides;  // in elements
    size_t first = 0;               // where a piece starts in the box that it was cut from
  };

  // Of a dense result. A stride of `layout` counts so many elements of each operand.
  static Box of(const LuxBroadcast& layout, size_t a_unit = 1, size_t b_unit = 1, size_t out_unit = 1) {
    Box box{std::vector<Axis>(layout.shape.ndim)};
    for (int i = layout.shape.ndim - 1; i >= 0; --i) {
      const size_t length = layout.shape.dims[i];
      box.axes[i] = {length, {layout.a_strides[i] * a_unit, layout.b_strides[i] * b_unit, out_unit}};
      out_unit *= length;
    }
    return box;
  }
  static Box flat(size_t count) { return {{Axis{count, {1, 1, 1}}}}; }

  size_t count() const {
    size_t count = 1;
    for (const Axis& axis : axes) count *= axis.length;
    return count;
  }

  // An operand's first element, and how many lie from there to its last.
  size_t offset(Operand operand) const {
    size_t offset = 0;
    for (const Axis& axis : axes) offset += axis.first * axis.strides[operand];
    return offset;
  }
  size_t span(Operand operand) const {
    size_t span = 1;
    for (const Axis& axis : axes) span += (axis.length - 1) * axis.strides[operand];
    return span;
  }

  template <class View>
  View view(Device& device, Operand operand, const Elements& elements) const {
    return elements.view<View>(device, offset(operand), span(operand));
  }

  // Keeps `length` places of an axis, and gives the rest.
  Box cut(size_t axis, size_t length) {
    Box rest = *this;
    rest.axes[axis].first += length;
    rest.axes[axis].length -= length;
    axes[axis].length = length;
    return rest;
  }

  std::vector<Axis> axes;  // the outermost first
};

// Which axis is halved: the first leaves the pieces of a dense operand dense, and the second makes the
// fewest.
enum class Halve { kOutermost, kWidest };

// Calls `body` for pieces in which no operand spans more than `most` elements, which is at least 1.
inline void split(Box box, size_t most, Halve halve, const std::function<void(const Box&)>& body) {
  const Operand widest = std::ranges::max(kOperands, {}, [&](Operand operand) { return box.span(operand); });
  if (box.span(widest) <= most) return body(box);
  const auto axis = std::ranges::max_element(box.axes, {}, [&](const Box::Axis& one) -> size_t {
    return halve == Halve::kWidest ? (one.length - 1) * one.strides[widest] : one.length > 1 ? 1 : 0;
  });
  constexpr size_t kAlignment = 64;
  const size_t half = axis->length / 2;
  const Box rest = box.cut(axis - box.axes.begin(), half > kAlignment ? half - half % kAlignment : half);
  split(box, most, halve, body);
  split(rest, most, halve, body);
}

// A piece's axes as a kernel takes them.
class Walk {
 public:
  explicit Walk(std::span<const Box::Axis> axes) {
    for (auto axis = axes.rbegin(); axis != axes.rend(); ++axis) {
      if (axis->length == 1 && axis != axes.rbegin()) continue;
      axes_.at(count_++) = {static_cast<uint32_t>(axis->length),
                            tabulate<3>([&](uint32_t i) { return static_cast<uint32_t>(axis->strides[i]); })};
    }
  }

  Offsets at(uint32_t index) const {
    Offsets offsets{};
    const auto step = [&](const Axis& axis, uint32_t position) {
      offsets = tabulate<3>([&](uint32_t i) { return offsets[i] + position * axis.strides[i]; });
    };
    uint32_t i = 0;
    for (; i + 1 < count_; ++i) {
      step(axes_[i], index % axes_[i].length);
      index /= axes_[i].length;
    }
    step(axes_[i], index);
    return offsets;
  }

  // Whether an operand stays the same along the innermost axis.
  bool repeats(Operand operand) const { return axes_[0].strides[operand] == 0; }

 private:
  struct alignas(16) Axis {
    uint32_t length;
    Offsets strides;
  };

  std::array<Axis, LUX_MAX_DIMS> axes_{};  // the innermost first
  uint32_t count_ = 0;
};

// Runs op(offsets, walk) for each Op::kWidth elements of a piece.
template <class Op>
struct OverBox {
  static constexpr uint32_t kThreads = 256;

  Walk walk;
  Op op;

  void operator()(uint32_t item) const { op(walk.at(item * Op::kWidth), walk); }
};

template <class Op>
void launch_over(Device& device, const Box& piece, const Op& op) {
  for_each(device, piece.count() / Op::kWidth, OverBox<Op>{Walk(piece.axes), op}, 60 + 40 * Op::kWidth);
}

// Calls body(piece, wide) over a box whose innermost strides are 0 or 1. A wide piece suits views of `width`.
inline void for_runs(Device& device, const Box& box, const std::array<Elements, 3>& operands, size_t width,
                     const std::function<void(const Box&, bool)>& body) {
  constexpr size_t kWorthALaunch = 1 << 16;
  const size_t size = std::ranges::max(operands, {}, &Elements::size).size;
  split(box, most_elements(device, size), Halve::kOutermost, [&](Box piece) {
    const size_t length = piece.axes.back().length;
    const bool aligned = width > 1 && std::ranges::all_of(kOperands, [&](Operand operand) {
                           return piece.axes.back().strides[operand] == 0 ||
                                  (operands[operand] + piece.offset(operand)).is_aligned(width);
                         });
    if (!aligned || length % width == 0) return body(piece, aligned);
    if (length != piece.count() || length < kWorthALaunch) return body(piece, false);
    const Box tail = piece.cut(piece.axes.size() - 1, length - length % width);
    body(piece, true);
    body(tail, false);
  });
}

}  // namespace lux::webgpu::tensor
