// Work along one axis. A line is cut into segments that fit the registers of some of a group's threads, which
// reduce it as a tree. The order of the sums depends only on the shape, the alignment and the size of a
// binding.
#pragma once

#include <bit>

#include "backends/webgpu/tensor/operations.hpp"

namespace lux::webgpu::tensor {

inline constexpr uint32_t kLineThreadBits = 8, kLineThreads = 1 << kLineThreadBits;
inline constexpr double kLineCost = 1500;

// The loads of one thread.
constexpr uint32_t slots_of(uint32_t width) { return width == 1 ? 16 : 32 / width; }

// One launch's array, as [outer, length, inner]. Its parts, one for each segment, are [outer, segments,
// inner].
struct Lines {
  uint32_t length, inner, segments, parts, lane_bits;
};

// Where a launch lies in the whole: its first element, part, line and column, and its elements and lines.
struct Stretch {
  size_t element, part, line, column, element_count, line_count;
  Lines lines;

  template <class View>
  View view(Device& device, const Elements& all) const {
    return all.view<View>(device, element, element_count);
  }
};

// One thread's elements of a segment.
template <uint32_t Width>
struct Share {
  static constexpr uint32_t kSlots = slots_of(Width);
  template <class Value>
  using Held = std::array<std::array<Value, Width>, kSlots>;

  Share(const Lines& all, uint32_t group, uint32_t own) : lines(all), thread(own) {
    const uint32_t spare_bits = kLineThreadBits - lines.lane_bits;
    const bool in_rows = lines.inner == 1;  // Neighbouring threads read neighbouring elements.
    lane = in_rows ? thread & (lanes() - 1) : thread >> spare_bits;
    apart = in_rows ? 1 : 1 << spare_bits;
    part = (group << spare_bits) + (in_rows ? thread >> lines.lane_bits : thread & (apart - 1));
    const uint32_t across = part % lines.inner, slice = part / lines.inner, outer = slice / lines.segments;
    line = outer * lines.inner + across;
    start = outer * lines.length * lines.inner + across;
    first = (slice % lines.segments * kSlots * lanes() + lane) * Width;
    end = part < lines.parts ? lines.length : 0;
  }

  uint32_t lanes() const { return 1 << lines.lane_bits; }
  bool leads() const { return lane == 0 && end != 0; }
  uint32_t column(uint32_t slot) const { return first + slot * lanes() * Width; }
  uint32_t index(uint32_t slot) const { return start + column(slot) * (Width == 1 ? lines.inner : 1); }
  bool has(uint32_t slot) const { return column(slot) < end; }

  // Calls body(slot) for each slot that has elements.
  template <class Body>
  void each(const Body& body) const {
    LUX_UNROLL
    for (uint32_t slot = 0; slot < kSlots; ++slot) {
      if (has(slot)) body(slot);
    }
  }

  // The other slots hold anything. Loads come four at a time with no branch between, and so overlap.
  template <class View>
  auto read(const View& view) const {
    std::array<typename View::Raw, kSlots> raw{};
    LUX_UNROLL
    for (uint32_t block = 0; block < kSlots; block += 4) {
      if (block != 0 && !has(block)) continue;
      LUX_UNROLL
      for (uint32_t slot = block; slot < block + 4; ++slot)
        raw[slot] = view.fetch(has(slot) ? index(slot) : 0);
    }
    return mapped(raw, [&](const auto& words) { return view.decode(words); });
  }

  // Merges term(value) over this thread's values, in four chains that start from `none`.
  template <class Value, class Result, class Term, class Merge>
  Result fold(const Held<Value>& held, Result none, const Term& term, const Merge& merge) const {
    Result chains[] = {none, none, none, none};
    each([&](uint32_t slot) {
      LUX_UNROLL
      for (uint32_t i = 0; i < Width; ++i) {
        Result& chain = chains[(slot * Width + i) % 4];
        chain = merge(chain, term(held[slot][i]));
      }
    });
    return merge(merge(chains[0], chains[1]), merge(chains[2], chains[3]));
  }

  // Merges a value of each thread of the segment, and gives all of them the result.
  template <class Result, class Merge>
  Result across(Result own, const Merge& merge) const {
    auto& results = workgroup<Result[kLineThreads]>();
    results[thread] = own;
    barrier();
    for (uint32_t gap = lanes() / 2; gap != 0; gap /= 2) {
      if (lane < gap) results[thread] = own = merge(own, results[thread + gap * apart]);
      barrier();
    }
    return results[thread - lane * apart];
  }

