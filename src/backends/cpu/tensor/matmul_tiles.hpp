// The innermost loops of matmul, which keep a tile of the product in registers.
#pragma once

#include "backends/cpu/tensor/elements.hpp"

namespace lux::cpu::LUX_LEVEL {

// The largest tile: 24 of 32 registers, or 12 of 16.
inline constexpr size_t kTileRows = 6, kTileVectors = HWY_REGISTERS >= 32 ? 4 : 2;
template <class T>
inline constexpr size_t kTileColumns = kTileVectors * kLanes<T>;

template <class T>
struct Matrix {
  T* data;
  size_t stride;

  Matrix from(size_t row, size_t column) const { return {data + row * stride + column, stride}; }
};

// c = a b, or c += a b, where a has `depth` columns.
template <class B>
struct TileProduct {
  Matrix<const Wide<B>> a;
  Matrix<const B> b;
  Matrix<Wide<B>> c;
  size_t depth;
  bool accumulate;
};

template <size_t Rows, size_t Vectors, class B, class Used>
LUX_INLINE void multiply_tile(const TileProduct<B>& product, size_t row, size_t column, Used used) {
  const auto a = product.a.from(row, 0);
  auto b = product.b.from(0, column);
  const auto c = product.c.from(row, column);
  Vector<B> sums[Rows][Vectors];
  LUX_UNROLL
  for (size_t i = 0; i < Rows * Vectors; ++i) {
    __builtin_prefetch(c.from(i / Vectors, i % Vectors * kLanes<B>).data);
    sums[i / Vectors][i % Vectors] = hn::Zero(Tag<B>{});
  }
  const size_t depth = product.depth;
  size_t p = 0;
  do {
    Vector<B> right[Vectors];
    LUX_UNROLL
    for (size_t j = 0; j < Vectors; ++j) right[j] = load(b.data + j * kLanes<B>, used);
    LUX_UNROLL
    for (size_t i = 0; i < Rows; ++i) {
      const Vector<B> left = splat(*a.from(i, p).data);
      LUX_UNROLL
      for (size_t j = 0; j < Vectors; ++j) sums[i][j] = hn::MulAdd(left, right[j], sums[i][j]);
    }
    b.data += b.stride;
  } while (++p < depth);
  const bool accumulate = product.accumulate;
  LUX_UNROLL
  for (size_t i = 0; i < Rows * Vectors; ++i) {
    Wide<B>* at = c.from(i / Vectors, i % Vectors * kLanes<B>).data;
    const Vector<B> sum = sums[i / Vectors][i % Vectors];
    store(accumulate ? sum + load(at, used) : sum, at, used);
  }
}

// Rows x `columns` of the product, from `row` on.
template <size_t Rows, class B>
[[gnu::noinline]] void multiply_rows(const TileProduct<B>& product, size_t row, size_t columns) {
  size_t done = 0;
  for (; done + kTileColumns<B> <= columns; done += kTileColumns<B>) {
    multiply_tile<Rows, kTileVectors>(product, row, done, Whole{});
  }
  if (kTileVectors > 2 && done + 2 * kLanes<B> <= columns) {
    multiply_tile<Rows, 2>(product, row, done, Whole{});
    done += 2 * kLanes<B>;
  }
  for_vectors<B>(columns - done, [&](size_t i, auto used) LUX_INLINE_LAMBDA {
    multiply_tile<Rows, 1>(product, row, done + i, used);
  });
}

template <class B>
LUX_INLINE void multiply_tiles(const TileProduct<B>& product, size_t rows, size_t columns) {
  size_t done = 0;
  for (; done + kTileRows <= rows; done += kTileRows) multiply_rows<kTileRows>(product, done, columns);
  const size_t rest = rows - done;
  if (rest >= 4) multiply_rows<4>(product, done, columns);
  if (rest == 2 || rest == 3) multiply_rows<2>(product, done, columns);
  if (rest % 2 == 1) multiply_rows<1>(product, rows - 1, columns);
}

// The products of Rows adjacent rows of `a` with the vector `b`.
template <size_t Rows, class T>
LUX_INLINE void multiply_vector(const T* a, const T* b, T* out, size_t depth) {
  constexpr size_t kBlock = 256 * kLanes<T>;  // Sums of sums are more accurate.
  Wide<T> totals[Rows] = {};
  for (size_t first = 0; first < depth; first += kBlock) {
    Vector<T> sums[Rows];
    LUX_UNROLL
    for (size_t i = 0; i < Rows; ++i) sums[i] = hn::Zero(Tag<T>{});
    for_vectors<T>(std::min(kBlock, depth - first), [&](size_t p, auto used) LUX_INLINE_LAMBDA {
      const Vector<T> right = load(b + first + p, used);
      LUX_UNROLL
      for (size_t i = 0; i < Rows; ++i)
        sums[i] = hn::MulAdd(load(a + i * depth + first + p, used), right, sums[i]);
    });
    LUX_UNROLL
    for (size_t i = 0; i < Rows; ++i) totals[i] += hn::ReduceSum(Tag<T>{}, sums[i]);
  }
  LUX_UNROLL
  for (size_t i = 0; i < Rows; ++i) out[i] = hwy::ConvertScalarTo<T>(totals[i]);
}

}  // namespace lux::cpu::LUX_LEVEL
