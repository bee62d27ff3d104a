// The leading axes are taken as the rows of a matrix, and the others as its columns. Reversing all axes then
// transposes that matrix, with the rows and the columns each in another order.
#include <array>

#include "backends/cpu/tensor/elements.hpp"
#include "backends/cpu/tensor/indexing.hpp"
#include "backends/cpu/tensor/kernels.hpp"

namespace lux::cpu::LUX_LEVEL {
namespace {

constexpr size_t kTile = 64;

// Some adjacent axes as one. They are counted in the order in which one side has them, and give offsets into
// the other side.
class Group {
 public:
  // Each axis varies more slowly than those added before it.
  void add(size_t length, size_t stride) {
    lengths_[ndim_] = length;
    strides_[ndim_++] = stride;
    count_ *= length;
  }

  size_t count() const { return count_; }

  void offsets(size_t first, size_t count, size_t* out) const {
    size_t position[LUX_MAX_DIMS] = {}, offset = 0;
    for (size_t axis = 0; axis < ndim_; ++axis) {
      position[axis] = first % lengths_[axis];
      offset += position[axis] * strides_[axis];
      first /= lengths_[axis];
    }
    while (count > 0) {
      const size_t stride = strides_[0], run = std::min(count, lengths_[0] - position[0]);
      for (size_t i = 0; i < run; ++i, offset += stride) *out++ = offset;
      count -= run;
      position[0] += run;
      for (size_t axis = 0; axis + 1 < ndim_ && position[axis] == lengths_[axis]; ++axis) {
        offset += strides_[axis + 1] - lengths_[axis] * strides_[axis];
        position[axis] = 0;
        ++position[axis + 1];
      }
    }
  }

