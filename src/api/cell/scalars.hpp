// Steps on scalars in device memory: transforms, and sums of rows.
#pragma once

#include <lux/gpu/plugin/cell.h>

#include "api/blob/encodings.hpp"
#include "api/cell/domain.hpp"

namespace lux::eth::cell {

// A copy of one of the caller's arrays.
template <class T>
std::vector<T> on_host(const core::Steps& steps, const LuxBuffer& array) {
  std::vector<T> items(array.size / sizeof(T));
  transfer(steps, core::host_array(items), array);
  return items;
}

// Between coefficients and the values on a coset, which are in bit-reversed order.
class Transform {
 public:
  enum Direction : uint8_t { kToValues, kToCoefficients };

  Transform(const core::Steps& steps, Direction direction, uint32_t bits, const Fr& shift = field_of(1));

  // For as many polynomials as `input` holds. `output` may be larger.
  void run(const core::Steps& steps, const LuxBuffer& input, const LuxBuffer& output) const;

 private:
  LuxTransform transform_{};
  core::Temporary tables_;
};

// The lists of a LuxRowSums.
class RowSums {
 public:
  void add(size_t row, size_t factor = LUX_NO_FACTOR) {
    terms_.push_back({static_cast<uint32_t>(row), static_cast<uint32_t>(factor)});
  }
  // Ends a sum, and gives its row.
  size_t close() {
    offsets_.push_back(static_cast<uint32_t>(terms_.size()));
    return count() - 1;
  }
  size_t count() const { return offsets_.size() - 1; }

  // There is at least one sum.
  core::Temporary run(const core::Steps& steps, const LuxBuffer& rows, const LuxBuffer& factors = {},
                      bool by_element = false) const;

 private:
  std::vector<uint32_t> offsets_{0};
  std::vector<LuxRowTerm> terms_;
};

}  // namespace lux::eth::cell
