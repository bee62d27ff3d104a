// The product is cut into blocks that threads compute alone. The order of each sum depends only on the shape.
#include "backends/cpu/runtime/memory.hpp"
#include "backends/cpu/tensor/indexing.hpp"
#include "backends/cpu/tensor/kernels.hpp"
#include "backends/cpu/tensor/matmul_tiles.hpp"

namespace lux::cpu::LUX_LEVEL {
namespace {

// A slab is the part of b that a block works with at one time: some rows, as wide as the block.
enum class Method : uint8_t {
  kVector,    // b is one column
  kDirect,    // b is small or narrow, and is read where it is
  kStreamed,  // a has few rows, so b is read where it is, once, in thin slabs
  kPacked,    // each slab is copied into tile order, and stays in the L2 cache while the rows of a pass by
};

// Half of the smallest L2 cache that is usual at this level.
constexpr size_t kSlabBytes = size_t{kTileVectors > 2 ? 512 : 256} << 10;
constexpr size_t kMostSlabRows = 128 * kTileVectors, kThinSlabRows = 16, kOneRowDepth = 8;
constexpr size_t kMostBlockRows = 256 * kTileRows, kFewRows = 4 * kTileRows;
constexpr size_t kSmallBytes = size_t{32} << 10;
constexpr size_t kProductsPerThread = size_t{1} << 20;

// The size of `parts` or fewer equal parts of `total`, as a multiple of `unit`.
size_t part_size(size_t total, size_t parts, size_t unit) { return round_up(divide_up(total, parts), unit); }

struct Plan {
  size_t m, n, k;
  Method method;
  size_t rows, columns, depth;  // of a block, and of a slab
};

template <class T>
Plan plan_for(size_t m, size_t n, size_t k, size_t batches) {
  constexpr size_t kWidth = kTileColumns<T>, kSize = sizeof(Wide<T>);
  const bool reused = m > kFewRows, compact = n <= kWidth || k * n * kSize <= kSmallBytes;
  Plan plan{m, n, k, Method::kVector, m, n, k};
  if (n > 1) {
    plan.method = reused && (kIsHalf<T> || !compact) ? Method::kPacked
                  : compact                          ? Method::kDirect
                                                     : Method::kStreamed;
    plan.depth = plan.method == Method::kStreamed ? (m == 1 ? kOneRowDepth : kThinSlabRows)
                                                  : part_size(k, divide_up(k, kMostSlabRows), 1);
  }
  const size_t widest = std::clamp(kSlabBytes / kSize / plan.depth / kWidth * kWidth, kWidth, size_t{4096});
  size_t down = divide_up(m, kMostBlockRows), across = divide_up(n, widest);

  // Each thread gets as many blocks as the others, or so many that it does not matter. Narrow blocks read a
  // more often, and short ones pack b more often, which costs about twice as much.
  const size_t threads =
      std::min(thread_count(), divide_up(m * n, divide_up(kProductsPerThread, k * batches)));
  while (true) {
    plan.rows = part_size(m, down, kTileRows);
    plan.columns = part_size(n, across, kWidth);
    const size_t blocks = batches * divide_up(m, plan.rows) * divide_up(n, plan.columns);
    const bool balanced = blocks >= 8 * threads || 8 * blocks >= 7 * round_up(blocks, threads);
    const bool shorter = plan.rows >= 2 * kFewRows, narrower = plan.columns > kWidth;
    if (balanced || (!shorter && !narrower)) return plan;
    ++(shorter && (!narrower || plan.rows >= 2 * plan.columns) ? down : across);
  }
}

// One thread's working memory, and the loops over a block.
template <class T>
class Worker {
  using W = Wide<T>;
  static constexpr size_t kWidth = kTileColumns<T>;

 public:
  explicit Worker(const Plan& plan)
      : plan_(plan),
        slab_size_(plan.method == Method::kPacked ? plan.depth * plan.columns : 0),
        sums_size_(kIsHalf<T> && plan.method != Method::kVector ? plan.rows * plan.columns : 0),
        memory_(slab_size_ + sums_size_) {}

