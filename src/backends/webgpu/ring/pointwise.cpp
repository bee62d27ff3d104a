// The entries that have a thread for each word or factor. Where one item is larger than a binding, a run of
// one polynomial's words stands for an element of a smaller ring.
#include "backends/ring_words.hpp"
#include "backends/webgpu/ring/ring.hpp"
#include "backends/webgpu/runtime/kernel.hpp"

namespace lux::webgpu::ring {

// Entries from `first` of the first prime's on. They belong to one prime, or to several whole ones.
struct MakeFactors {
  static constexpr uint32_t kThreads = 128;

  RingTables tables;
  uint64_t first;
  bool negacyclic;

  void operator()(uint32_t item) const {
    const auto each = static_cast<uint32_t>(std::min<size_t>(tables.prime_factors, UINT32_MAX));
    tables.make_factor(tables.primes[item / each], negacyclic, first + item % each,
                       tables.factors + size_t{item} * tables.factor_words);
  }
};

template <class Task>
struct EachWord {
  static constexpr uint32_t kThreads = 256;

  Task task;

  void operator()(uint32_t item) const { task(item); }
};

namespace {

constexpr double kProductCost = 100;

// `primes` primes from `first` on.
Elements elements_of(Device& device, const LuxRingTransform& transform, uint32_t bits, size_t first,
                     uint32_t primes) {
  return {window(device, Elements::of(transform).primes + first, primes), bits, primes};
}

// Of a run whose words for every prime of a join fit a binding.
uint32_t run_bits(const Device& device, const LuxRingTransform& transform) {
  const size_t most = device.most_items(sizeof(uint64_t) * math::ring::kMostJoined);
  return std::min<uint32_t>(transform.bits, std::bit_width(most) - 1);
}

LuxBuffer part(Device& device, const LuxBuffer& buffer, size_t first, size_t count) {
  return describe(words_at(device, buffer, first, count), count * sizeof(uint64_t), LUX_MEMORY_DEVICE);
}

void launch_sum(Device& device, const Elements& shape, const LuxRingSum& sum) {
  for_each(device, sum.out.size / sizeof(uint64_t), EachWord<MultiplyValues>{{shape, sum}},
           kProductCost * static_cast<double>(sum.rows + 1));
}

// out = (out +) a b, for the elements with these numbers.
void multiply_by_runs(Device& device, const LuxRingTransform& transform, const LuxRingSum& sum, size_t a,
                      size_t b, size_t out, bool accumulate) {
  const uint32_t bits = run_bits(device, transform);
  const size_t element = size_t{transform.prime_count} << transform.bits, run = size_t{1} << bits;
  for (size_t word = 0; word < element; word += run) {
    launch_sum(
        device, elements_of(device, transform, bits, word >> transform.bits, 1),
        {1, 1, 1, false, accumulate, part(device, sum.a, a * element + word, run),
         part(device, sum.b, b * element + word, run), part(device, sum.out, out * element + word, run)});
  }
}

// Calls use(shape, residues, words, count of words) for pieces of the polynomials in `words` and of their
// `elements`, which it reads or else writes.
template <class Use>
void for_residues(Device& device, const LuxRingTransform& transform, const LuxBuffer& words,
                  const LuxBuffer& elements, bool reads, const Use& use) {
  const size_t total = words.size / sizeof(uint64_t), primes = transform.prime_count;
  const size_t whole = device.most_items(element_bytes(transform)) << transform.bits;
  const uint32_t bits = whole != 0 ? transform.bits : run_bits(device, transform);
  const Elements shape = elements_of(device, transform, bits, 0, primes);
  const size_t most = whole != 0 ? whole : size_t{1} << bits;
  const Scratch<uint64_t> packed(device, whole != 0 ? 0 : primes * most);
  for (size_t first = 0; first < total; first += most) {
    const size_t count = std::min(most, total - first);
    const auto move = [&] {
      for (size_t i = 0; whole == 0 && i < primes; ++i) {
        const LuxBuffer own = part(device, packed.buffer(), i * count, count);
        const LuxBuffer given = part(
            device, elements, Elements::of(transform).first_residue(first) + (i << transform.bits), count);
        reads ? copy(device, own, given) : copy(device, given, own);
      }
    };
    if (reads) move();
    use(shape, whole != 0 ? words_at(device, elements, first * primes, count * primes) : packed.data(),
        words_at(device, words, first, count), count);
    if (!reads) move();
  }
}

}  // namespace

void fill(Device& device, const LuxRingTransform* transform) {
  const RingTables tables = tables_on(device, *transform);
  const std::vector<Prime> primes = tables.constants(*transform);
  copy(device, transform->tables, describe(primes.data(), primes.size() * sizeof(Prime), LUX_MEMORY_HOST));
  const size_t each = tables.prime_factors, most = device.most_items(sizeof(uint64_t) * tables.factor_words);
  for (size_t first = 0, count = 0; first < primes.size() * each; first += count) {
    count = each <= most ? std::min(most / each * each, primes.size() * each - first)
                         : std::min(most, each - first % each);
    MakeFactors task{tables, first % each, transform->negacyclic};
    task.tables.primes = window(device, tables.primes + first / each, divide_up(count, each));
    task.tables.factors =
        window(device, tables.factors + first * tables.factor_words, count * tables.factor_words);
    for_each(device, count, task, 2 * kProductCost * (tables.bits + 1));
  }
  device.finish();
}

void multiply(Device& device, const LuxRingTransform* transform, const LuxRingSum* sum) {
  const size_t element = size_t{transform->prime_count} << transform->bits;
  const size_t rows = sum->rows, columns = sum->columns,
               fitting = device.most_items(element_bytes(*transform));
  if (rows * columns > fitting) {
    for (size_t out = 0; out < sum->count * columns; ++out) {
      for (size_t row = 0, i = out / columns; row < rows; ++row) {
        multiply_by_runs(device, *transform, *sum, i * rows + row,
                         ((sum->shared ? 0 : i * rows) + row) * columns + out % columns, out,
                         sum->accumulate || row != 0);
      }
    }
    return;
  }
  const size_t most = fitting / (sum->shared ? std::max(rows, columns) : rows * columns),
               b_words = rows * columns * element;
  for (size_t first = 0; first < sum->count; first += most) {
    LuxRingSum some = *sum;
    some.count = std::min(most, sum->count - first);
    some.a = part(device, sum->a, first * rows * element, some.count * rows * element);
    some.b = sum->shared ? part(device, sum->b, 0, b_words)
                         : part(device, sum->b, first * b_words, some.count * b_words);
    some.out = part(device, sum->out, first * columns * element, some.count * columns * element);
    launch_sum(device, elements_of(device, *transform, transform->bits, 0, transform->prime_count), some);
  }
}

void split(Device& device, const LuxRingTransform* transform, uint64_t modulus, LuxBuffer words,
           LuxBuffer elements) {
  for_residues(device, *transform, words, elements, false,
               [&](const Elements& shape, auto* to, const auto* from, size_t count) {
                 for_each(device, count,
                          EachWord<SplitWords>{{shape, math::ring::Modulus(modulus), from, to}},
                          kProductCost * (shape.prime_count + 1));
               });
}

void join(Device& device, const LuxRingTransform* transform, uint64_t modulus, bool accumulate,
          LuxBuffer elements, LuxBuffer words) {
  const math::ring::Joiner joiner(transform->primes, transform->prime_count, modulus);
  for_residues(device, *transform, words, elements, true,
               [&](const Elements& shape, const auto* from, auto* to, size_t count) {
                 for_each(device, count, EachWord<JoinWords>{{shape, joiner, accumulate, from, to}},
                          kProductCost * (shape.prime_count + 2));
               });
}

}  // namespace lux::webgpu::ring
