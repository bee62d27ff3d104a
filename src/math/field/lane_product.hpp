// Montgomery products in vector lanes. lane_sum.hpp describes the Radix.
#pragma once

#include <bit>

#include "math/field/lane_sum.hpp"
#include "math/field/montgomery.hpp"

namespace lux::math {

// R is 2^(kCount kBits), at least 16 times the R of MontgomeryField.
template <class PrimeT, class RadixT>
struct MontgomeryLayout {
  using Prime = PrimeT;
  using Radix = RadixT;
  using Limb = typename Radix::Limb;

 private:
  static constexpr size_t kLeastBits = MontgomeryPrime<Prime>::kBits + 4;

 public:
  // Whole products of 30 bits leave a column room for 15, which is worth an early carry if it saves a limb.
  static constexpr size_t kCount = limbs_for(kLeastBits, Radix::kSplits ? Radix::kBits : 30);
  static constexpr size_t kBits = Radix::kSplits ? Radix::kBits : limbs_for(kLeastBits, kCount);
  static constexpr size_t kTop = kCount - 1;
  static constexpr Constant kR = Constant::power_of_two(kCount * kBits);
  using Digits = Limbs<Limb, kCount>;

  // The greatest product of two factors' weights whose result is below twice the modulus.
  static constexpr unsigned kRoom =
      std::min<uint64_t>((kR / Prime::kModulus).template digits<1>(64)[0] / 4, 1U << 16);
  // The whole products of digits that a column holds, beside its carries.
  static constexpr unsigned kColumnRoom = Radix::kSplits ? 0 : (1U << (64 - 2 * kBits)) - 1;

  // The same as kRoom, for the limbs of each of `terms` products: up to it they need no carries.
  static constexpr unsigned slack(unsigned terms) {
    return kColumnRoom < (terms + 1) * kCount ? 1 : (kColumnRoom - kCount) / (terms * kCount);
  }

  // Constants come from memory, as operands: a compiler would spend vector instructions on making them.
  template <std::array<uint64_t, kCount> Values>
  static LUX_INLINE const Digits& spread() {
    constexpr size_t kLanes = sizeof(Limb) / sizeof(uint64_t);
    alignas(Limb) static constexpr auto kTable =
        make_array<kCount * kLanes>([](size_t i) { return Values[i / kLanes]; });
    const void* table = &kTable;
    asm("" : "+r"(table) : "m"(kTable));
    return *static_cast<const Digits*>(table);
  }

  template <const Constant& Value>
  static LUX_INLINE const Digits& digits_of() {
    return spread<Value.template digits<kCount>(kBits)>();
  }

  static LUX_INLINE const Digits& modulus() { return digits_of<Prime::kModulus>(); }

  // Three times the modulus, with each lower limb at least a whole digit.
  template <unsigned Weight>
  static LUX_INLINE const Digits& bias() {
    constexpr Constant kOnes = Constant::power_of_two(kTop * kBits) - 1;
    constexpr auto kFloor = kOnes.digits<kCount>(kBits);
    constexpr auto kRest = ((Prime::kModulus << 1) + Prime::kModulus - kOnes).template digits<kCount>(kBits);
    return spread<make_array<kCount>([=](size_t i) { return Weight * (kFloor[i] + kRest[i]); })>();
  }
};

// Each gives digits, of a value below the modulus plus the sum of products over R.
template <class Layout>
class LaneProduct {
  using Radix = typename Layout::Radix;
  using Limb = typename Layout::Limb;
  using Digits = typename Layout::Digits;
  static constexpr size_t kBits = Layout::kBits, kCount = Layout::kCount;

 public:
  using Columns = Limbs<Limb, 2 * kCount>;

  static LUX_OUTLINE void product(Digits& result, const Digits& a, const Digits& b) {
    LaneProduct sum;
    sum.reduce(result, [&](size_t i) LUX_INLINE_LAMBDA { sum.add_row(i, 0, a, b[i], Layout::slack(1)); });
  }

  static LUX_OUTLINE void products(Digits& result, const Digits& a, const Digits& b, const Digits& c,
                                   const Digits& d) {
    LaneProduct sum;
    sum.reduce(result, [&](size_t i) LUX_INLINE_LAMBDA { sum.add_rows(i, Layout::slack(2), a, b, c, d); });
  }

  // The columns of a sum of products that two others share. The arguments are factors, two by two.
  template <class... Factors>
  static LUX_OUTLINE void unreduced(Columns& result, const Factors&... factors) {
    LaneProduct sum;
    unrolled<kCount>(
        [&](size_t i) LUX_INLINE_LAMBDA { sum.add_rows(i, Layout::slack(sizeof...(Factors)), factors...); });
    if constexpr (!Radix::kSplits)
      unrolled<2 * kCount - 1>([&](size_t k) LUX_INLINE_LAMBDA { sum.carry(k); });
    unrolled<2 * kCount>([&](size_t k) LUX_INLINE_LAMBDA { result[k] = sum.columns_[k]; });
  }

