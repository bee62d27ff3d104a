// If q is a prime with the roots, the products are those of its own transform. Otherwise they are taken over
// the integers, from their residues mod enough primes.
#include "api/ring/products.hpp"

#include <bit>

#include "api/ring/transform.hpp"
#include "common/host.hpp"

namespace lux::core {
namespace {

// Their product is more than twice the size of any sum.
uint32_t primes_for(const ProductShape& shape) {
  const size_t word_bits = std::bit_width(shape.q - 1);
  const size_t bits = (shape.digit_bits != 0 ? shape.digit_bits : word_bits) + word_bits - 1 +
                      std::countr_zero(shape.N) + std::bit_width(shape.rows - 1);
  return divide_up(bits + 1, kJoinedPrimeBits);
}

}  // namespace

ProductPlan::ProductPlan(const Route& where, const ProductShape& shape) : shape_(shape) {
  require_support(where.table, LUX_OP_RING);
  const uint32_t bits = std::countr_zero(shape.N), primes = primes_for(shape);
  forward_ = prime_transform(where, {bits, true, false}, shape.q);
  if (forward_) {
    inverse_ = prime_transform(where, {bits, true, true}, shape.q);
    return;
  }
  if (bits > kMostJoinedBits || primes > kMostJoinedPrimes) {
    fail(LUX_ERROR_OUT_OF_MEMORY, "polynomials of ", shape.N, " words are too large");
  }
  forward_ = joined_transform(where, {bits, true, false}, primes);
  inverse_ = joined_transform(where, {bits, true, true}, primes);
}

double ProductPlan::seconds(const Route& where, const ProductShape& shape, size_t count) {
  // Such a q is taken for a prime. Changing the form of the words costs about as much as transforming them.
  const size_t weight = ((shape.q - 1) & (2 * shape.N - 1)) == 0 ? 1 : 2 * primes_for(shape);
  const size_t polynomials = shape.rows * shape.columns + count * (shape.rows + shape.columns);
  return where.table.ring->seconds(where.handle(), std::countr_zero(shape.N), weight * polynomials, 6, 0);
}

Products::Products(const Steps& steps, ProductPlan plan, size_t most, Secrecy secrecy)
    : steps_(steps), plan_(std::move(plan)), secrecy_(secrecy) {
  const ProductShape& shape = plan_.shape_;
  const size_t element = plan_.forward_->element_bytes();
  const size_t each = byte_size(shape.rows + shape.columns, element, "the number of rows");
  const size_t fixed =
      byte_size(shape.rows, byte_size(shape.columns, element, "the number of columns"), "the number of rows");
  piece_ = std::clamp<size_t>(most, 1, ring_piece(steps, each));
  scratch_ = steps.allocate(fixed + piece_ * each);
}

Products::~Products() {
  const LuxBuffer scratch = scratch_.buffer();
  if (secrecy_ == Secrecy::kSecret) steps_.table.runtime->zero(steps_.handle(), scratch.data, scratch.size);
}

void Products::run(const LuxBuffer& a, const LuxBuffer& b, const LuxBuffer& out, size_t count,
                   bool accumulate) const {
  const auto& [N, q, rows, columns, digit_bits] = plan_.shape_;
  const RingTransform &forward = *plan_.forward_, &inverse = *plan_.inverse_;
  const LuxRingTransform* primes = forward.use_on(steps_);
  const LuxRingOps& ring = *steps_.table.ring;
  LuxQueue* const queue = steps_.handle();
  const size_t element = forward.element_bytes(), polynomial = 8 * N, fixed = rows * columns * element;
  const bool own_prime = primes->prime_count == 1 && primes->primes->modulus == q;
  const LuxBuffer scratch = scratch_.buffer(), b_values = slice(scratch, 0, fixed);

  for (size_t first = 0; first < count; first += piece_) {
    const size_t items = std::min(piece_, count - first);
    const LuxBuffer a_words = slice(a, first * rows * polynomial, items * rows * polynomial);
    const LuxBuffer words = slice(out, first * columns * polynomial, items * columns * polynomial);
    const LuxBuffer a_values = slice(scratch, fixed, items * rows * element);
    const LuxBuffer sums = slice(scratch, fixed + a_values.size, items * columns * element);

    // The values of b are made once, in the same launch as the first of a.
    const size_t kept = first == 0 ? 0 : fixed;
    const LuxBuffer fresh = slice(scratch, kept, fixed - kept + a_values.size);
    const LuxBuffer b_words = slice(b, 0, rows * columns * polynomial);
    if (own_prime && digit_bits == 0) {
      if (first == 0) forward.run(steps_, false, b_words, b_values);
      forward.run(steps_, false, a_words, a_values);
    } else {
      if (first == 0) check(ring.split(queue, primes, q, b_words, b_values));
      check(ring.split(queue, primes, digit_bits != 0 ? 0 : q, a_words, a_values));
      forward.run(steps_, false, fresh, fresh);
    }
    const LuxRingSum sum{items, rows, columns, true, false, a_values, b_values, sums};
    check(ring.multiply(queue, primes, &sum));
    const bool done = own_prime && !accumulate;
    inverse.run(steps_, false, sums, done ? words : sums);
    if (!done) check(ring.join(queue, primes, q, accumulate, sums, words));
  }
}

}  // namespace lux::core
