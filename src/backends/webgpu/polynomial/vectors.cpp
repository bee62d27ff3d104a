// The calls on vectors, evaluation and division, and the family's table.
#include "backends/division_pieces.hpp"
#include "backends/webgpu/polynomial/polynomial.hpp"
#include "backends/webgpu/runtime/kernel.hpp"
#include "backends/webgpu/runtime/stage.hpp"

namespace lux::webgpu {
namespace polynomial {

using Integer = math::Limbs<uint32_t, kBytes / 4>;

inline Integer element(const uint8_t* array, uint32_t index) {
  return load_aligned<Integer>(array + index * kBytes);
}
inline void set_element(uint8_t* array, uint32_t index, const Integer& limbs) {
  store_aligned(array + index * kBytes, limbs);
}

struct Operands {
  LuxFieldOp op;
  LuxScalarForm form;
  const uint8_t *a, *b;
  uint8_t* output;
  uint32_t count;
};

template <class F>
struct Map {
  static constexpr uint32_t kThreads = 128;

  Operands job;

  // Scaling is a product whose second operands are all the same.
  void operator()(uint32_t i) const {
    const bool scales = job.op == LUX_FIELD_OP_SCALE;
    const auto b = [&] { return element(job.b, scales ? 0 : i); };
    set_element(job.output, i,
                mapped(scales ? LUX_FIELD_OP_MUL : job.op, job.form, element(job.a, i), b, F{}));
  }
};

// A thread's run is every element at a multiple of `threads` from its first.
template <class F>
struct Invert {
  Operands job;
  uint8_t* products;
  uint32_t threads;

  void operator()(uint32_t first) const {
    const auto at = [&](uint32_t i) { return first + i * threads; };
    invert_run<F>((job.count - 1 - first) / threads + 1, job.form,
                  [&](size_t i) { return element(job.a, at(i)); },
                  [&](size_t i, const Integer& limbs) { set_element(job.output, at(i), limbs); },
                  [&](size_t i, const F& product) { set_element(products, at(i), product.limbs); },
                  [&](size_t i) { return F{element(products, at(i))}; });
  }
};

inline constexpr uint32_t kRunBits = 4, kRunLength = 1U << kRunBits;
using Runs = HornerRuns<kRunLength>;

template <class F>
struct Horner {
  Runs level;
  bool in_place;  // A driver keeps a read ahead of a write only if they use one pointer.

