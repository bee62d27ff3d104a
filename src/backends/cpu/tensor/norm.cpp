#include <cmath>

#include "backends/cpu/tensor/indexing.hpp"
#include "backends/cpu/tensor/kernels.hpp"
#include "backends/cpu/tensor/moments.hpp"

namespace lux::cpu::LUX_LEVEL {
namespace {

template <bool Centred, class T>
void norm_rows(const T* in, const T* gamma, const T* beta, T* out, size_t rows, size_t length, float eps) {
  const float share = 1 / static_cast<float>(length);
  for (size_t row = 0; row < rows; ++row, in += length, out += length) {
    const auto element = [&](size_t i, auto used) LUX_INLINE_LAMBDA { return load(in + i, used); };
    const Floats mean = splat(Centred ? moments(length, element).sum * share : 0);
    const auto deviation = [&](size_t i, auto used) LUX_INLINE_LAMBDA {
      return Centred ? element(i, used) - mean : element(i, used);
    };
    // The deviations' own mean is what rounding took from the row's, which matters if that is large.
    const Moments spread = moments(length, deviation);
    const float residue = Centred ? spread.sum * share : 0;
    const float variance = std::max(spread.squares * share - residue * residue, 0.0F);
    const Floats scale = splat(1 / std::sqrt(variance + eps));
    for_vectors<T>(length, [&](size_t i, auto used) LUX_INLINE_LAMBDA {
      __builtin_prefetch(in + length + i);
      Floats y = (deviation(i, used) - splat(residue)) * scale;
      if (gamma != nullptr) y = y * load(gamma + i, used);
      if (Centred && beta != nullptr) y = y + load(beta + i, used);
      store(y, out + i, used);
    });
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

}  // namespace lux::cpu::LUX_LEVEL
