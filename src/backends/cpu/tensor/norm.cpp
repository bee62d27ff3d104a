#include "backends/cpu/tensor/indexing.hpp"
#include "backends/cpu/tensor/kernels.hpp"
#include "backends/cpu/tensor/moments.hpp"

namespace lux::cpu::LUX_LEVEL {
namespace {

template <bool Centred, class T>
void norm_rows(const T* in, const T* gamma, const T* beta, T* out, size_t rows, size_t length, float eps) {
  const size_t batch = rows_per_batch(length);
  const float share = 1 / static_cast<float>(length);
  float means[kLanes<T>] = {}, residues[kLanes<T>] = {}, scales[kLanes<T>] = {};
  for (size_t done = 0; done < rows; done += batch, in += batch * length, out += batch * length) {
    const size_t count = std::min(batch, rows - done);
    const auto deviations = [&](size_t row, float mean) {
      return [line = in + row * length, mean](size_t i, auto used) LUX_INLINE_LAMBDA {
        return Centred ? load(line + i, used) - splat(mean) : load(line + i, used);
      };
    };
    for (size_t row = 0; Centred && row < count; ++row)
      means[row] = moments<T>(length, deviations(row, 0)).sum * share;
    for (size_t row = 0; row < count; ++row) {
      // The deviations' own mean is what rounding took from the row's, which matters if that is large.
      const auto deviation = deviations(row, means[row]);
      const Moments spread = moments<T>(length, [&](size_t i, auto used) LUX_INLINE_LAMBDA {
        __builtin_prefetch(out + row * length + i);
        return deviation(i, used);
      });
      residues[row] = Centred ? spread.sum * share : 0;
      scales[row] = spread.squares * share - residues[row] * residues[row];
    }
    store(splat(1.0F) / hn::Sqrt(at_least(load(scales), splat(0.0F)) + splat(eps)), scales);
    for (size_t row = 0; row < count; ++row) {
      const auto deviation = deviations(row, means[row]);
      const Floats scale = splat(scales[row]), correction = splat(residues[row] * scales[row]);
      generate(out + row * length, length, [&](size_t i, auto used) LUX_INLINE_LAMBDA {
        __builtin_prefetch(in + (batch + row) * length + i);
        const Floats y =
            Centred ? hn::MulSub(deviation(i, used), scale, correction) : deviation(i, used) * scale;
        if (!Centred || beta == nullptr) return gamma != nullptr ? y * load(gamma + i, used) : y;
        return hn::MulAdd(y, gamma != nullptr ? load(gamma + i, used) : splat(1.0F), load(beta + i, used));
      });
    }
  }
}

}  // namespace

void norm(LuxQueue*, LuxNorm kind, LuxDtype dtype, const void* in, const void* gamma, const void* beta,
          void* out, int64_t rows, int64_t length, float eps) {
  parallel_ranges(rows, grain_of(length), [&](size_t begin, size_t end) {
    Types::floats(dtype, [&]<class T>(std::type_identity<T>) {
      const auto run = kind == LUX_NORM_LAYER ? norm_rows<true, T> : norm_rows<false, T>;
      run(static_cast<const T*>(in) + begin * length, static_cast<const T*>(gamma),
          static_cast<const T*>(beta), static_cast<T*>(out) + begin * length, end - begin, length, eps);
    });
  });
}

// A few rows at a time, so that their sums are still in the cache for the norm.
void add_rms_norm(LuxQueue*, LuxDtype dtype, const void* in, const void* residual, const void* gamma,
                  void* sum, void* out, int64_t rows, int64_t length, float eps) {
  parallel_ranges(rows, grain_of(length), [&](size_t begin, size_t end) {
    Types::floats(dtype, [&]<class T>(std::type_identity<T>) {
      const size_t batch = rows_per_batch(length);
      for (size_t row = begin; row < end; row += batch) {
        const size_t first = row * length, count = std::min(batch, end - row);
        const T *a = static_cast<const T*>(in) + first, *b = static_cast<const T*>(residual) + first;
        T* sums = static_cast<T*>(sum) + first;
        generate(sums, count * length, [=](size_t i, auto used) LUX_INLINE_LAMBDA {
          return load(a + i, used) + load(b + i, used);
        });
        norm_rows<false, T>(sums, static_cast<const T*>(gamma), nullptr, static_cast<T*>(out) + first, count,
                            length, eps);
      }
    });
  });
}

}  // namespace lux::cpu::LUX_LEVEL
