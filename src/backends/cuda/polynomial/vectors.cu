// The calls on vectors.
#include "backends/cuda/polynomial/polynomial.hpp"
#include "backends/field_vectors.hpp"

namespace lux::cuda {
namespace {

constexpr size_t kThreads = 128, kBytes = LUX_SCALAR_BYTES;

struct Operands {
  LuxFieldOp op;
  LuxScalarForm form;
  const uint8_t *a, *b;
  uint8_t* output;
  size_t count;
};

template <class F>
__global__ void __launch_bounds__(kThreads) map_kernel(Operands job) {
  using Integer = typename F::Integer;
  const F factor = job.op == LUX_FIELD_OP_SCALE ? Scalars<F>::value(load<Integer>(job.b), job.form) : F{};
  LUX_NO_UNROLL
  for (size_t i = blockIdx.x * kThreads + threadIdx.x; i < job.count; i += gridDim.x * kThreads) {
    const auto b = [&] { return load<Integer>(job.b + i * kBytes); };
    store(job.output + i * kBytes, mapped(job.op, job.form, load<Integer>(job.a + i * kBytes), b, factor));
  }
}

// A thread's run is every element at a multiple of the grid's size from its first.
template <class F>
__global__ void __launch_bounds__(kThreads) invert_kernel(Operands job, uint8_t* products) {
  using Integer = typename F::Integer;
  const uint32_t first = blockIdx.x * kThreads + threadIdx.x, threads = gridDim.x * kThreads;
  if (first >= job.count) return;
  const auto at = [&](uint32_t i) { return size_t{first + i * threads} * kBytes; };
  invert_run<F>((static_cast<uint32_t>(job.count) - 1 - first) / threads + 1, job.form,
                [&](size_t i) { return load<Integer>(job.a + at(i)); },
                [&](size_t i, const Integer& limbs) { store(job.output + at(i), limbs); },
                [&](size_t i, const F& product) { store_aligned(products + at(i), product); },
                [&](size_t i) { return load_aligned<F>(products + at(i)); });
}

// Each thread takes `Each` elements, unless that leaves a multiprocessor idle.
template <size_t Each>
size_t blocks_for(const Device& device, size_t count) {
  const size_t fewest = device.properties().multiProcessorCount;
  return std::min(divide_up(count, kThreads), std::max(fewest, divide_up(count, kThreads * Each)));
}

template <class F>
void launch(Stage& stage, const Operands& job) {
  if (job.op != LUX_FIELD_OP_INVERT) {
    map_kernel<F><<<blocks_for<4>(stage.device(), job.count), kThreads, 0, stage.stream()>>>(job);
    return;
  }
  const Scratch<uint8_t> products(stage.device(), stage.stream(), job.count * kBytes);
  invert_kernel<F>
      <<<blocks_for<32>(stage.device(), job.count), kThreads, 0, stage.stream()>>>(job, products.data());
}

}  // namespace

void map_field(LuxQueue& queue, LuxField field, LuxFieldOp op, LuxScalarForm form, LuxBuffer a, LuxBuffer b,
               LuxBuffer output) {
  constexpr size_t kInvertedBytes = size_t{128} << 20, kResidentBytes = size_t{1} << 32;
  const bool resident = all_on_device({a, b, output}), pairs = op < LUX_FIELD_OP_SCALE;
  const size_t step = !all_on_device({a, pairs ? b : a, output}) ? kChunkBytes / (pairs ? 4 : 2)
                      : op == LUX_FIELD_OP_INVERT                ? kInvertedBytes
                                                                 : kResidentBytes;
  run_chunks(queue, resident, divide_up(a.size, step), [&](size_t chunk, Stage& stage) {
    const size_t offset = chunk * step, size = std::min(step, a.size - offset);
    const Operands job{op,
                       form,
                       stage.input(slice(a, offset, size)),
                       stage.input(pairs ? slice(b, offset, size) : b),
                       stage.output(slice(output, offset, size)),
                       size / kBytes};
    with_prime(field,
               [&]<class Prime>(Prime) { launch<math::MontgomeryField<Prime, uint32_t>>(stage, job); });
  });
}

}  // namespace lux::cuda
