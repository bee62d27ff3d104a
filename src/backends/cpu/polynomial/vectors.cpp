// The calls on vectors and polynomials, with one element or one run of coefficients in each lane.
#include "backends/cpu/polynomial/polynomial.hpp"
#include "backends/cpu/runtime/memory.hpp"
#include "backends/cpu/wide_field.hpp"
#include "backends/field_vectors.hpp"
#include "common/buffer.hpp"

namespace lux::cpu::LUX_LEVEL {
namespace {

constexpr size_t kBytes = LUX_SCALAR_BYTES, kWidth = kLanes<WideLimb>, kGrain = 1024 * kWidth;

using Words = math::Limbs<WideLimb, 4>;

// Not a power of two, or the lanes' runs would all meet in one set of the cache.
constexpr size_t kRunLength = 126;
using Runs = HornerRuns<kRunLength>;

// The elements from `first`. Lanes past `end` repeat the last one.
[[gnu::noinline]] Words read_vector(const uint8_t* array, size_t first, size_t end) {
  return load_words<WideLimb, 4>(array + first * kBytes, end - first);
}

[[gnu::noinline]] void write_vector(uint8_t* array, size_t first, size_t end, const Words& limbs) {
  store_words(array + first * kBytes, limbs, end - first);
}

template <class F>
void invert(LuxScalarForm form, const uint8_t* a, uint8_t* output, size_t begin, size_t end) {
  const Scratch<F> products(divide_up(std::min(kGrain, end - begin), kWidth));
  for (size_t first = begin; first < end; first += kGrain) {
    invert_run<F>(
        divide_up(std::min(kGrain, end - first), kWidth), form,
        [&](size_t i) { return read_vector(a, first + i * kWidth, end); },
        [&](size_t i, const Words& limbs) { write_vector(output, first + i * kWidth, end, limbs); },
        [&](size_t i, const F& product) { products[i] = product; }, [&](size_t i) { return products[i]; });
  }
}

template <class F>
void run_lanes(const Runs& level, const F& z, size_t first_run) {
  // Element i of each lane's run, in an array of `end` elements with `stride` to a run.
  const auto read = [&](const uint8_t* array, size_t end, size_t stride, size_t i) {
    static constexpr std::array<uint8_t, kBytes> kZero{};
    return load_each<WideLimb, 4>([&](size_t lane) {
      const size_t at = (first_run + lane) * stride + i;
      return at < end ? array + at * kBytes : kZero.data();
    });
  };
  const auto write = [&](uint8_t* array, size_t end, size_t stride, size_t i, const Words& limbs) {
    std::array<uint8_t, kBytes> nowhere;
    const auto address = [&](size_t lane) {
      const size_t at = (first_run + lane) * stride + i;
      return at < end ? array + at * kBytes : nowhere.data();
    };
    store_each(address, limbs);
  };
  const Words value = level.run(
      z, read(level.carries, level.carry_count(), 1, 0),
      [&](size_t i) { return read(level.coefficients, level.count, kRunLength, i); },
      [&](size_t i, const Words& limbs) { write(level.quotient, level.count - 1, kRunLength, i, limbs); });
  if (level.values != nullptr) write_vector(level.values, first_run, level.runs(), value);
}

template <class Prime>
void run_level(const Runs& level) {
  using F = WideField<Prime>;
  const auto z = Scalars<HostField<Prime>>::value(load<math::Limbs<uint64_t, 4>>(level.point), level.form);
  if (level.next_point != nullptr) store(level.next_point, math::power_var(z, kRunLength));
  const F wide_z = broadcast<F>(z);
  parallel_ranges(level.runs(), 8 * kWidth, [&](size_t begin, size_t end) {
    for (size_t run = begin; run < end; run += kWidth) run_lanes(level, wide_z, run);
  });
}

}  // namespace

void map_field(LuxQueue*, LuxField field, LuxFieldOp op, LuxScalarForm form, LuxBuffer a, LuxBuffer b,
               LuxBuffer output) {
  with_prime(field, [&]<class Prime>(Prime) {
    using F = WideField<Prime>;
    const F factor = op == LUX_FIELD_OP_SCALE ? Scalars<F>::value(read_vector(bytes_of(b), 0, 1), form) : F{};
    parallel_ranges(a.size / kBytes, kGrain, [&](size_t begin, size_t end) {
      if (op == LUX_FIELD_OP_INVERT) return invert<F>(form, bytes_of(a), bytes_of(output), begin, end);
      for (size_t i = begin; i < end; i += kWidth) {
        const auto second = [&] { return read_vector(bytes_of(b), i, end); };
        write_vector(bytes_of(output), i, end,
                     mapped(op, form, read_vector(bytes_of(a), i, end), second, factor));
      }
    });
  });
}

void divide_polynomial(LuxQueue*, LuxField field, LuxBuffer coefficients, LuxScalars point,
                       LuxBuffer quotient, LuxBuffer remainder) {
  const Runs whole = Runs::of(coefficients, point, quotient, remainder);
  const auto launch = [&](const Runs& level) {
    with_prime(field, [&]<class Prime>(Prime) { run_level<Prime>(level); });
  };
  divide_in_runs(whole, launch, [](size_t bytes) { return Scratch<uint8_t>(bytes); });
}

// As measured on the host of docs/performance.md. Reading and writing cost about as much as a product.
double vector_seconds(LuxQueue*, size_t count, uint32_t products) {
  constexpr double kProduct = kWidth == 8 ? 6e-9 : kWidth == 4 ? 19e-9 : 30e-9;
  return kProduct * (products + 1) *
         static_cast<double>(std::min(count, std::max(kGrain, count / thread_count())));
}

}  // namespace lux::cpu::LUX_LEVEL
