// The innermost loops of matmul and convolution, which keep a tile of the product in registers.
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
  Matrix from_column(size_t column) const { return from(0, column); }
  void descend() { data += stride; }
};

// c = a b, or c += a b, where a has `depth` columns. Of a Matrix, b needs `data`, from_column() and
// descend().
template <class B, class Right = Matrix<const B>>
struct TileProduct {
  Matrix<const Wide<B>> a;
  Right b;
  Matrix<Wide<B>> c;
  size_t depth;
  bool accumulate;
};

// `used` is for the last vector of each row.
template <size_t Rows, size_t Vectors, class B, class Right, class Used>
LUX_INLINE void multiply_tile(const TileProduct<B, Right>& product, size_t row, size_t column, Used used) {
  const auto a = product.a.from(row, 0);
  auto b = product.b.from_column(column);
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
    for (size_t j = 0; j + 1 < Vectors; ++j) right[j] = load(b.data + j * kLanes<B>);
    right[Vectors - 1] = load(b.data + (Vectors - 1) * kLanes<B>, used);
    LUX_UNROLL
    for (size_t i = 0; i < Rows; ++i) {
      const Vector<B> left = splat(*a.from(i, p).data);
      LUX_UNROLL
      for (size_t j = 0; j < Vectors; ++j) sums[i][j] = hn::MulAdd(left, right[j], sums[i][j]);
    }
    b.descend();
  } while (++p < depth);
  const bool accumulate = product.accumulate;
  LUX_UNROLL
  for (size_t i = 0; i < Rows * Vectors; ++i) {
    Wide<B>* at = c.from(i / Vectors, i % Vectors * kLanes<B>).data;
    const Vector<B> sum = sums[i / Vectors][i % Vectors];
    const auto update = [&](auto lanes)
                            LUX_INLINE_LAMBDA { store(accumulate ? sum + load(at, lanes) : sum, at, lanes); };
    (i + 1) % Vectors == 0 ? update(used) : update(Whole{});
  }
}

// `count` tiles of Rows rows, one below the other from `row` on. They have at most Vectors vectors of
// columns.
template <size_t Rows, size_t Vectors, class B, class Right>
[[gnu::noinline]] void multiply_edge(const TileProduct<B, Right>& product, size_t row, size_t count,
                                     size_t column, size_t width) {
  constexpr size_t kWhole = (Vectors - 1) * kLanes<B>;
  if constexpr (Vectors > 1) {
    if (width <= kWhole) return multiply_edge<Rows, Vectors - 1>(product, row, count, column, width);
  }
  for (size_t i = 0; i < count; ++i)
    multiply_tile<Rows, Vectors>(product, row + i * Rows, column, Part{width - kWhole});
}

// `count` times Rows rows of the product, from `row` on.
template <size_t Rows, class B, class Right>
[[gnu::noinline]] void multiply_rows(const TileProduct<B, Right>& product, size_t row, size_t count,
                                     size_t columns) {
  constexpr size_t kWidth = kTileColumns<B>;
  size_t done = 0;
  for (; done + kWidth <= columns; done += kWidth) {
    for (size_t i = 0; i < count; ++i)
      multiply_tile<Rows, kTileVectors>(product, row + i * Rows, done, Whole{});
  }
  if (done < columns) multiply_edge<Rows, kTileVectors>(product, row, count, done, columns - done);
}

template <class B, class Right = Matrix<const B>>
LUX_INLINE void multiply_tiles(const TileProduct<B, Right>& product, size_t rows, size_t columns) {
  const size_t rest = rows % kTileRows;
  if (rows > rest) multiply_rows<kTileRows>(product, 0, rows / kTileRows, columns);
  if (rest >= 4) multiply_rows<4>(product, rows - rest, 1, columns);
  if (rest == 2 || rest == 3) multiply_rows<2>(product, rows - rest, 1, columns);
  if (rest % 2 == 1) multiply_rows<1>(product, rows - 1, 1, columns);
}