  // Those, and as many products again.
  template <class... Factors>
  static LUX_OUTLINE void products_onto(Digits& result, const Columns& shared, const Factors&... factors) {
    LaneProduct sum;
    const auto take = [&](size_t k) LUX_INLINE_LAMBDA { sum.columns_[k] = shared[k]; };
    unrolled<kCount>(take);
    sum.reduce(result, [&](size_t i) LUX_INLINE_LAMBDA {
      take(kCount + i);
      sum.add_rows(i, Layout::slack(sizeof...(Factors)), factors...);
    });
  }

  static LUX_OUTLINE void square(Digits& result, const Digits& a) {
    constexpr unsigned kSlack = Layout::slack(1);
    LaneProduct sum;
    if constexpr (Radix::kSplits) {  // Twice a digit is too wide for a factor.
      unrolled<kCount>([&](size_t i) LUX_INLINE_LAMBDA { sum.add_row(i, i + 1, a, a[i], kSlack); });
      unrolled<2 * kCount>([&](size_t k) LUX_INLINE_LAMBDA { sum.columns_[k] = shl<1>(sum.columns_[k]); });
    }
    sum.reduce(result, [&](size_t i) LUX_INLINE_LAMBDA {
      sum.add(2 * i, a[i], a[i], kSlack);
      if constexpr (!Radix::kSplits) sum.add_row(i, i + 1, a, a[i] + a[i], 2 * kSlack);
    });
  }

 private:
  // Adds a b, which is at most `weight` products of digits, to column k.
  LUX_INLINE void add(size_t k, const Limb& a, const Limb& b, unsigned weight) {
    if constexpr (Radix::kSplits) {
      columns_[k + 1] = Radix::add_high(columns_[k + 1], a, b);
    } else {
      if (loads_[k] + weight > Layout::kColumnRoom) {
        carry(k);
        loads_[k] = 0;
      }
      loads_[k] += weight;
    }
    columns_[k] = Radix::add_low(columns_[k], a, b);
  }

  // Adds b times the limbs of `a` from `first` on, with limb 0 at column k.
  LUX_INLINE void add_row(size_t k, size_t first, const Digits& a, const Limb b, unsigned weight) {
    // Each row reads `a` again: sixteen registers hold only the columns.
    const Digits* row = &a;
    if constexpr (!Radix::kSplits) asm volatile("" : "+r"(row));
    LUX_UNROLL
    for (size_t j = 0; j < kCount; ++j) {
      if (j >= first) add(k + j, (*row)[j], b, weight);
    }
  }

  // The rows of limb i of a b + ....
  template <class... Rest>
  LUX_INLINE void add_rows(size_t i, unsigned weight, const Digits& a, const Digits& b, const Rest&... rest) {
    add_row(i, 0, a, b[i], weight);
    if constexpr (sizeof...(Rest) != 0) add_rows(i, weight, rest...);
  }

  LUX_INLINE void carry(size_t k) {
    columns_[k + 1] = columns_[k + 1] + shr<kBits>(columns_[k]);
    columns_[k] = low_bits<kBits>(columns_[k]);
  }

  // Adds the multiple of the modulus that clears column k.
  LUX_INLINE void clear(size_t k, const Digits& modulus) {
    const Limb inverse = low_bits<kBits>(Limb(MontgomeryPrime<typename Layout::Prime>::kNegativeInverse));
    const Limb multiple = Radix::wrapped(columns_[k], inverse);
    if constexpr (Radix::kSplits) {
      // The low digit of the first product only rounds the column up.
      const Limb rounded = shr<kBits>(columns_[k] + Limb((uint64_t{1} << kBits) - 1));
      add_row(k, 1, modulus, multiple, 1);
      columns_[k + 1] = columns_[k + 1] + Radix::add_high(rounded, multiple, modulus[0]);
    } else {
      add_row(k, 0, modulus, low_bits<kBits>(multiple), 1);
      carry(k);
    }
  }

  // rows(i) adds those of limb i. Where registers allow they run ahead, off the clearing's critical path.
  template <class Rows>
  LUX_INLINE void reduce(Digits& result, const Rows& rows) {
    constexpr size_t kAhead = Radix::kSplits ? 1 : 0;
    const Digits& modulus = Layout::modulus();
    unrolled<kCount + kAhead>([&](auto i) LUX_INLINE_LAMBDA {
      if constexpr (i < kCount) rows(i);
      if constexpr (i + 1 > kAhead) clear(i - kAhead, modulus);
    });
    unrolled<kCount - 1>([&](size_t i) LUX_INLINE_LAMBDA { carry(kCount + i); });
    unrolled<kCount>([&](size_t i) LUX_INLINE_LAMBDA { result[i] = columns_[kCount + i]; });
  }

  Columns columns_ = zero_limbs<Limb, 2 * kCount>();
  std::array<unsigned, 2 * kCount> loads_{};  // known at compile time
};

}  // namespace lux::math
