// The schedule of an operation that rewrites each line from a summary of it. A line of one segment is read
// once. A longer one is read twice, and the summaries of its segments are merged in between.
//
// An Op has a Summary, with none() and merge(), and read(share), summarize(share, held) and
// finish(share, held, summary).
#pragma once

#include "backends/webgpu/tensor/lines.hpp"

namespace lux::webgpu::tensor {

template <class Summary>
struct Summaries {
  static constexpr uint32_t kWidth = 1;
  using Values = std::array<Summary, 1>;
  using Raw = Summary;

  void* data;
  LuxDtype dtype;

  Summary fetch(uint32_t index) const { return static_cast<const Summary*>(data)[index]; }
  void put(uint32_t index, const Summary& summary) const { static_cast<Summary*>(data)[index] = summary; }
  static Values decode(const Summary& summary) { return {summary}; }
  static Summary encode(const Values& values) { return values[0]; }
};

template <class Summary>
struct Merging {
  static Summary none() { return Summary::none(); }
  static Summary term(const Summary& summary) { return summary; }
  static Summary merge(const Summary& a, const Summary& b) { return Summary::merge(a, b); }
  static Summary result(const Summary& summary) { return summary; }
};

enum class Pass : uint32_t { kOnly, kFirst, kSecond };

template <class Op>
struct Normalize {
  static constexpr uint32_t kThreads = kLineThreads;
  using Summary = typename Op::Summary;

  Lines lines;
  Pass pass;
  Summaries<Summary> summaries;  // of the parts in the first pass, and of the lines in the second
  Op op;

  void operator()(uint32_t group, uint32_t thread) const {
    const Share<Op::kWidth> share(lines, group, thread);
    const auto held = op.read(share);
    const Summary summary = pass == Pass::kSecond ? summaries.fetch(share.end != 0 ? share.line : 0)
                                                  : share.across(op.summarize(share, held), Summary::merge);
    if (pass != Pass::kFirst) return op.finish(share, held, summary);
    if (share.leads()) summaries.put(share.part, summary);
  }
};

template <class Summary>
void merge_summaries(Device& device, const Elements& in, const Elements& out, LuxAxis axis) {
  const Segments segments(device, axis, in.size, 1);
  const bool last = segments.count() == 1;
  const Temporary parts(device, in, last ? 0 : segments.count() * segments.line_count());
  fold_segments<Summaries<Summary>, Summaries<Summary>>(device, segments, in, last ? out : parts,
                                                        Merging<Summary>{});
  if (!last) merge_summaries<Summary>(device, parts, out, segments.parts());
}

// make(stretch) gives the Op of one launch.
template <class Make>
void normalize(Device& device, LuxAxis axis, const Make& make) {
  using Op = decltype(make(Stretch{}));
  using Summary = typename Op::Summary;
  const Segments segments(device, axis, sizeof(float), Op::kWidth);
  const auto run = [&](Pass pass, const Elements& summaries) {
    segments.launch(device, [&](const Stretch& at) {
      const auto [first, count] = pass == Pass::kFirst
                                      ? std::array<size_t, 2>{at.part, at.lines.parts}
                                      : std::array{at.line, pass == Pass::kOnly ? 0 : at.line_count};
      return Normalize<Op>{at.lines, pass, summaries.view<Summaries<Summary>>(device, first, count),
                           make(at)};
    });
  };
  const Elements none(nullptr, sizeof(Summary));
  if (segments.count() == 1) return run(Pass::kOnly, none);
  const Temporary parts(device, none, segments.count() * segments.line_count());
  const Temporary merged(device, none, segments.line_count());
  run(Pass::kFirst, parts);
  merge_summaries<Summary>(device, parts, merged, segments.parts());
  run(Pass::kSecond, merged);
}

}  // namespace lux::webgpu::tensor
