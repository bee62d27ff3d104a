// The NTT on any memory.
#include "backends/cuda/arrays.hpp"
#include "backends/cuda/polynomial/ntt_pass.cuh"
#include "backends/cuda/polynomial/polynomial.hpp"

namespace lux::cuda {
namespace {

template <class Prime>
class Transformer {
  using F = typename NttTables<Prime>::F;

 public:
  Transformer(Device& device, const LuxTransform& transform)
      : device_(device), tables_(transform, kMostTileBits), turn_(tables_.turn(transform)) {}

  // Queues the passes over `size` bytes. The addresses are aligned for uint4.
  void run(cudaStream_t stream, const uint8_t* input, uint8_t* output, size_t size) const {
    const Scratch<uint8_t> moved(device_, stream,
                                 input == output && tables_.passes.moves_columns() ? size : 0);
    uint8_t* to = moved.data() != nullptr ? moved.data() : output;
    for (const NttPass& pass : tables_.passes.list()) {
      launch(stream, pass, input, to, size / sizeof(F));
      input = std::exchange(to, output);
    }
  }

 private:
  // Little work gets small tiles, so that it reaches every multiprocessor.
  void launch(cudaStream_t stream, const NttPass& pass, const uint8_t* input, uint8_t* output,
              size_t count) const {
    constexpr uint32_t kLeastTileBits = 7;
    const size_t busy = 2 * device_.properties().multiProcessorCount;
    const uint32_t even_bits = std::bit_width(count / busy / 2);
    const uint32_t tile_bits = std::max(std::clamp(even_bits, kLeastTileBits, kMostTileBits), pass.row_bits);
    const size_t tiles = divide_up(count, size_t{1} << tile_bits);
    // A multiprocessor with several blocks runs the others while one waits, and they fit best if small.
    const uint32_t threads = std::min(1U << (tile_bits - 2), tiles > busy ? 128U : 256U);
    const uint32_t column_bits = tile_bits - pass.row_bits;
    const PassJob<F> job{pass.row_bits,
                         column_bits,
                         pass.before,
                         pass.after,
                         &pass == &tables_.passes.list().back(),
                         {pass.from, column_bits, threads, count},
                         {pass.to, column_bits, threads, count},
                         reinterpret_cast<const uint4*>(input),
                         reinterpret_cast<uint4*>(output),
                         tables_.steps(),
                         tables_.twists(),
                         turn_};
    pass_kernel<<<tiles, threads, 0, stream>>>(job);
    check_launch();
  }

  Device& device_;
  const NttTables<Prime> tables_;
  const TurnFactor<F> turn_;
};

}  // namespace

void ntt(LuxQueue& queue, const LuxTransform* transform, LuxBuffer input, LuxBuffer output) {
  with_prime(transform->field, [&]<class Prime>(Prime) {
    const Transformer<Prime> transformer(queue.device, *transform);
    run_arrays(queue, size_t{LUX_SCALAR_BYTES} << transform->bits, sizeof(uint4), input, output,
               [&](auto... arguments) { transformer.run(arguments...); });
  });
}

}  // namespace lux::cuda