// One row of the product, whose depth is Depth. The factors stay in registers while the rows of b stream by.
template <size_t Depth, class B>
void multiply_one_row(const TileProduct<B> product, size_t columns) {
  // A narrow b is likely to be in the cache.
  const Prefetcher<512> prefetch_ahead{on_intel() && columns * sizeof(B) >= 4096};
  Vector<B> factors[Depth];
  for (size_t p = 0; p < Depth; ++p) factors[p] = splat(product.a.data[p]);
  const auto update = [&]<size_t Vectors>(size_t i, auto used) LUX_INLINE_LAMBDA {
    Vector<B> sums[Vectors];
    std::fill_n(sums, Vectors, hn::Zero(Tag<B>{}));
    LUX_UNROLL
    for (size_t step = 0; step < Depth * Vectors; ++step) {
      const size_t p = step / Vectors, j = step % Vectors;
      const B* at = product.b.from(p, i + j * kLanes<B>).data;
      if (j * kLanes<B> * sizeof(B) % kCacheLine == 0) prefetch_ahead(at);
      sums[j] = hn::MulAdd(factors[p], load(at, used), sums[j]);
    }
    LUX_UNROLL
    for (size_t j = 0; j < Vectors; ++j) {
      Wide<B>* at = product.c.data + i + j * kLanes<B>;
      store(product.accumulate ? sums[j] + load(at, used) : sums[j], at, used);
    }
  };
  // The rows of b may share a cache set, so each line is used up at once.
  constexpr size_t kVectors = 4, kStep = kVectors * kLanes<B>;
  size_t done = 0;
  for (; done + kStep <= columns; done += kStep) update.template operator()<kVectors>(done, Whole{});
  for_vectors<B>(columns - done, [&](size_t i, auto used)
                                     LUX_INLINE_LAMBDA { update.template operator()<1>(done + i, used); });
}

// The products of Rows adjacent rows of `a` with the vector `b`.
template <size_t Rows, class T>
LUX_INLINE void multiply_vector(const T* a, const T* b, T* out, size_t depth) {
  constexpr size_t kWays = 2, kBlock = 256 * kLanes<T>;  // Sums of sums are more accurate.
  Wide<T> totals[Rows] = {};
  for (size_t first = 0; first < depth; first += kBlock) {
    Vector<T> sums[Rows][kWays];
    LUX_UNROLL
    for (size_t i = 0; i < Rows * kWays; ++i) sums[i / kWays][i % kWays] = hn::Zero(Tag<T>{});
    const auto add = [&](size_t way, size_t p, auto used) LUX_INLINE_LAMBDA {
      const Vector<T> right = load(b + p, used);
      LUX_UNROLL
      for (size_t i = 0; i < Rows; ++i)
        sums[i][way] = hn::MulAdd(load(a + i * depth + p, used), right, sums[i][way]);
    };
    const size_t end = std::min(depth, first + kBlock);
    size_t done = first;
    for (; done + kWays * kLanes<T> <= end; done += kWays * kLanes<T>) {
      in_any_order<T, 0>(done, [&](size_t p, auto used) LUX_INLINE_LAMBDA { add(0, p, used); });
      in_any_order<T, 1>(done, [&](size_t p, auto used) LUX_INLINE_LAMBDA { add(1, p, used); });
    }
    for_vectors<T>(end - done, [&](size_t p, auto used) LUX_INLINE_LAMBDA { add(0, done + p, used); });
    LUX_UNROLL
    for (size_t i = 0; i < Rows; ++i) totals[i] += hn::ReduceSum(Tag<T>{}, sums[i][0] + sums[i][1]);
  }
  LUX_UNROLL
  for (size_t i = 0; i < Rows; ++i) out[i] = hwy::ConvertScalarTo<T>(totals[i]);
}

}  // namespace lux::cpu::LUX_LEVEL
