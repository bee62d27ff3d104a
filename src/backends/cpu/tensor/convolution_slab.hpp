// Gathers a slab of the matrix that the weights multiply. A column is an output pixel, counted through all
// images, and a row is a channel and a tap: a place in the kernel.
#pragma once

#include <lux/gpu/plugin/tensor.h>

#include <algorithm>
#include <vector>

#include "backends/cpu/tensor/elements.hpp"

namespace lux::cpu::LUX_LEVEL {

struct Span {
  size_t first, count;
};

// Calls body(done, run, place, count) for each part of `span` that lies in one run of `length`.
template <class Body>
LUX_INLINE void for_runs(Span span, size_t length, const Body& body) {
  size_t run = span.first / length, place = span.first % length;
  for (size_t done = 0; done < span.count; ++run, place = 0) {
    const size_t count = std::min(length - place, span.count - done);
    body(done, run, place, count);
    done += count;
  }
}

// Every channel is gathered by the same moves, so they are worked out once. A move writes a whole vector,
// whose end the next may overwrite: a row of the slab needs a spare one.
class SlabGatherer {
 public:
  SlabGatherer(const LuxConvolution& shape, size_t pitch) : shape_(shape), pitch_(pitch) {}

  void aim(Span columns, Span taps) {
    const LuxSlide &y = shape_.y, &x = shape_.x;
    moves_.clear();
    taps_ = taps.count;
    lowest_ = highest_ = 0;
    for_runs(columns, x.out, [&](size_t column, size_t line, size_t pixel, size_t count) {
      const int64_t image = static_cast<int64_t>(line) / y.out;
      const int64_t top = static_cast<int64_t>(line) % y.out * y.stride - y.padding;
      const int64_t left = static_cast<int64_t>(pixel) * x.stride - x.padding;
      for_runs(taps, x.kernel, [&](size_t tap, size_t r, size_t s, size_t across) {
        for (size_t i = 0; i < across; ++i) {
          add_moves(image, top + static_cast<int64_t>(r) * y.dilation,
                    left + static_cast<int64_t>(s + i) * x.dilation, (tap + i) * pitch_ + column,
                    static_cast<int64_t>(count));
        }
      });
    });
  }

  // The rows are the taps of one channel after another.
  template <class T>
  void gather(const T* input, Span channels, float* slab) const {
    const int64_t plane = shape_.y.in * shape_.x.in, stride = shape_.x.stride;
    const int64_t last = shape_.batch * shape_.in_channels * plane - stride * kStep;
    for (size_t c = 0; c < channels.count; ++c, slab += taps_ * pitch_) {
      const int64_t first = static_cast<int64_t>(channels.first + c) * plane;
      // A whole vector cannot be read at the two ends of the input.
      const bool inner = first + lowest_ >= 0 && first + highest_ <= last;
      // A run is too short for the processor to fetch ahead, so a later channel's is asked for.
      const int64_t ahead = first + highest_ + 2 * plane <= last ? 2 * plane : 0;
      const auto copy = [&](auto used) LUX_INLINE_LAMBDA {
        run_moves(slab, [&](const Move& move) LUX_INLINE_LAMBDA {
          const int64_t from = first + move.from;
          if (inner) __builtin_prefetch(input + from + ahead);
          return inner || (from >= 0 && from <= last) ? load(input + from, used)
                                                      : lane_by_lane(input, from, move);
        });
      };
      if (stride == 1) {
        copy(Whole{});
      } else if (stride == 2) {
        copy(Alternate<false>{});
      } else {
        run_moves(slab, [&](const Move& move) { return lane_by_lane(input, first + move.from, move); });
      }
    }
  }

 private:
  static constexpr int64_t kStep = kLanes<float>;

  // The lanes from `low` to `high` get inputs, and the others zeros.
  struct Move {
    int64_t from;  // lane 0's input in the first channel, which need not exist
    uint32_t to;
    uint8_t low, high;
    hn::Mask<Tag<float>> lanes;
  };

  // For `count` columns of the slab from `to`, the first of which has the input at (row, column).
  LUX_INLINE void add_moves(int64_t image, int64_t row, int64_t column, size_t to, int64_t count) {
    const LuxSlide &y = shape_.y, &x = shape_.x;
    const bool inside = row >= 0 && row < y.in;
    int64_t low = 0, high = inside ? count : 0;
    while (low < high && column + low * x.stride < 0) ++low;
    while (low < high && column + (high - 1) * x.stride >= x.in) --high;
    const int64_t start = inside ? (image * shape_.in_channels * y.in + row) * x.in + column : 0;
    for (int64_t i = 0; i < count; i += kStep) {
      Move& move = moves_.emplace_back();
      move.low = static_cast<uint8_t>(std::clamp<int64_t>(low - i, 0, kStep));
      move.high = static_cast<uint8_t>(std::clamp<int64_t>(high - i, 0, kStep));
      move.from = move.low < move.high ? start + i * x.stride : 0;
      move.to = static_cast<uint32_t>(to + i);
      move.lanes = hn::AndNot(hn::FirstN(Tag<float>{}, move.low), hn::FirstN(Tag<float>{}, move.high));
      lowest_ = std::min(lowest_, move.from);
      highest_ = std::max(highest_, move.from);
    }
  }

  template <class Read>
  LUX_INLINE void run_moves(float* slab, const Read& read) const {
    for (const Move& move : moves_) store(hn::IfThenElseZero(move.lanes, read(move)), slab + move.to);
  }

  template <class T>
  [[gnu::noinline]] Floats lane_by_lane(const T* input, int64_t from, const Move& move) const {
    T values[kStep] = {};
    for (int64_t lane = move.low; lane < move.high; ++lane)
      values[lane] = input[from + lane * shape_.x.stride];
    return load(values);
  }

  const LuxConvolution& shape_;
  size_t pitch_, taps_ = 0;
  std::vector<Move> moves_;
  int64_t lowest_ = 0, highest_ = 0;  // of their `from`
};

}  // namespace lux::cpu::LUX_LEVEL
