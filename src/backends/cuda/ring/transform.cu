// Launches a transform's passes.
#include "backends/cuda/ring/pass.cuh"
#include "backends/cuda/ring/small.cuh"
#include "backends/cuda/runtime/memory.hpp"

namespace lux::cuda {
namespace {

// Whether a pass may start before the kernel ahead of it ends: it must have been compiled to wait for that.
struct EarlyStart {
  explicit EarlyStart(Device&) {
    cudaFuncAttributes attributes{};
    check(cudaFuncGetAttributes(&attributes, pass_kernel<DeviceGoldilocks, false>), "load a kernel");
    allowed = attributes.ptxVersion >= 90;
  }
  bool allowed;
};

void launch(void (*kernel)(Pass), Device& device, cudaStream_t stream, const Pass& pass, uint32_t elements,
            uint32_t primes) {
  const uint32_t words = 1U << pass.upper.map.tile_bits, tiles = 1U << (pass.bits - pass.upper.map.tile_bits);
  cudaLaunchAttribute early{.id = cudaLaunchAttributeProgrammaticStreamSerialization,
                            .val = {.programmaticStreamSerializationAllowed = 1}};
  const cudaLaunchConfig_t config{
      pass.by_element ? dim3(elements, tiles, primes) : dim3(tiles, elements, primes),
      words / kThreadWords,
      8 * padded(words),
      stream,
      &early,
      device.shared<EarlyStart>().allowed ? 1U : 0U};
  check(cudaLaunchKernelEx(&config, kernel, pass), "launch a kernel");
}

template <class Arithmetic>
void queue_passes(Device& device, cudaStream_t stream, const LuxRingTransform& transform, bool natural,
                  const uint64_t* input, uint64_t* output, size_t count) {
  const RingTables tables(transform);
  const size_t words = count * tables.prime_count << tables.bits;
  if (tables.bits <= kSmallBits) {
    const auto kernel = transform.inverse ? small_kernel<Arithmetic, true> : small_kernel<Arithmetic, false>;
    kernel<<<divide_up(words, kSmallWords), kSmallWords, 0, stream>>>(tables, natural, input, output, words);
    return check_launch();
  }
  PassChain chain(transform, tables, natural, input == output);
  const Scratch<uint64_t> room(device, stream, chain.moves ? words : 0);
  chain.connect(input, room.data(), output);
  for (const Pass& pass : chain.passes) {
    launch(chain.inverse ? pass_kernel<Arithmetic, true> : pass_kernel<Arithmetic, false>, device, stream,
           pass, count, tables.prime_count);
  }
}

}  // namespace

void queue_transform(Device& device, cudaStream_t stream, const LuxRingTransform& transform, bool natural,
                     const uint64_t* input, uint64_t* output, size_t count) {
  const RingArithmetic arithmetic = arithmetic_of(transform);
  const auto run = arithmetic == RingArithmetic::kShoup        ? queue_passes<DeviceShoup>
                   : arithmetic == RingArithmetic::kMontgomery ? queue_passes<DeviceMontgomery>
                                                               : queue_passes<DeviceGoldilocks>;
  run(device, stream, transform, natural, input, output, count);
}

}  // namespace lux::cuda
