// The matrices of Winograd's F(Outputs x Outputs, 3 x 3), made from the points at which it evaluates. With
// t(M, x) = M x M^T, a tile of outputs is t(output, t(weight, g) * t(input, d)), element by element.
#pragma once

#include <array>

namespace hpc::detail {

template <int Rows, int Columns>
using Grid2d = std::array<std::array<double, Columns>, Rows>;

template <int Side>
struct ToomCook {
  static constexpr int kOutputs = Side - 2, kPoints = Side - 1;  // The last row or column is for infinity.

  // At side 6 these give less than half the error of 0, 1, -1, 2, -2.
  static constexpr double point(int j) {
    const double magnitude = j == 0 ? 0 : Side == 4 ? 1 : j <= 2 ? 0.625 : 1.5;
    return j % 2 == 0 ? -magnitude : magnitude;
  }

  // Row j has the coefficients of the product of (x - point) over all points but the j-th.
  static constexpr Grid2d<Side, Side> input() {
    Grid2d<Side, Side> rows{};
    for (int j = 0; j < Side; ++j) {
      rows[j][0] = 1;
      for (int other = 0; other < kPoints; ++other) {
        for (int i = Side - 1; other != j && i >= 0; --i)
          rows[j][i] = (i > 0 ? rows[j][i - 1] : 0) - point(other) * rows[j][i];
      }
    }
    return rows;
  }

  static constexpr Grid2d<Side, 3> weight() {
    Grid2d<Side, 3> rows{};
    for (int j = 0; j < kPoints; ++j) {
      double scale = 1;
      for (int other = 0; other < kPoints; ++other) scale /= other == j ? 1 : point(j) - point(other);
      rows[j] = {scale, scale * point(j), scale * point(j) * point(j)};
    }
    rows[kPoints][2] = 1;
    return rows;
  }

  static constexpr Grid2d<kOutputs, Side> output() {
    Grid2d<kOutputs, Side> rows{};
    for (int j = 0; j < kPoints; ++j) {
      for (int i = 0; i < kOutputs; ++i) rows[i][j] = i == 0 ? 1 : rows[i - 1][j] * point(j);
    }
    rows[kOutputs - 1][kPoints] = 1;
    return rows;
  }
};

// Calls take(i, j, element) for each element of M x M^T, where M is Matrix() and x(i, j) is a Real.
template <auto Matrix, class Real, class Get, class Take>
__device__ void transform_tile(const Get& x, const Take& take) {
  constexpr auto kM = Matrix();
  constexpr int kRows = kM.size(), kColumns = kM[0].size();
  const auto dot = [&](int row, const auto& element) {
    Real sum = -0.0;  // Adding to it is no operation.
#pragma unroll
    for (int i = 0; i < kColumns; ++i) {
      if (kM[row][i] != 0) sum += static_cast<Real>(kM[row][i]) * element(i);
    }
    return sum;
  };
  Real given[kColumns][kColumns];
#pragma unroll
  for (int v = 0; v < kColumns * kColumns; ++v)
    given[v / kColumns][v % kColumns] = x(v / kColumns, v % kColumns);
#pragma unroll
  for (int i = 0; i < kRows; ++i) {
    Real row[kColumns];
#pragma unroll
    for (int j = 0; j < kColumns; ++j) row[j] = dot(i, [&](int d) { return given[d][j]; });
#pragma unroll
    for (int j = 0; j < kRows; ++j) take(i, j, dot(j, [&](int d) { return row[d]; }));
  }
}

}  // namespace hpc::detail
