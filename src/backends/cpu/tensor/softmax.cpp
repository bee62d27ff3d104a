// A NaN need not survive the search for the maximum: it reaches every result through the sum.
#include <bit>

#include "backends/cpu/runtime/memory.hpp"
#include "backends/cpu/tensor/functions.hpp"
#include "backends/cpu/tensor/indexing.hpp"
#include "backends/cpu/tensor/kernels.hpp"
#include "backends/cpu/tensor/moments.hpp"

namespace lux::cpu::LUX_LEVEL {
namespace {

// What a row's sum becomes for its last pass.
template <bool Logarithm>
LUX_INLINE void to_factors(float* sums) {
  store(Logarithm ? log(load(sums)) : splat(1.0F) / load(sums), sums);
}

template <bool Logarithm, class T>
void softmax_rows(const T* in, T* out, size_t rows, size_t length) {
  const size_t batch = rows_per_batch(length), pitch = round_up(length, kLanes<T>);
  const Scratch<float> scratch(Logarithm ? 0 : batch * pitch);
  float* const all_powers = scratch.data();
  Floats tops[kLanes<T>];
  float factors[kLanes<T>] = {};
  for (size_t done = 0; done < rows; done += batch, in += batch * length, out += batch * length) {
    const size_t count = std::min(batch, rows - done);
    for (size_t row = 0; row < count; ++row) tops[row] = row_maximum(in + row * length, length);
    for (size_t row = 0; row < count; ++row) {
      const size_t first = row * length;
      const Floats top = tops[row];
      const auto power = [&](size_t i, auto used) LUX_INLINE_LAMBDA {
        // This pass is bound by arithmetic, so memory has time for what the next two need.
        __builtin_prefetch(out + first + i);
        __builtin_prefetch(in + batch * length + first + i);
        const Floats value = normal_exp(load(in + first + i, used) - top);
        if (!Logarithm) store(value, all_powers + row * pitch + i);
        return value;
      };
      factors[row] = moments<std::conditional_t<Logarithm, T, float>>(length, power).sum;
    }
    to_factors<Logarithm>(factors);
    for (size_t row = 0; row < count; ++row) {
      const Floats top = tops[row], factor = splat(factors[row]);
      generate(out + row * length, length, [&](size_t i, auto used) LUX_INLINE_LAMBDA {
        if constexpr (Logarithm) return load(in + row * length + i, used) - top - factor;
        return load(all_powers + row * pitch + i, used) * factor;
      });
    }
  }
}

constexpr size_t kStrip = 1024;

// Along each of `width` columns, at most kStrip. A few rows are taken at a time, so memory is read in order.
// `powers` has room for all their elements.
template <bool Logarithm, class T>
void softmax_columns(const T* in, T* out, size_t length, size_t stride, size_t width, float* powers) {
  constexpr size_t kRows = 8;
  alignas(kCacheLine) float tops[kStrip], sums[kStrip], excesses[kStrip];
  // A strip's rows are too short for the hardware to prefetch.
  const auto read = [&](size_t row, size_t i, auto used) LUX_INLINE_LAMBDA {
    __builtin_prefetch(in + (row + kRows) * stride + i, 0, 2);
    return load(in + row * stride + i, used);
  };
  const auto for_blocks = [&](const auto& body) LUX_INLINE_LAMBDA {
    for (size_t row = 0; row < length; row += kRows) {
      const size_t end = std::min(length, row + kRows);
      for_vectors<T>(width, [&](size_t i, auto used) LUX_INLINE_LAMBDA { body(i, row, end, used); });
    }
  };
  for_blocks([&](size_t i, size_t row, size_t end, auto used) LUX_INLINE_LAMBDA {
    Floats top = row == 0 ? splat(-kInfinity) : load(tops + i);
    for (; row < end; ++row) top = hn::Max(top, read(row, i, used));
    store(top, tops + i);
  });
  for_blocks([&](size_t i, size_t first, size_t end, auto used) LUX_INLINE_LAMBDA {
    const Floats top = load(tops + i), zero = splat(0.0F);
    Floats block = zero;
    for (size_t row = first; row < end; ++row) {
      const Floats power = normal_exp(read(row, i, used) - top);
      if (!Logarithm) store(power, powers + row * width + i, used);
      block = block + power;
    }
    // Kahan's summation of the blocks.
    const Floats before = first == 0 ? zero : load(sums + i);
    const Floats added = first == 0 ? block : block - load(excesses + i), after = before + added;
    store(after - before - added, excesses + i);
    store(after, sums + i);
  });
  for (size_t i = 0; i < width; i += kLanes<T>) to_factors<Logarithm>(sums + i);
  for_blocks([&](size_t i, size_t row, size_t end, auto used) LUX_INLINE_LAMBDA {
    const Floats top = load(tops + i), factor = load(sums + i);
    for (; row < end; ++row) {
      const size_t at = row * stride + i;
      __builtin_prefetch(out + at + kRows * stride, 0, 2);
      store(Logarithm ? read(row, i, used) - top - factor : load(powers + row * width + i, used) * factor,
            out + at, used);
    }
  });
}

template <bool Logarithm, class T>
void softmax_of(const T* in, T* out, Axis axis) {
  if (axis.inner == 1) {
    parallel_ranges(axis.outer, grain_of(2 * axis.length), [&](size_t begin, size_t end) {
      softmax_rows<Logarithm>(in + begin * axis.length, out + begin * axis.length, end - begin, axis.length);
    });
    return;
  }
  // A strip should stay in the L2 cache, but not be so narrow that its rows are slow to fetch.
  const size_t widest = std::clamp(std::bit_floor(kGrain / axis.length), size_t{256}, kStrip);
  const size_t shares = divide_up(thread_count(), axis.outer);
  const size_t width = std::min({widest, axis.inner, round_up(divide_up(axis.inner, shares), kCacheLine)});
  const size_t strips = divide_up(axis.inner, width);
  parallel_ranges(axis.outer * strips, grain_of(2 * axis.length * width), [&](size_t begin, size_t end) {
    const Scratch<float> powers(Logarithm ? 0 : axis.length * width);
    for (size_t i = begin; i < end; ++i) {
      const size_t column = i % strips * width, first = i / strips * axis.length * axis.inner + column;
      softmax_columns<Logarithm>(in + first, out + first, axis.length, axis.inner,
                                 std::min(width, axis.inner - column), powers.data());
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
