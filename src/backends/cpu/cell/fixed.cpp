// Sums from a table of multiples. Neighbouring windows of one sum fill the lanes, and take their terms in
// affine additions that share an inversion.
#include "backends/cpu/cell/cell.hpp"
#include "backends/cpu/runtime/memory.hpp"
#include "common/host.hpp"
#include "math/field/batch_inverse.hpp"

namespace lux::cpu::LUX_LEVEL::cell {
namespace {

using math::Affine;
using math::Jacobian;
using Entry = StoredPoint<Curve, uint64_t>;

class TableSums {
  static constexpr size_t kVectors = kWindows / kWidth;  // to a sum
  // Enough additions to hide their inversion, in a part of the L2 cache.
  static constexpr size_t kMostPartials = 2048 / kWidth;

  // A sum of some terms of each lane's window, and the line from it to the next.
  struct Partial {
    Affine<Fp> sum;
    Fp run, slope;  // Until the inversion, the slope is the rise times the runs of the earlier partials.
  };

 public:
  explicit TableSums(const LuxTableSums& task) : task_(task) {}

  // At most kSumsTogether.
  void run(size_t first, size_t count) {
    vectors_ = count * kVectors;
    bool finite = true;
    for (size_t i = 0; i < count; ++i) {
      multiples_[i] = reinterpret_cast<const Entry*>(multiples_of(task_, first + i, 0));
      for (uint32_t base = 0; base < kBases; ++base) {
        digits_[i].set(base,
                       static_cast<const ScalarLimbs<uint64_t>*>(task_.scalars)[(first + i) * kBases + base]);
        finite = finite && is_zero(multiples_[i][base * kMultiples].y) == 0;
      }
    }
    const bool affine = finite && sum_by_chords();
    for (size_t v = 0; v < vectors_; ++v) {
      store_points(math::make_array<kWidth>([&](size_t lane) { return &windows_[v * kWidth + lane]; }),
                   affine ? to_jacobian(partials_[v].sum) : sum_in_every_case(v));
    }
    for (size_t i = 0; i < count; i += kWidth)
      weigh_windows(static_cast<Point*>(task_.out) + first, i, count);
  }

 private:
  // The entries of one term, for the windows of vector v.
  struct Entries {
    const Entry* multiples;
    const uint8_t* digits;

    const Entry* operator()(size_t lane) const {
      return multiples + WindowDigits::digit(uint64_t{digits[lane]}).index;
    }
  };

  Entries entries(size_t v, size_t term) const {
    return {multiples_[v / kVectors] + term % kBases * kMultiples,
            &digits_[v / kVectors].bytes[term][v % kVectors * kWidth]};
  }

  // It fetches those of a later one meanwhile, if there is one: the table is larger than the caches.
  LUX_OUTLINE Affine<Fp> term_of(size_t v, size_t term) const {
    constexpr size_t kAhead = kVectors < 4 ? 4 : kVectors;
    const bool wraps = v + kAhead >= vectors_;
    const Entries later =
        entries(wraps ? (v + kAhead) % vectors_ : v + kAhead, (term + wraps) % kWindowTerms);
    for (size_t lane = 0; lane < kWidth; ++lane) {
      __builtin_prefetch(&later(lane)->x);
      __builtin_prefetch(&later(lane)->y.limbs.back());
    }
    const Entries own = entries(v, term);
    const auto bytes = math::make_array<kWidth>([&](size_t lane) { return uint64_t{own.digits[lane]}; });
    return negated_if(WindowDigits::digit(std::bit_cast<WideLimb>(bytes)).negative,
                      from_words<Affine<Fp>>(load_each<WideLimb, Stored<Entry>::kWords>(own)));
  }

  // Leaves each vector's sum in its partial. It fails at equal or opposite points, which only a setup with a
  // known secret can bring about.
  bool sum_by_chords() {
    const size_t ways = std::min<size_t>(std::bit_floor(kMostPartials / vectors_), kBases),
                 count = ways * vectors_;
    for (size_t i = 0; i < count; ++i) partials_[i].sum = term_of(i % vectors_, i / vectors_);
    for (size_t term = ways; term < kWindowTerms; term += ways) {
      for (size_t i = 0; term == kBases && i < count; ++i) partials_[i].sum.x = turned(partials_[i].sum.x);
      runs_ = Fp::constant<math::kOne>();
      for (size_t way = 0; way < ways; ++way) {
        for (size_t v = 0; v < vectors_; ++v) begin(partials_[way * vectors_ + v], term_of(v, term + way));
      }
      if (!finish(count)) return false;
    }
    for (size_t half = count / 2; half >= vectors_; half /= 2) {
      runs_ = Fp::constant<math::kOne>();
      for (size_t i = 0; i < half; ++i) begin(partials_[i], partials_[half + i].sum);
      if (!finish(half)) return false;
    }
    return true;
  }