  void operator()(uint32_t run) const {
    const F z = Scalars<F>::value(element(level.point, 0), level.form);
    const uint32_t first = run * kRunLength, left = static_cast<uint32_t>(level.count) - first;
    uint8_t* const quotient = in_place ? const_cast<uint8_t*>(level.coefficients) : level.quotient;
    const Integer value = level.run(
        z, run < level.carry_count() ? element(level.carries, run) : Integer{},
        [&](uint32_t i) { return i < left ? element(level.coefficients, first + i) : Integer{}; },
        [&](uint32_t i, const Integer& limbs) {
          if (i + 1 < left) set_element(quotient, first + i, limbs);
        });
    if (level.values != nullptr) set_element(level.values, run, value);
    if (run == 0 && level.next_point != nullptr)
      set_element(level.next_point, 0, math::squared(z, kRunBits).limbs);
  }
};

namespace {

template <class F>
void launch_map(Device& device, const Operands& job) {
  if (job.op != LUX_FIELD_OP_INVERT) return for_each(device, job.count, Map<F>{job}, 2 * kProductCost);
  // A thread takes kRun elements, unless that leaves a GPU idle.
  constexpr size_t kRun = 64, kInversion = 100;
  const size_t fewest = std::min<size_t>(job.count, device.is_software() ? 64 : 16384);
  const auto threads = static_cast<uint32_t>(std::max(fewest, divide_up(job.count, kRun)));
  const Scratch<uint8_t> products(device, job.count * kBytes);
  for_each(device, threads, Invert<F>{job, products.data(), threads}, (3 * kRun + kInversion) * kProductCost);
}

void divide(Device& device, LuxField field, const Runs& whole) {
  const auto launch_level = [&](const Runs& level) {
    with_prime(field, [&]<class Prime>(Prime) {
      const Horner<math::MontgomeryField<Prime, uint32_t>> task{level, level.quotient == level.coefficients};
      for_each(device, level.runs(), task, 2 * kRunLength * kProductCost);
    });
  };
  divide_in_runs(whole, launch_level, [&](size_t bytes) { return Scratch<uint8_t>(device, bytes); });
}

double vector_seconds(LuxQueue* queue, size_t count, uint32_t products) {
  const auto items = static_cast<double>(count);
  return expected_seconds(*queue, 3 * items * kBytes, items, (products + 0.5) * kProductCost, 4);
}

}  // namespace

void map_field(Device& device, LuxField field, LuxFieldOp op, LuxScalarForm form, LuxBuffer a, LuxBuffer b,
               LuxBuffer output) {
  constexpr size_t kInvertedBytes = size_t{128} << 20;
  const bool pairs = op < LUX_FIELD_OP_SCALE;
  const size_t bytes = !is_usable(a) || !is_usable(output) || (pairs && !is_usable(b)) ? kChunkBytes / 2
                       : op == LUX_FIELD_OP_INVERT                                     ? kInvertedBytes
                                                                                       : a.size;
  const size_t most = std::min(bytes / kBytes, device.most_items(kBytes));
  run_chunks(device, a.size / kBytes, most, [&](size_t first, size_t count, Stage& stage) {
    const auto part = [&](const LuxBuffer& array) { return slice(array, first * kBytes, count * kBytes); };
    const Operands job{op,
                       form,
                       stage.input(part(a), kAlignment),
                       stage.input(pairs ? part(b) : b, kAlignment),
                       stage.output(part(output), kAlignment),
                       static_cast<uint32_t>(count)};
    with_prime(field,
               [&]<class Prime>(Prime) { launch_map<math::MontgomeryField<Prime, uint32_t>>(device, job); });
  });
}

void divide_polynomial(Device& device, LuxField field, LuxBuffer coefficients, LuxScalars point,
                       LuxBuffer quotient, LuxBuffer remainder) {
  run_chunks(device, 1, 1, [&](size_t, size_t, Stage& stage) {
    const Scratch<uint8_t> unwanted(device, remainder.size == 0 ? kBytes : 0);
    Runs whole = Runs::of(coefficients, point, quotient, remainder);
    whole.point = stage.input(point.data, kAlignment);
    whole.values = remainder.size == 0 ? unwanted.data() : stage.output(remainder, kAlignment);
    const auto divide_whole = [&](const Runs& runs) { divide(device, field, runs); };
    if (is_usable(coefficients) && (quotient.size == 0 || is_usable(quotient)) &&
        whole.count <= device.most_items(kBytes)) {
      whole.coefficients = stage.input(coefficients);
      whole.quotient = stage.output(quotient);
      return divide_whole(whole);
    }
    const Scratch<uint8_t> room(device, piece_room(coefficients));
    divide_in_pieces(
        coefficients, whole, quotient, room.data(),
        [&](LuxBuffer to, LuxBuffer from) { copy(device, to, from); }, divide_whole);
  });
}

}  // namespace polynomial

extern const LuxPolynomialOps polynomial_ops{
    .size = sizeof(LuxPolynomialOps),
    .plan_ntt = queue_entry<polynomial::plan_ntt>,
    .fill_ntt = queue_entry<polynomial::fill_ntt>,
    .ntt = queue_entry<polynomial::ntt>,
    .map = queue_entry<polynomial::map_field>,
    .divide = queue_entry<polynomial::divide_polynomial>,
    .vector_seconds = polynomial::vector_seconds,
};

}  // namespace lux::webgpu
