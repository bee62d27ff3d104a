// The shapes on which the operations that are bound by memory are timed.
#pragma once

#include "case.hpp"

namespace lux::bench {

struct Matrix {
  int rows, cols;

  size_t count() const { return size_t{1} * rows * cols; }
};

inline constexpr Matrix kUsual{16384, 4096};  // the one on which the levels are compared
inline constexpr Matrix kMatrices[] = {{16384, 1024}, kUsual,        {8192, 32768}, {64, 131072},
                                       {2047, 50257}, {262144, 128}, {256, 262208}, {32, 1048576}};

// A row for a call that moves `arrays` arrays of this shape.
template <class T>
Case case_for(const std::string& op, const std::string& level, Matrix shape, int arrays,
              std::function<Trial()> prepare) {
  const std::string name =
      op + '/' + kTypeName<T> + '/' + std::to_string(shape.rows) + 'x' + std::to_string(shape.cols);
  return {name + '/' + level, static_cast<double>(arrays * sizeof(T) * shape.count()), 0, std::move(prepare)};
}

// It allows for T's rounding, and for an absolute error of 1e-5 times `scale`.
template <class T>
void require_rounded(double actual, double expected, double scale = 1) {
  require_near(actual, expected, std::abs(expected) * (sizeof(T) == 2 ? 0x1p-8 : 0x1p-24) + 1e-5 * scale);
}

}  // namespace lux::bench