  Lines lines;
  uint32_t thread, lane, apart, part, line, start, first, end;
};

// How an array is cut into segments and launches. Unless `inner` is 1, [length, inner] fits one launch.
class Segments {
 public:
  Segments(const Device& device, LuxAxis axis, size_t element_size, uint32_t width)
      : outer_(axis.outer),
        length_(axis.length),
        inner_(axis.inner),
        most_(most_elements(device, element_size)) {
    // As few lanes as hold a line, if each read of a warp still takes whole sectors.
    const size_t loads = divide_up(length_, width), slots = slots_of(width);
    const size_t fewest = inner_ != 1 ? 1 : std::min<size_t>(loads, width == 1 ? 8 : 4);
    const size_t most = kLineThreads / std::min<size_t>(std::bit_ceil(inner_), 32);
    lanes_ = std::bit_ceil(std::clamp(divide_up(loads, slots), fewest, most));
    segment_ = lanes_ * slots * width;
  }

  // The shape of the parts.
  LuxAxis parts() const {
    return {static_cast<int64_t>(outer_), static_cast<int64_t>(count()), static_cast<int64_t>(inner_)};
  }
  size_t count() const { return divide_up(length_, segment_); }
  size_t line_count() const { return outer_ * inner_; }

  // Launches make(stretch) for each stretch.
  template <class Make>
  void launch(Device& device, const Make& make) const {
    const size_t slices = std::max<size_t>(most_ / (length_ * inner_), 1);
    const size_t columns = length_ <= most_ ? length_ : most_ - most_ % segment_;
    for (size_t outer = 0; outer < outer_; outer += slices) {
      for (size_t column = 0; column < length_; column += columns) {
        const size_t lines = std::min(slices, outer_ - outer) * inner_,
                     length = std::min(columns, length_ - column);
        const size_t segments = divide_up(length, segment_);
        const auto narrowed = [](auto... values) { return Lines{static_cast<uint32_t>(values)...}; };
        const Stretch stretch{
            .element = outer * length_ * inner_ + column,
            .part = outer * count() * inner_ + column / segment_,
            .line = outer * inner_,
            .column = column,
            .element_count = lines * length,
            .line_count = lines,
            .lines = narrowed(length, inner_, segments, lines * segments, std::countr_zero(lanes_))};
        for_groups(device, divide_up(lines * segments, kLineThreads / lanes_), make(stretch), kLineCost);
      }
    }
  }

 private:
  size_t outer_, length_, inner_, most_, lanes_, segment_;
};

// Reduces each segment to one result. A Rule has none(), term(value), merge(a, b) and result(merged).
template <class In, class Out, class Rule>
struct Fold {
  static constexpr uint32_t kThreads = kLineThreads;

  Lines lines;
  In in;
  Out out;
  Rule rule;

  void operator()(uint32_t group, uint32_t thread) const {
    const Share<In::kWidth> share(lines, group, thread);
    const auto term = [&](const auto& value) { return rule.term(value); };
    const auto merge = [&](const auto& a, const auto& b) { return rule.merge(a, b); };
    const auto merged = share.across(share.fold(share.read(in), rule.none(), term, merge), merge);
    if (share.leads()) store(out, share.part, {rule.result(merged)});
  }
};

template <class In, class Out, class Rule>
void fold_segments(Device& device, const Segments& segments, const Elements& in, const Elements& out,
                   const Rule& rule) {
  segments.launch(device, [&](const Stretch& at) {
    return Fold<In, Out, Rule>{at.lines, at.view<In>(device, in),
                               out.view<Out>(device, at.part, at.lines.parts), rule};
  });
}

// Whether wide views can read these rows.
inline bool suits_wide(LuxAxis axis, size_t width, std::initializer_list<Elements> operands) {
  return axis.inner == 1 && axis.length % width == 0 &&
         std::ranges::all_of(operands, [&](const Elements& operand) { return operand.is_aligned(width); });
}

// Columns that span more than a binding are copied out, some at a time.
struct Slab {
  Elements elements;
  LuxAxis axis;
  size_t first_element, first_line;
  Box back;  // from the slab to where it came from
};

inline bool needs_slabs(const Device& device, const Elements& in, LuxAxis axis) {
  return axis.inner > 1 && static_cast<size_t>(axis.length * axis.inner) > most_elements(device, in.size);
}

inline void for_slabs(Device& device, const Elements& in, LuxAxis axis,
                      const std::function<void(const Slab&)>& body) {
  const size_t length = axis.length, inner = axis.inner;
  const size_t widest = std::max<size_t>(most_elements(device, in.size) / length, 1);
  const Temporary slab(device, in, length * widest);
  for (size_t line = 0, width = 0; line < axis.outer * inner; line += width) {
    const size_t column = line % inner, first = (line - column) * length + column;
    width = std::min(widest, inner - column);
    copy_box(device, {{{length, {inner, 0, width}}, {width, {1, 0, 1}}}}, in + first, slab);
    body({slab,
          {1, axis.length, static_cast<int64_t>(width)},
          first,
          line,
          {{{length, {width, 0, inner}}, {width, {1, 0, 1}}}}});
  }
}

}  // namespace lux::webgpu::tensor