  void multiply(const T* a, const T* b, T* out, size_t rows, size_t columns) {
    if (plan_.method == Method::kVector) return multiply_by_vector(a, b, out, rows);
    for (size_t p = 0; p < plan_.k; p += plan_.depth) {
      const size_t depth = std::min(plan_.depth, plan_.k - p);
      const Matrix<const T> slab{b + p * plan_.n, plan_.n};
      if (plan_.method == Method::kPacked) pack(slab, depth, columns);
      // Where b is in place, a tile's part of it serves several tiles below each other.
      const bool tall = plan_.method == Method::kStreamed || (plan_.method == Method::kDirect && !kIsHalf<T>);
      const size_t step = tall ? 2 * kFewRows : kTileRows;
      for (size_t row = 0; row < rows; row += step) {
        const size_t height = std::min(step, rows - row);
        const Matrix<const W> left = widened({a + row * plan_.k + p, plan_.k}, height, depth);
        const Matrix<T> result{out + row * plan_.n, plan_.n};
        const Matrix<W> sums = sums_for(result, row);
        if (plan_.method == Method::kPacked) {
          for (size_t column = 0; column < columns; column += kWidth) {
            const Matrix<const W> panel{memory_.data() + column * depth, kWidth};
            multiply_tiles<W>({left, panel, sums.from(0, column), depth, p > 0}, height,
                              std::min(kWidth, columns - column));
          }
        } else if (height == 1 && depth == kOneRowDepth) {
          multiply_one_row<kOneRowDepth, T>({left, slab, sums, depth, p > 0}, columns);
        } else {
          multiply_tiles<T>({left, slab, sums, depth, p > 0}, height, columns);
        }
        for (size_t i = 0; kIsHalf<T> && p + depth == plan_.k && i < height; ++i) {
          copy_elements(sums.from(i, 0).data, result.from(i, 0).data, columns);
        }
      }
    }
  }

 private:
  void multiply_by_vector(const T* a, const T* b, T* out, size_t rows) const {
    constexpr size_t kRows = 2 * kTileVectors;
    const size_t k = plan_.k;
    size_t row = 0;
    for (; row + kRows <= rows; row += kRows) multiply_vector<kRows>(a + row * k, b, out + row, k);
    for (; row < rows; ++row) multiply_vector<1>(a + row * k, b, out + row, k);
  }

  // Into panels of kWidth columns, each of which is contiguous.
  void pack(Matrix<const T> slab, size_t depth, size_t columns) const {
    W* const panels = memory_.data();
    for (size_t p = 0; p < depth; ++p) {
      const T* line = slab.from(p, 0).data;
      for_vectors<T>(columns, [&](size_t i, auto used) LUX_INLINE_LAMBDA {
        __builtin_prefetch(line + 4 * slab.stride + i);
        store(load(line + i, used), panels + (i / kWidth * depth + p) * kWidth + i % kWidth);
      });
    }
  }

  Matrix<const W> widened(Matrix<const T> a, size_t rows, size_t depth) {
    if constexpr (kIsHalf<T>) {
      for (size_t i = 0; i < rows; ++i) copy_elements(a.from(i, 0).data, wide_rows_ + i * depth, depth);
      return {wide_rows_, depth};
    } else {
      return a;
    }
  }

  Matrix<W> sums_for(Matrix<T> result, size_t row) const {
    if constexpr (kIsHalf<T>) {
      return {memory_.data() + slab_size_ + (plan_.depth < plan_.k ? row * plan_.columns : 0), plan_.columns};
    } else {
      return result;
    }
  }

  Plan plan_;
  size_t slab_size_, sums_size_;
  Scratch<W> memory_;
  static_assert(kFewRows * kThinSlabRows <= kTileRows * kMostSlabRows);
  alignas(kCacheLine) W wide_rows_[kIsHalf<T> ? kTileRows * kMostSlabRows : 1];
};

template <class T>
void matmul_of(const T* a, const T* b, T* out, size_t m, size_t n, size_t k, const LuxBroadcast& batch) {
  const size_t batches = count_of(batch.shape);
  const Plan plan = plan_for<T>(m, n, k, batches);
  const size_t across = divide_up(n, plan.columns), blocks = divide_up(m, plan.rows) * across;
  const size_t grain = divide_up(kProductsPerThread / 4, plan.rows * plan.columns * k);
  parallel_ranges(batches * blocks, grain, [&](size_t begin, size_t end) {
    Worker<T> worker(plan);
    size_t index = begin / blocks, row = begin % blocks / across * plan.rows,
           column = begin % across * plan.columns;
    for (size_t i = begin; i < end; ++i) {
      const Offsets matrices = offsets_of(batch, index);
      worker.multiply(a + (matrices.a * m + row) * k, b + matrices.b * k * n + column,
                      out + (index * m + row) * n + column, std::min(plan.rows, m - row),
                      std::min(plan.columns, n - column));
      column += plan.columns;
      if (column < n) continue;
      column = 0;
      row += plan.rows;
      if (row < m) continue;
      row = 0;
      ++index;
    }
  });
}

}  // namespace

void matmul(LuxQueue*, LuxDtype dtype, const void* a, const void* b, void* out, int64_t m, int64_t n,
            int64_t k, const LuxBroadcast* batch) {
  Types::numbers(dtype, [&]<class Element>(std::type_identity<Element>) {
    using T = Signless<Element>;
    matmul_of(static_cast<const T*>(a), static_cast<const T*>(b), static_cast<T*>(out), m, n, k, *batch);
  });
}

}  // namespace lux::cpu::LUX_LEVEL
