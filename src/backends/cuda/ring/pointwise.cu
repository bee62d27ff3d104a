// The entries that have a thread for each word or factor.
#include <vector>

#include "backends/cuda/ring/ring.hpp"
#include "backends/cuda/runtime/pipeline.hpp"
#include "backends/cuda/runtime/thread_index.cuh"
#include "backends/ring_words.hpp"

namespace lux::cuda {
namespace {

constexpr uint32_t kThreads = 256;

template <class Kernel, class... Arguments>
void launch(Kernel kernel, LuxQueue& queue, size_t count, Arguments... arguments) {
  kernel<<<divide_up(count, kThreads), kThreads, 0, queue.stream>>>(count, arguments...);
  check_launch();
}

uint64_t* words_of(const LuxBuffer& buffer) { return static_cast<uint64_t*>(buffer.data); }

__global__ void fill_kernel(size_t count, RingTables tables, bool negacyclic) {
  const size_t index = thread_index();
  if (index >= count) return;
  tables.make_factor(tables.primes[index / tables.prime_factors], negacyclic, index % tables.prime_factors,
                     tables.factors + index * tables.factor_words);
}

template <class Task>
__global__ void word_kernel(size_t count, Task task) {
  const size_t index = thread_index();
  if (index < count) task(index);
}

}  // namespace

void fill_ring(LuxQueue& queue, const LuxRingTransform* transform) {
  const RingTables tables(*transform);
  const std::vector<Prime> primes = tables.constants(*transform);
  copy(queue, transform->tables, describe(primes.data(), primes.size() * sizeof(Prime), LUX_MEMORY_HOST));
  if (tables.bits != 0) {
    launch(fill_kernel, queue, tables.prime_count * tables.prime_factors, tables, transform->negacyclic);
  }
  finish(queue);
}

void multiply_values(LuxQueue& queue, const LuxRingTransform* transform, const LuxRingSum* sum) {
  launch(word_kernel<MultiplyValues>, queue, sum->out.size / 8,
         MultiplyValues{Elements::of(*transform), *sum});
}

void split_words(LuxQueue& queue, const LuxRingTransform* transform, uint64_t modulus, LuxBuffer words,
                 LuxBuffer elements) {
  launch(word_kernel<SplitWords>, queue, words.size / 8,
         SplitWords{Elements::of(*transform), math::ring::Modulus(modulus), words_of(words),
                    words_of(elements)});
}

void join_words(LuxQueue& queue, const LuxRingTransform* transform, uint64_t modulus, bool accumulate,
                LuxBuffer elements, LuxBuffer words) {
  const math::ring::Joiner joiner(transform->primes, transform->prime_count, modulus);
  launch(word_kernel<JoinWords>, queue, words.size / 8,
         JoinWords{Elements::of(*transform), joiner, accumulate, words_of(elements), words_of(words)});
}

}  // namespace lux::cuda
