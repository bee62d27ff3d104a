// A rank-1 constraint system. A witness w satisfies it if (A w)[i] (B w)[i] = (C w)[i] for every i.
#pragma once

#include <bit>
#include <span>
#include <vector>

#include "field.hpp"

namespace groth16 {

struct Term {
  uint32_t wire;
  uint32_t coefficient = 0;  // an index of R1cs::coefficients
};

class Matrix {
 public:
  void add_row(std::initializer_list<Term> terms) {
    terms_.insert(terms_.end(), terms);
    starts_.push_back(static_cast<uint32_t>(terms_.size()));
  }
  size_t rows() const { return starts_.size() - 1; }
  std::span<const Term> row(size_t i) const {
    return {terms_.data() + starts_[i], starts_[i + 1] - starts_[i]};
  }

 private:
  std::vector<Term> terms_;
  std::vector<uint32_t> starts_{0};
};

struct R1cs {
  size_t wires = 0;
  size_t public_wires = 0;  // They come first, and wire 0 holds 1.
  std::vector<Fr> coefficients{Fr(1)};
  Matrix a, b, c;

  size_t constraints() const { return a.rows(); }
  // Constraint i belongs to the i-th power of a root of unity of this order.
  size_t domain_size() const { return std::bit_ceil(constraints()); }
  Fr weighted(const Term& term, const Fr& value) const {
    return term.coefficient == 0 ? value : value * coefficients[term.coefficient];
  }
};

}  // namespace groth16
