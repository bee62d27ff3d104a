#include "backends/cpu/tensor/elements.hpp"
#include "backends/cpu/tensor/indexing.hpp"
#include "backends/cpu/tensor/kernels.hpp"

namespace lux::cpu::LUX_LEVEL {
namespace {

template <class T>
void rotate(const T* in, const float* cos, const float* sin, T* out, size_t pairs) {
  const Prefetcher prefetch_ahead;
  for_vectors<T>(pairs, [&](size_t i, auto used) LUX_INLINE_LAMBDA {
    prefetch_ahead(out + 2 * i);
    const Floats x = load(in + i, used), y = load(in + pairs + i, used);
    const Floats c = load(cos + i, used), s = load(sin + i, used);
    store(storable<T>(hn::NegMulAdd(y, s, x * c)), out + i, used);
    store(storable<T>(hn::MulAdd(x, s, y * c)), out + pairs + i, used);
  });
}

}  // namespace

void rope(LuxQueue*, LuxDtype dtype, const void* in, const float* cos, const float* sin, void* out,
          LuxAxis heads) {
  const Axis axis(heads);
  const size_t dim = axis.inner, pairs = dim / 2;
  Types::floats(dtype, [&]<class T>(std::type_identity<T>) {
    parallel_rows(axis.outer * axis.length, dim, [&](size_t row) {
      const size_t angle = row % axis.length * pairs;
      rotate(static_cast<const T*>(in) + row * dim, cos + angle, sin + angle,
             static_cast<T*>(out) + row * dim, pairs);
    });
  });
}

}  // namespace lux::cpu::LUX_LEVEL
