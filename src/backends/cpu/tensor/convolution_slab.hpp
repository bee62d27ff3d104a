// Gathers a slab of the matrix that the weights multiply. A column is an output pixel, counted through all
// images, and a row is a channel and a tap: a place in the kernel.
#pragma once

#include <lux/gpu/plugin/tensor.h>

#include <vector>

#include "backends/cpu/tensor/matmul_tiles.hpp"

namespace lux::cpu::LUX_LEVEL {

struct Span {
  size_t first, count;
};

// Calls body(column, image, pixel, count) for the parts of `columns` that lie in one run of `length` pixels.
template <class Body>
LUX_INLINE void for_runs(Span columns, size_t length, const Body& body) {
  size_t run = columns.first / length, place = columns.first % length;
  for (size_t done = 0; done < columns.count; ++run, place = 0) {
    const size_t count = std::min(length - place, columns.count - done);
    body(done, run, place, count);
    done += count;
  }
}

// The slab lies in panels of kTileColumns, each `depth` rows deep. Every channel is gathered by the same
// moves, so they are worked out once.
class SlabGatherer {
 public:
  static constexpr size_t kWidth = kTileColumns<float>;

  SlabGatherer(const LuxConvolution& shape, size_t depth) : shape_(shape), depth_(depth) {}

  void aim(Span columns, Span taps) {
    moves_.clear();
    taps_ = taps.count;
    const LuxSlide &y = shape_.y, &x = shape_.x;
    for_runs(columns, x.out, [&](size_t column, size_t row, size_t pixel, size_t length) {
      const auto image = static_cast<int64_t>(row) / y.out,
                 top = static_cast<int64_t>(row) % y.out * y.stride - y.padding;
      for_runs({column, length}, kStep, [&](size_t done, size_t vector, size_t lane, size_t count) {
        const size_t to = vector / kTileVectors * depth_ * kWidth + vector % kTileVectors * kStep;
        const int64_t left = static_cast<int64_t>(pixel + done - lane) * x.stride - x.padding;
        add_moves(image, top, left, {lane, count}, to, taps);
      });
    });
  }

  // The rows are the taps of one channel after another.
  template <class T>
  void gather(const T* input, Span channels, float* slab) const {
    if (shape_.x.stride == 1) {
      gather(input, channels, slab, kStep, [](const T* from) LUX_INLINE_LAMBDA { return load(from); });
    } else if (shape_.x.stride == 2) {
      gather(input, channels, slab, 2 * kStep,
             [](const T* from) LUX_INLINE_LAMBDA { return load(from, Alternate<false>{}); });
    } else {
      for_moves(channels, slab,
                [&](const Move& move, int64_t from) { return lane_by_lane(input, move, from); });
    }
  }

 private:
  static constexpr size_t kStep = kLanes<float>;

  // A vector keeps its lanes below `kept`, and gets inputs in those from `low` to `high`, and zeros in the
  // rest.
  struct Move {
    int64_t from;  // lane 0's input in the first channel, which need not exist
    uint32_t to;
    uint8_t kept, low, high;
  };

  // For some lanes of the vector at `to`, whose lane 0 has the kernel's corner at (top, left).
  void add_moves(int64_t image, int64_t top, int64_t left, Span lanes, size_t to, Span taps) {
    const LuxSlide &y = shape_.y, &x = shape_.x;
    const auto first = static_cast<int64_t>(lanes.first),
               end = static_cast<int64_t>(lanes.first + lanes.count);
    size_t next = moves_.size();
    moves_.resize(next + taps.count);
    for_runs(taps, x.kernel, [&](size_t tap, size_t r, size_t s, size_t count) {
      const int64_t row = top + static_cast<int64_t>(r) * y.dilation;
      const bool inside = row >= 0 && row < y.in;
      const int64_t start = (image * shape_.in_channels * y.in + (inside ? row : 0)) * x.in;
      int64_t column = left + static_cast<int64_t>(s) * x.dilation;
      for (size_t i = 0; i < count; ++i, column += x.dilation) {
        int64_t low = first, high = inside ? end : first;
        while (low < high && column + low * x.stride < 0) ++low;
        while (low < high && column + (high - 1) * x.stride >= x.in) --high;
        moves_[next++] = {low < high ? start + column : 0, static_cast<uint32_t>(to + (tap + i) * kWidth),
                          static_cast<uint8_t>(first), static_cast<uint8_t>(low), static_cast<uint8_t>(high)};
      }
    });
  }

  // read(address) touches `reach` elements, so it cannot serve at the two ends of the input.
  template <class T, class Read>
  LUX_INLINE void gather(const T* input, Span channels, float* slab, int64_t reach, const Read& read) const {
    const int64_t last = shape_.batch * shape_.in_channels * shape_.y.in * shape_.x.in - reach;
    for_moves(channels, slab, [&](const Move& move, int64_t from) LUX_INLINE_LAMBDA {
      return from >= 0 && from <= last ? read(input + from) : lane_by_lane(input, move, from);
    });
  }

  template <class Read>
  LUX_INLINE void for_moves(Span channels, float* slab, const Read& read) const {
    const Tag<float> tag;
    const int64_t plane = shape_.y.in * shape_.x.in;
    for (size_t c = 0; c < channels.count; ++c, slab += taps_ * kWidth) {
      const int64_t channel = static_cast<int64_t>(channels.first + c) * plane;
      for (const Move& move : moves_) {
        const auto fresh = hn::AndNot(hn::FirstN(tag, move.low), hn::FirstN(tag, move.high));
        const Floats values = read(move, channel + move.from);
        float* to = slab + move.to;
        const Floats kept = move.kept == 0 ? hn::Zero(tag) : padded(load(to), Part{move.kept}, hn::Zero(tag));
        store(hn::IfThenElse(fresh, values, kept), to);
      }
    }
  }

  template <class T>
  [[gnu::noinline]] Floats lane_by_lane(const T* input, Move move, int64_t from) const {
    T values[kStep] = {};
    for (int64_t lane = move.low; lane < move.high; ++lane)
      values[lane] = input[from + lane * shape_.x.stride];
    return load(values);
  }

  const LuxConvolution& shape_;
  size_t depth_, taps_ = 0;
  std::vector<Move> moves_;
};

}  // namespace lux::cpu::LUX_LEVEL
