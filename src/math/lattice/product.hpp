// Inner products of polynomials: the rows of a matrix times one vector. It asks of a Machine:
//
//   table<Table>()                 the address of a constant array
//   kEntrySize                     the distance of a matrix's entries, in coefficients
//   load(spectrum, w)              word w of a spectrum that lies in memory in the standards' order
//   add_products(sum, a, b)        adds each lane's product
//   add_pairs(sum, a, even, odd)   adds the inner products of each two lanes of a with `even` and with `odd`
//   swapped(a)                     each even lane swapped with the next
#pragma once

#include "math/lattice/ntt.hpp"

namespace lux::math::lattice {

// One word of the vector's spectrum, ready for many products. For a residue b0 + b1 X modulo X^2 - gamma,
// that is (b0, b1 gamma) and (b1, b0), which give the product's two coefficients.
template <class M>
struct alignas(M::Ring::kLeaf * sizeof(typename M::Word)) Factor {
  std::array<typename M::Word, M::Ring::kLeaf> words;
};

// One part of the Multiplier of 1 and of gamma for each of ML-KEM's residues.
template <bool Quotients>
inline constexpr auto kGammas = [] {
  std::array<KemRing::Scalar, kDegree> parts{};
  for (size_t i = 0; i < kDegree; ++i) {
    const int64_t gamma = power<KemRing>(zeta<KemRing>(i / 2), 2) * KemRing::kRoot % KemRing::kModulus;
    const auto both = multiplier<KemRing>(i % 2 == 0 ? 1 : gamma);
    parts[i] = Quotients ? both.quotient : both.value;
  }
  return parts;
}();

// A vector of transformed polynomials, in a work area of kWords<M> Factors for each.
template <class M>
class Factors {
 public:
  LUX_INLINE explicit Factors(Factor<M>* area) : area_(area) {}

  LUX_INLINE Factor<M>& at(size_t j, size_t w) const { return area_[(j * kWords<M> + w) * M::kSpacing]; }

  // Makes element j of `p`, which it overwrites.
  LUX_FORMULA void set(size_t j, Polynomial<M>& p) const {
    using Ring = typename M::Ring;
    transform<M>(p);
    LUX_EACH_WORD
    for (size_t w = 0; w < kWords<M>; ++w) {
      if constexpr (Ring::kLeaf == 1) {
        at(j, w) = {{p[w]}};
      } else {
        const Multiplier<typename M::Word> gammas{M::load(M::template table<kGammas<false>>(), w),
                                                  M::load(M::template table<kGammas<true>>(), w)};
        at(j, w) = {{times<Ring>(p[w], gammas), M::swapped(reduced<Ring>(p[w]))}};
      }
    }
  }

 private:
  Factor<M>* area_;
};

// A row of a matrix, where its sampler left it.
template <class M>
struct StoredRow {
  const typename M::Ring::Scalar* entries;

  LUX_INLINE typename M::Word operator()(size_t j, size_t w) const {
    return M::load(entries + j * M::kEntrySize, w);
  }
};

template <class M>
LUX_INLINE typename M::Sum plus_product(const typename M::Sum& sum, const typename M::Word& a,
                                        const Factor<M>& b) {
  if constexpr (M::Ring::kLeaf == 1) {
    return M::add_products(sum, a, b.words[0]);
  } else {
    return M::add_pairs(sum, a, b.words[0], b.words[1]);
  }
}

// The polynomial, in (-q / 4, 5 q / 4), whose spectrum's word w is start(w) plus row(j, w) times element j of
// `vector`, for each j below `count`.
//
// ML-KEM's has at most 4 terms, whose spectra are below 2^12: that leaves 8 x 2^12 x 1.25 q / 2^16 + q / 2 =
// 1.125 q for untransform(). ML-DSA's has one term below (9.1 q)^2 and at most 7 below 9.1 q^2: that leaves
// 0.8 q.
template <class M, class Row, class Start>
LUX_FORMULA Polynomial<M> inner_product(const Row& row, const Factors<M>& vector, uint32_t count,
                                        const Start& start) {
  constexpr size_t kHeld = 4;  // sums that stay in registers
  Polynomial<M> p;
  for (size_t first = 0; first < kWords<M>; first += kHeld) {
    std::array<typename M::Sum, kHeld> sums;
    LUX_UNROLL
    for (size_t i = 0; i < kHeld; ++i) sums[i] = start(first + i);
    for (uint32_t j = 0; j < count; ++j) {
      LUX_UNROLL
      for (size_t i = 0; i < kHeld; ++i)
        sums[i] = plus_product<M>(sums[i], row(j, first + i), vector.at(j, first + i));
    }
    LUX_UNROLL
    for (size_t i = 0; i < kHeld; ++i) p[first + i] = reduced_sum<M>(sums[i]);
  }
  untransform<M>(p);
  return p;
}

template <class M, class Row>
LUX_INLINE Polynomial<M> inner_product(const Row& row, const Factors<M>& vector, uint32_t count) {
  return inner_product(row, vector, count, [](size_t) LUX_INLINE_LAMBDA { return M::zero_sum(); });
}

}  // namespace lux::math::lattice
