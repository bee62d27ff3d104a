// Activations with their neighbouring step.
#include "backends/cpu/tensor/functions.hpp"
#include "backends/cpu/tensor/indexing.hpp"
#include "backends/cpu/tensor/kernels.hpp"

namespace lux::cpu::LUX_LEVEL {

void swiglu(LuxQueue*, LuxDtype dtype, const void* gate, const void* up, void* out, int64_t count) {
  parallel_ranges(count, kGrain, [&](size_t begin, size_t end) {
    Types::floats(dtype, [&]<class T>(std::type_identity<T>) {
      const T *gates = static_cast<const T*>(gate) + begin, *ups = static_cast<const T*>(up) + begin;
      generate(static_cast<T*>(out) + begin, end - begin, [=](size_t i, auto used) LUX_INLINE_LAMBDA {
        const Floats x = load(gates + i, used);
        return over_one_plus_exp(x, hn::Neg(x)) * load(ups + i, used);
      });
    });
  });
}

void bias_gelu(LuxQueue*, LuxDtype dtype, const void* in, const void* bias, void* out, int64_t rows,
               int64_t length) {
  Types::floats(dtype, [&]<class T>(std::type_identity<T>) {
    parallel_rows(rows, length, [&](size_t row) {
      const T *line = static_cast<const T*>(in) + row * length, *shifts = static_cast<const T*>(bias);
      generate(static_cast<T*>(out) + row * length, length, [=](size_t i, auto used) LUX_INLINE_LAMBDA {
        return gelu(load(line + i, used) + load(shifts + i, used));
      });
    });
  });
}

}  // namespace lux::cpu::LUX_LEVEL
