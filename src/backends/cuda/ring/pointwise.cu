// The entries that have a thread for each word or factor.
#include <vector>

#include "backends/cuda/ring/ring.hpp"
#include "backends/cuda/runtime/pipeline.hpp"
#include "backends/cuda/runtime/thread_index.cuh"
#include "math/ring/residues.hpp"

namespace lux::cuda {
namespace {

using namespace math::ring;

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
  const Prime& prime = tables.primes[index / tables.prime_factors];
  size_t at = index % tables.prime_factors;
  uint32_t round = 0;
  for (; at >= tables.round_factors(round); ++round) at -= tables.round_factors(round);
  constexpr uint32_t kGroup = RingTables::kGroup, kNodes = RingTables::kNodes;
  const size_t subtree = at / (kGroup * kNodes) * kGroup + at % kGroup;
  const uint32_t slot = at / kGroup % kNodes + 1, within = 31 - __clz(slot),
                 depth = tables.depth(round) + within;
  const size_t place = (subtree << within) + slot - (1U << within);

  // The entries that pad the groups get factors too, which nothing reads.
  const uint64_t exponent = negacyclic ? reverse_bits((size_t{1} << depth) + place, tables.bits)
                                       : reverse_bits(2 * place, tables.bits);
  const Factor<uint64_t> factor =
      depth == 0 ? prime.top : prime.factor(prime.modulus.power_var(prime.root, exponent), prime.form);
  tables.factors[index * tables.factor_words] = factor.value;
  if (tables.factor_words == 2) tables.factors[2 * index + 1] = factor.companion;
}

__global__ void multiply_kernel(size_t count, RingTables tables, LuxRingSum sum) {
  const size_t index = thread_index(), element = size_t{tables.prime_count} << tables.bits;
  if (index >= count) return;
  const size_t item = (index >> tables.bits) / tables.prime_count, word = index - item * element;
  const size_t i = sum.columns == 1 ? item : item / sum.columns, column = item - i * sum.columns;
  const uint64_t* a = static_cast<const uint64_t*>(sum.a.data) + i * sum.rows * element + word;
  const uint64_t* b = static_cast<const uint64_t*>(sum.b.data) + word +
                      ((sum.shared ? 0 : i * sum.rows * sum.columns) + column) * element;
  uint64_t& out = static_cast<uint64_t*>(sum.out.data)[index];

  const Montgomery<uint64_t> field(tables.primes[word >> tables.bits]);
  uint64_t total = sum.accumulate ? field.reduce(out) : 0;
  LUX_NO_UNROLL
  for (size_t row = 0; row < sum.rows; ++row, a += element, b += sum.columns * element) {
    total = field.add(total, field.product(*a, *b));
  }
  out = total;
}

// Where word `index` of some polynomials lies in their elements, for the first prime.
__device__ size_t first_residue(const RingTables& tables, size_t index) {
  return index + ((index >> tables.bits) * (tables.prime_count - 1) << tables.bits);
}

__global__ void split_kernel(size_t count, RingTables tables, Modulus modulus, const uint64_t* words,
                             uint64_t* elements) {
  const size_t index = thread_index();
  if (index >= count) return;
  const auto value = static_cast<uint64_t>(modulus.centred(modulus.reduce(words[index])));
  elements += first_residue(tables, index);
  LUX_NO_UNROLL
  for (size_t i = 0; i < tables.prime_count; ++i)
    elements[i << tables.bits] = residue_of(tables.primes[i], value);
}

__global__ void join_kernel(size_t count, RingTables tables, Joiner joiner, bool accumulate,
                            const uint64_t* elements, uint64_t* words) {
  const size_t index = thread_index();
  if (index >= count) return;
  elements += first_residue(tables, index);
  const auto digits =
      joiner.digits<uint64_t>(tables.primes, [&](size_t i) { return elements[i << tables.bits]; });
  words[index] = joiner.value([&](size_t i) { return digits[i]; }, accumulate ? words[index] : 0);
}

}  // namespace

void fill_ring(LuxQueue& queue, const LuxRingTransform* transform) {
  const RingTables tables(*transform);
  std::vector<Prime> primes;
  for (size_t i = 0; i < tables.prime_count; ++i) {
    primes.push_back(make_prime(transform->primes, i, tables.bits, transform->negacyclic, transform->inverse,
                                tables.factor_words == 2 ? FactorForm::kShoup : FactorForm::kMontgomery));
  }
  copy(queue, transform->tables, describe(primes.data(), primes.size() * sizeof(Prime), LUX_MEMORY_HOST));
  if (tables.bits != 0) {
    launch(fill_kernel, queue, tables.prime_count * tables.prime_factors, tables, transform->negacyclic);
  }
  finish(queue);
}

void multiply_values(LuxQueue& queue, const LuxRingTransform* transform, const LuxRingSum* sum) {
  launch(multiply_kernel, queue, sum->out.size / 8, RingTables(*transform), *sum);
}

void split_words(LuxQueue& queue, const LuxRingTransform* transform, uint64_t modulus, LuxBuffer words,
                 LuxBuffer elements) {
  launch(split_kernel, queue, words.size / 8, RingTables(*transform), Modulus(modulus), words_of(words),
         words_of(elements));
}

void join_words(LuxQueue& queue, const LuxRingTransform* transform, uint64_t modulus, bool accumulate,
                LuxBuffer elements, LuxBuffer words) {
  launch(join_kernel, queue, words.size / 8, RingTables(*transform),
         Joiner(transform->primes, transform->prime_count, modulus), accumulate, words_of(elements),
         words_of(words));
}

}  // namespace lux::cuda
