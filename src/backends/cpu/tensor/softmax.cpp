// A NaN need not survive the search for the maximum: it reaches every result through the sum.
#include "backends/cpu/runtime/memory.hpp"
#include "backends/cpu/tensor/functions.hpp"
#include "backends/cpu/tensor/indexing.hpp"
#include "backends/cpu/tensor/kernels.hpp"
#include "backends/cpu/tensor/moments.hpp"

namespace lux::cpu::LUX_LEVEL {
namespace {

template <class T>
LUX_INLINE Floats row_maximum(const T* in, size_t length) {
  constexpr size_t kStep = 4 * kLanes<T>;
  const Floats lowest = splat(-kInfinity);
  Floats top = lowest;
  size_t done = 0;
  for (; done + kStep <= length; done += kStep) {
    const auto at = [&](size_t way) LUX_INLINE_LAMBDA { return load(in + done + way * kLanes<T>); };
    top = hn::Max(top, hn::Max(hn::Max(at(0), at(1)), hn::Max(at(2), at(3))));
  }
  for_vectors<T>(length - done, [&](size_t i, auto used) LUX_INLINE_LAMBDA {
    top = hn::Max(top, padded(load(in + done + i, used), used, lowest));
  });
  return hn::MaxOfLanes(Tag<T>{}, top);
}

// `powers` has room for a row, in whole vectors.
template <bool Logarithm, class T>
void softmax_rows(const T* in, T* out, size_t rows, size_t length, float* powers) {
  for (size_t row = 0; row < rows; ++row, in += length, out += length) {
    const Floats top = row_maximum(in, length);
    const Floats sum = splat(moments(length, [&](size_t i, auto used) LUX_INLINE_LAMBDA {
                               // This pass is bound by arithmetic, so memory has time for what the next two
                               // need.
                               __builtin_prefetch(out + i);
                               __builtin_prefetch(in + length + i);
                               const Floats power = normal_exp(load(in + i, used) - top);
                               if (!Logarithm) store(power, powers + i);
                               return power;
                             }).sum);
    const Floats factor = Logarithm ? log(sum) : splat(1.0F) / sum;
    for_vectors<T>(length, [&](size_t i, auto used) LUX_INLINE_LAMBDA {
      store(Logarithm ? load(in + i, used) - top - factor : load(powers + i) * factor, out + i, used);
    });
  }
}

constexpr size_t kStrip = 1024;

// Along each of `width` columns, at most kStrip. A few rows are taken at a time, so memory is read in order.
template <bool Logarithm, class T>
void softmax_columns(const T* in, T* out, size_t length, size_t stride, size_t width) {
  constexpr size_t kRows = 8;
  alignas(kCacheLine) float tops[kStrip], sums[kStrip], excesses[kStrip];
  const auto for_blocks = [&](const auto& body) LUX_INLINE_LAMBDA {
    for (size_t row = 0; row < length; row += kRows) {
      const size_t begin = row * stride, end = std::min(length, row + kRows) * stride;
      for_vectors<T>(width, [&](size_t i, auto used) LUX_INLINE_LAMBDA { body(i, begin + i, end, used); });
    }
  };
  for (size_t i = 0; i < width; i += kLanes<T>) {
    store(splat(-kInfinity), tops + i);
    store(splat(0.0F), sums + i);
    store(splat(0.0F), excesses + i);
  }
  for_blocks([&](size_t i, size_t at, size_t end, auto used) LUX_INLINE_LAMBDA {
    Floats top = load(tops + i);
    for (; at < end; at += stride) top = hn::Max(top, load(in + at, used));
    store(top, tops + i);
  });
  for_blocks([&](size_t i, size_t at, size_t end, auto used) LUX_INLINE_LAMBDA {
    // Kahan's summation of the blocks.
    const Floats top = load(tops + i), before = load(sums + i);
    Floats block = splat(0.0F);
    for (; at < end; at += stride) block = block + normal_exp(load(in + at, used) - top);
    const Floats added = block - load(excesses + i), after = before + added;
    store(after - before - added, excesses + i);
    store(after, sums + i);
  });
  for (size_t i = 0; i < width; i += kLanes<T>) {
    store(Logarithm ? log(load(sums + i)) : splat(1.0F) / load(sums + i), sums + i);
  }
  for_blocks([&](size_t i, size_t at, size_t end, auto used) LUX_INLINE_LAMBDA {
    const Floats top = load(tops + i), factor = load(sums + i);
    for (; at < end; at += stride) {
      const Floats gap = load(in + at, used) - top;
      store(Logarithm ? gap - factor : normal_exp(gap) * factor, out + at, used);
    }
  });
}

template <bool Logarithm, class T>
void softmax_of(const T* in, T* out, Axis axis) {
  if (axis.inner == 1) {
    parallel_ranges(axis.outer, grain_of(2 * axis.length), [&](size_t begin, size_t end) {
      const Scratch<float> powers(Logarithm ? 0 : round_up(axis.length, kLanes<T>));
      const size_t first = begin * axis.length;
      softmax_rows<Logarithm>(in + first, out + first, end - begin, axis.length, powers.data());
    });
    return;
  }
  const size_t shares = divide_up(thread_count(), axis.outer);
  const size_t width = std::min(kStrip, round_up(divide_up(axis.inner, shares), kCacheLine));
  const size_t strips = divide_up(axis.inner, width);
  const size_t grain = grain_of(2 * axis.length * std::min(width, axis.inner));
  parallel_ranges(axis.outer * strips, grain, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      const size_t column = i % strips * width, first = i / strips * axis.length * axis.inner + column;
      softmax_columns<Logarithm>(in + first, out + first, axis.length, axis.inner,
                                 std::min(width, axis.inner - column));
    }
  });
}

}  // namespace

void softmax(LuxQueue*, bool logarithm, LuxDtype dtype, const void* in, void* out, LuxAxis axis) {
  Types::floats(dtype, [&]<class T>(std::type_identity<T>) {
    const auto run = logarithm ? softmax_of<true, T> : softmax_of<false, T>;
    run(static_cast<const T*>(in), static_cast<T*>(out), Axis(axis));
  });
}

}  // namespace lux::cpu::LUX_LEVEL
