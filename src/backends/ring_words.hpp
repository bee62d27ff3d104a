// The entries of plugin/ring.h for which a GPU has a thread for each word. A task's `index` counts the words
// of its output, or of its plain polynomials.
#pragma once

#include "backends/ring_tables.hpp"
#include "math/ring/residues.hpp"

namespace lux::ring {

struct Elements {
  const Prime* primes;
  uint32_t bits, prime_count;

  static Elements of(const LuxRingTransform& transform) {
    return {RingTables(transform).primes, transform.bits, transform.prime_count};
  }

  // Where word `index` of some polynomials lies in their elements, for the first prime.
  LUX_INLINE size_t first_residue(size_t index) const {
    return index + ((index >> bits) * (prime_count - 1) << bits);
  }
};

struct MultiplyValues {
  Elements shape;
  LuxRingSum sum;

  template <class Index>
  LUX_INLINE void operator()(Index index) const {
    const auto rows = static_cast<Index>(sum.rows), columns = static_cast<Index>(sum.columns);
    const Index element = Index{shape.prime_count} << shape.bits;
    const Index item = (index >> shape.bits) / shape.prime_count, word = index - item * element;
    const Index i = columns == 1 ? item : item / columns, column = item - i * columns;
    const uint64_t* a = static_cast<const uint64_t*>(sum.a.data) + (i * rows * element + word);
    const uint64_t* b = static_cast<const uint64_t*>(sum.b.data) +
                        (word + ((sum.shared ? 0 : i * rows * columns) + column) * element);
    uint64_t& out = static_cast<uint64_t*>(sum.out.data)[index];

    const math::ring::Montgomery<uint64_t> field(shape.primes[word >> shape.bits]);
    uint64_t total = sum.accumulate ? field.reduce(out) : 0;
    LUX_NO_UNROLL
    for (Index row = 0; row < rows; ++row, a += element, b += size_t{columns} * element) {
      total = field.add(total, field.product(*a, *b));
    }
    out = total;
  }
};

struct SplitWords {
  Elements shape;
  math::ring::Modulus modulus;
  const uint64_t* words;
  uint64_t* elements;

  LUX_INLINE void operator()(size_t index) const {
    const auto value = static_cast<uint64_t>(modulus.centred(modulus.reduce(words[index])));
    uint64_t* residues = elements + shape.first_residue(index);
    LUX_NO_UNROLL
    for (size_t i = 0; i < shape.prime_count; ++i)
      residues[i << shape.bits] = math::ring::residue_of(shape.primes[i], value);
  }
};

struct JoinWords {
  Elements shape;
  math::ring::Joiner joiner;
  bool accumulate;
  const uint64_t* elements;
  uint64_t* words;

  LUX_INLINE void operator()(size_t index) const {
    const uint64_t* residues = elements + shape.first_residue(index);
    const auto digits =
        joiner.digits<uint64_t>(shape.primes, [&](size_t i) { return residues[i << shape.bits]; });
    words[index] = joiner.value([&](size_t i) { return digits[i]; }, accumulate ? words[index] : 0);
  }
};

}  // namespace lux::ring
