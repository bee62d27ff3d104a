// The points at which an extended blob is evaluated, on the host.
#pragma once

#include <lux/gpu/eth/cells.h>

#include "api/blob/setup.hpp"
#include "backends/fields.hpp"

namespace lux::eth::cell {

using Fr = HostField<math::Bls12381::Scalar>;

inline constexpr uint32_t kCells = LUX_ETH_CELLS, kCellElements = LUX_ETH_CELL_ELEMENTS;
inline constexpr uint32_t kCellBits = 6, kColumnBits = 7, kExtendedBits = kCellBits + kColumnBits;
inline constexpr uint32_t kExtendedElements = kCells * kCellElements;
inline constexpr size_t kExtendedBytes = size_t{kCells} * LUX_ETH_CELL_BYTES;

inline Fr field_of(uint64_t value) { return Fr::from_integer({value}); }

constexpr uint32_t reversed(uint32_t index, uint32_t bits) {
  uint32_t result = 0;
  for (uint32_t bit = 0; bit < bits; ++bit) result = 2 * result + (index >> bit & 1);
  return result;
}

// Element i of an extended blob is its polynomial's value at w^reversed(i), for the root w of order 8192.
class Domain {
 public:
  Domain() : powers_(kExtendedElements, field_of(1)) {
    const Fr root = math::root_of_unity<Fr>(kExtendedBits);
    for (size_t i = 1; i < powers_.size(); ++i) powers_[i] = powers_[i - 1] * root;
  }

  // w^exponent, so an exponent may be a wrapped negative one.
  const Fr& power(uint32_t exponent) const { return powers_[exponent % kExtendedElements]; }
  // x^exponent for a cell's first point x.
  const Fr& shift(uint32_t cell, uint32_t exponent) const {
    return power(reversed(cell, kColumnBits) * exponent);
  }
  // A cell's points are the roots of X^64 minus this, its *root*.
  const Fr& root(uint32_t cell) const { return shift(cell, kCellElements); }

 private:
  std::vector<Fr> powers_;
};

}  // namespace lux::eth::cell
