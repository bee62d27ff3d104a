// The kernels of ring_threads.hpp.
#include "backends/webgpu/ring/ring.hpp"
#include "backends/webgpu/ring/tile.hpp"
#include "backends/webgpu/runtime/kernel.hpp"

namespace lux::webgpu::ring {

// A group has 2^kTileBits words, and so several blocks if the polynomials are smaller. Those past the last
// block repeat it, and store nothing.
class PassBlock {
 public:
  PassBlock(const Pass& pass, uint32_t polynomials, uint32_t primes, uint32_t group, uint32_t thread)
      : thread_bits_(pass.upper.map.tile_bits - RingTables::kRoundBits), thread_(thread) {
    const uint32_t across = pass.bits - pass.upper.map.tile_bits, last = (polynomials << across) - 1;
    const uint32_t wanted = (group << (kTileBits - pass.upper.map.tile_bits)) + (thread >> thread_bits_);
    const uint32_t block = std::min(wanted, last);
    stores_ = wanted <= last;
    tile_ = pass.by_element ? block / polynomials : block & ((1U << across) - 1);
    polynomial_ = pass.by_element ? block % polynomials : block >> across;
    prime_ = polynomial_ % primes;
  }

  uint32_t thread() const { return thread_ & ((1U << thread_bits_) - 1); }
  uint32_t tile() const { return tile_; }
  uint32_t prime() const { return prime_; }
  uint32_t polynomial() const { return polynomial_; }

  static void load(ThreadWords& x, const uint64_t* first, size_t stride) {
    each_word([&](uint32_t i) { x[i] = first[i * stride]; });
  }
  void store(const ThreadWords& x, uint64_t* first, size_t stride) const {
    if (stores_) each_word([&](uint32_t i) { first[i * stride] = x[i]; });
  }

  void exchange(ThreadWords& x, uint32_t from, uint32_t to) const {
    hand_over(x, Places::of(thread_, from), Places::of(thread_, to));
  }
  template <uint32_t From, uint32_t To>
  void exchange(ThreadWords& x) const {
    exchange(x, From, To);
  }

  template <bool Back>
  void exchange_reversed(ThreadWords& x, uint32_t tile_bits) const {
    const auto own = static_cast<uint32_t>(reverse_bits(thread(), thread_bits_));
    const Places reversed((thread_ >> thread_bits_ << tile_bits) + own, thread_bits_);
    const auto reverse = [&] {
      const ThreadWords held = x;
      each_word([&](uint32_t i) { x[i] = held[reverse_bits(i, RingTables::kRoundBits)]; });
    };
    if (Back) {
      hand_over(x, Places::of(thread_, kValueLayout), reversed);
      barrier();
      reverse();
    } else {
      reverse();
      barrier();
      hand_over(x, reversed, Places::of(thread_, kValueLayout));
    }
  }

 private:
  using Places = TilePlaces<RingTables::kRoundBits>;

  // Workgroup memory holds half of each word. A thread starts by overwriting only what it last took.
  static void hand_over(ThreadWords& x, const Places& from, const Places& to) {
    auto& halves = workgroup<std::array<uint32_t, 1U << kTileBits>>();
    std::array<uint32_t, kThreadWords> low{};
    each_word([&](uint32_t i) { halves[from[i]] = x[i]; });
    barrier();
    each_word([&](uint32_t i) { low[i] = halves[to[i]]; });
    barrier();
    each_word([&](uint32_t i) { halves[from[i]] = x[i] >> 32; });
    barrier();
    each_word([&](uint32_t i) { x[i] = uint64_t{halves[to[i]]} << 32 | low[i]; });
  }

  uint32_t thread_bits_, thread_, tile_, polynomial_, prime_;
  bool stores_;
};

template <class Arithmetic, bool Inverse>
struct RunPass {
  static constexpr uint32_t kThreads = (1U << kTileBits) / kThreadWords;

  Pass pass;
  uint32_t polynomials, primes;

  void operator()(uint32_t group, uint32_t thread) const {
    PassThread<Arithmetic, Inverse, PassBlock>(pass, {pass, polynomials, primes, group, thread}).run();
  }
};

template <bool Inverse>
struct RunSmall {
  static constexpr uint32_t kThreads = kSmallWords;

  RingTables tables;
  const uint64_t* input;
  uint64_t* output;
  uint32_t words;
  bool natural;

  void operator()(uint32_t group, uint32_t thread) const {
    transform_small<Montgomery, Inverse>(tables, natural, input, output, words, group * kThreads + thread,
                                         workgroup<std::array<uint64_t, kSmallWords>>().data(),
                                         [] { barrier(); });
  }
};

namespace {

template <class Arithmetic, bool Inverse>
void launch_pass(Device& device, const Pass& pass, uint32_t polynomials, uint32_t primes) {
  const uint32_t stages = pass.partial.stages + RingTables::kRoundBits * pass.round_count;
  for_groups(device, divide_up(size_t{polynomials} << pass.bits, 1U << kTileBits),
             RunPass<Arithmetic, Inverse>{pass, polynomials, primes},
             kButterflyCost * stages * kThreadWords / 2);
}

template <class Arithmetic>
auto in_direction(bool inverse) {
  return inverse ? launch_pass<Arithmetic, true> : launch_pass<Arithmetic, false>;
}

template <bool Inverse>
void launch_small(Device& device, RingTables tables, bool natural, const uint64_t* input, uint64_t* output,
                  uint32_t words) {
  tables.factors = window(device, tables.factors, tables.prime_count * tables.prime_factors);
  for_groups(device, divide_up(words, kSmallWords), RunSmall<Inverse>{tables, input, output, words, natural},
             2 * kButterflyCost * (tables.bits + 1));
}

}  // namespace

RingArithmetic arithmetic_on(const Device& device, const LuxRingTransform& transform) {
  const RingArithmetic best = arithmetic_of(transform);
  const size_t factor_bytes = best == RingArithmetic::kShoup ? sizeof(Shoup::Entry) : sizeof(uint64_t);
  const bool has_passes =
      transform.bits > kSmallBits && factor_bytes << transform.bits <= device.binding_bytes();
  return has_passes ? best : RingArithmetic::kMontgomery;
}

void queue_transform(Device& device, const LuxRingTransform& transform, bool natural, uint32_t first_prime,
                     uint32_t primes, const uint64_t* input, uint64_t* output, size_t count) {
  RingTables tables = tables_on(device, transform);
  tables.primes = window(device, tables.primes + first_prime, primes);
  tables.factors += first_prime * tables.prime_factors * tables.factor_words;
  tables.prime_count = primes;
  const size_t words = count * primes << tables.bits;
  if (tables.bits <= kSmallBits) {
    return (transform.inverse ? launch_small<true> : launch_small<false>)(device, tables, natural, input,
                                                                          output, words);
  }
  PassChain chain(transform, tables, natural, input == output);
  const Scratch<uint64_t> room(device, chain.moves ? words : 0);
  chain.connect(input, room.data(), output);
  const RingArithmetic arithmetic = arithmetic_on(device, transform);
  const auto run = arithmetic == RingArithmetic::kShoup        ? in_direction<Shoup>(chain.inverse)
                   : arithmetic == RingArithmetic::kMontgomery ? in_direction<Montgomery>(chain.inverse)
                                                               : in_direction<Goldilocks>(chain.inverse);
  for (Pass& pass : chain.passes) {
    const size_t factors = (primes - 1) * pass.prime_factors + pass.own_factors;
    pass.factors = window(device, pass.factors, factors * tables.factor_words);
    run(device, pass, count * primes, primes);
  }
}

}  // namespace lux::webgpu::ring