  LUX_OUTLINE void begin(Partial& partial, const Affine<Fp>& term) {
    partial.run = term.x - partial.sum.x;
    partial.slope = (term.y - partial.sum.y) * runs_;
    runs_ = runs_ * partial.run;
  }

  // A few partials take turns, and hide each other's latency.
  LUX_OUTLINE bool finish(size_t count) {
    using math::any;
    if (any(is_zero(runs_))) return false;
    Fp inverse = inverse_var(runs_);
    for (size_t end = count; end > 0; end -= kTurns) {
      Partial* const partials = &partials_[end - kTurns];
      std::array<Fp, kTurns> slopes, xs;
      for (size_t i = kTurns; i-- > 0;) {
        slopes[i] = partials[i].slope * inverse;
        inverse = inverse * partials[i].run;
      }
      for (size_t i = kTurns; i-- > 0;) xs[i] = square(slopes[i]);
      for (size_t i = kTurns; i-- > 0;)
        xs[i] = xs[i] - (partials[i].run + partials[i].sum.x + partials[i].sum.x);
      for (size_t i = kTurns; i-- > 0;) slopes[i] = slopes[i] * (partials[i].sum.x - xs[i]);
      for (size_t i = kTurns; i-- > 0;) partials[i].sum = {xs[i], slopes[i] - partials[i].sum.y};
    }
    return true;
  }
  static constexpr size_t kTurns = 2;
  static_assert(kVectors % kTurns == 0);

  static Fp turned(const Fp& x) { return x * Fp::constant<Curve::kBeta>(); }

  Jacobian<Fp> sum_in_every_case(size_t v) const {
    Jacobian<Fp> sum = Law::infinity();
    for (size_t term = 0; term < kWindowTerms; ++term) {
      if (term == kBases) sum.x = turned(sum.x);
      const Affine<Fp> point = term_of(v, term);
      Law::add_if_var(~is_infinity(point), sum, point);
    }
    return sum;
  }

  // With one of the sums from `first` in each lane.
  void weigh_windows(Point* out, size_t first, size_t count) const {
    const auto sum_of = [&](size_t lane) { return std::min(first + lane, count - 1); };
    const auto window = [&](uint32_t i) {
      return load_points(math::make_array<kWidth>(
          [&](size_t lane) -> const Point* { return &windows_[sum_of(lane) * kWindows + i]; }));
    };
    store_points(math::make_array<kWidth>([&](size_t lane) { return out + sum_of(lane); }),
                 weighed_windows<Law, Fp>(window));
  }

  const LuxTableSums& task_;
  size_t vectors_ = 0;
  std::array<const Entry*, kSumsTogether> multiples_{};
  const Scratch<WindowDigits> digits_{kSumsTogether};
  const Scratch<Partial> partials_{kMostPartials};
  const Scratch<Point> windows_{kSumsTogether * kWindows};
  Fp runs_{};  // the product of the partials' runs
};

// For a point in each lane.
void fill_multiples(const Entry* points, Entry* table, Jacobian<Fp>* multiples, Fp* inverses) {
  const auto point = load_lanes<Affine<Fp>>(points);
  const WideLimb infinite = is_infinity(point);
  const Fp one = Fp::constant<math::kOne>(), zero = Fp::constant<math::kZero>();
  multiples[0] = to_jacobian(point);
  const Jacobian<Fp> step = Law::doubled(multiples[0]);
  for (size_t i = 1; i < kMultiples; ++i) multiples[i] = Law::sum_var(multiples[i - 1], step);
  math::batch_inverse_var(
      kMultiples, [&](size_t i) { return select(infinite, one, multiples[i].z); }, inverses);
  for (size_t i = 0; i < kMultiples; ++i) {
    store_words(table + i,
                to_words(rescaled(multiples[i].x, multiples[i].y, select(infinite, zero, inverses[i]))),
                kWidth, LUX_TABLE_POINT_BYTES);
  }
}

}  // namespace

void fill_table(LuxQueue*, const void* points, size_t count, void* table) {
  parallel_ranges(count, kWidth, [&](size_t begin, size_t end) {
    const Scratch<Jacobian<Fp>> multiples(kMultiples);
    const Scratch<Fp> inverses(kMultiples);
    for (size_t i = begin; i < end; i += kWidth) {
      fill_multiples(static_cast<const Entry*>(points) + i, static_cast<Entry*>(table) + i * kMultiples,
                     multiples.data(), inverses.data());
    }
  });
}

void sum_table(LuxQueue*, const LuxTableSums* task) {
  parallel_ranges(task->count, kSumsTogether, [&](size_t begin, size_t end) {
    TableSums sums(*task);
    for (size_t first = begin; first < end; first += kSumsTogether) {
      sums.run(first, std::min(kSumsTogether, end - first));
    }
  });
}

}  // namespace lux::cpu::LUX_LEVEL::cell
