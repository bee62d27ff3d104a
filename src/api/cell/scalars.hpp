// Sums of rows of scalars in device memory.
#pragma once

#include <lux/gpu/plugin/cell.h>

#include "api/blob/encodings.hpp"
#include "api/blob/transform.hpp"
#include "api/cell/domain.hpp"

namespace lux::eth::cell {

// A copy of one of the caller's arrays.
template <class T>
std::vector<T> on_host(const core::Steps& steps, const LuxBuffer& array) {
  std::vector<T> items(array.size / sizeof(T));
  transfer(steps, core::host_array(items), array);
  return items;
}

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