 private:
  size_t ndim_ = 0, count_ = 1, lengths_[LUX_MAX_DIMS] = {}, strides_[LUX_MAX_DIMS] = {};
};

// out[to[column] + row] = in[from[row] + column]
struct Tile {
  size_t rows, columns;
  size_t from[kTile], to[kTile];
};

// Shuffles are cheap only within 16 bytes. So a vector is loaded as one such piece from each of several rows.
template <class D, class T>
LUX_INLINE hn::Vec<D> load_pieces(D tag, const T* first) {
  if constexpr (tag.MaxBytes() == 16) {
    return hn::Load(tag, first);
  } else {
    const hn::Half<D> half;
    return hn::Combine(tag, load_pieces(half, first + hn::MaxLanes(half) * kTile), load_pieces(half, first));
  }
}

template <class T>
void transpose_tile(const T* in, T* out, const Tile& tile) {
  constexpr size_t kPiece = 16 / sizeof(T);
  const size_t rows = tile.rows, columns = tile.columns;
  // Rows a power of two apart would evict each other, so each is read once, in whole cache lines.
  alignas(kCacheLine) T copy[kTile * kTile];
  for (size_t row = 0; row < rows; ++row) {
    const T* line = in + tile.from[row];
    for_vectors<T>(columns, [&](size_t i, auto used) LUX_INLINE_LAMBDA {
      __builtin_prefetch(line + kTile + i, 0, 2);
      store(load(line + i, used), copy + row * kTile + i);
    });
  }
  // Lines that share a cache set would be gone before their turn.
  const bool conflicts = columns > 1 && (tile.to[1] - tile.to[0]) * sizeof(T) % 1024 == 0;
  const Prefetcher<kTile * sizeof(T)> prefetch_tile_below{on_intel() && !conflicts};
  for (size_t column = 0; column < columns; column += kPiece) {
    for (size_t i = column; prefetch_tile_below.helps && i < std::min(columns, column + kPiece); ++i) {
      for (size_t row = 0; row < rows; row += kCacheLine / sizeof(T))
        prefetch_tile_below(out + tile.to[i] + row);
    }
    for_vectors<T>(rows, [&](size_t row, auto used) LUX_INLINE_LAMBDA {
      const Tag<T> tag;
      std::array<Vector<T>, kPiece> v;
      LUX_UNROLL
      for (size_t i = 0; i < kPiece; ++i) v[i] = load_pieces(tag, copy + (row + i) * kTile + column);
      LUX_UNROLL
      for (size_t round = 1; round < kPiece; round *= 2) {
        const auto before = v;
        LUX_UNROLL
        for (size_t i = 0; i < kPiece / 2; ++i) {
          v[2 * i] = hn::InterleaveLower(tag, before[i], before[i + kPiece / 2]);
          v[2 * i + 1] = hn::InterleaveUpper(tag, before[i], before[i + kPiece / 2]);
        }
      }
      LUX_UNROLL
      for (size_t i = 0; i < kPiece; ++i) {
        if (column + i < columns) store(v[i], out + tile.to[column + i] + row, used);
      }
    });
  }
}

// From [before, length, after] to [after, length, before], where the outer two are too short for vectors.
template <class T>
void transpose_thin(const T* in, T* out, size_t before, size_t length, size_t after) {
  parallel_ranges(length, kGrain, [=](size_t begin, size_t end) {
    constexpr size_t kChunk = 512;
    for (size_t first = begin; first < end; first += kChunk) {
      for (size_t pair = 0; pair < before * after; ++pair) {
        const size_t i = pair % before, j = pair / before, count = std::min(kChunk, end - first);
        const T* from = in + (i * length + first) * after + j;
        T* to = out + (j * length + first) * before + i;
#pragma GCC unroll 4
        for (size_t n = 0; n < count; ++n) to[n * before] = from[n * after];
      }
    }
  });
}

}  // namespace

void transpose(LuxQueue*, size_t element_size, const void* in, void* out, const LuxShape* shape) {
  const size_t count = count_of(*shape);
  size_t before[LUX_MAX_DIMS + 1] = {1};  // the product of the lengths before an axis
  int split = 1;
  const auto shorter_side = [&](int axis) { return std::min(before[axis], count / before[axis]); };
  for (int axis = 1; axis <= shape->ndim; ++axis) {
    before[axis] = before[axis - 1] * shape->dims[axis - 1];
    if (shorter_side(axis) > shorter_side(split)) split = axis;
  }
  if (shorter_side(split) < 4) {  // Then there are at most three axes.
    const size_t first = shape->dims[0], last = shape->dims[shape->ndim - 1];
    const size_t leading = shape->ndim == 3 || first < last ? first : 1,
                 trailing = shape->ndim == 3 || first >= last ? last : 1;
    return with_word(element_size, [&]<class T>(std::type_identity<T>) {
      transpose_thin(static_cast<const T*>(in), static_cast<T*>(out), leading, count / leading / trailing,
                     trailing);
    });
  }
  Group rows, columns;
  for (int axis = 0; axis < split; ++axis) rows.add(shape->dims[axis], count / before[axis + 1]);
  for (int axis = shape->ndim - 1; axis >= split; --axis) columns.add(shape->dims[axis], before[axis]);

  const size_t across = divide_up(columns.count(), kTile), tiles = across * divide_up(rows.count(), kTile);
  parallel_ranges(tiles, grain_of(count / tiles), [&](size_t begin, size_t end) {
    Tile tile;
    for (size_t i = begin; i < end; ++i) {
      const size_t row = i / across * kTile, column = i % across * kTile;
      tile.rows = std::min(kTile, rows.count() - row);
      tile.columns = std::min(kTile, columns.count() - column);
      if (i == begin || column == 0) rows.offsets(row, tile.rows, tile.from);
      columns.offsets(column, tile.columns, tile.to);
      with_word(element_size, [&]<class T>(std::type_identity<T>) {
        transpose_tile(static_cast<const T*>(in) + column, static_cast<T*>(out) + row, tile);
      });
    }
  });
}

}  // namespace lux::cpu::LUX_LEVEL
