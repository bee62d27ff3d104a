// The weights times slabs of gathered inputs, on matmul's tiles. The order of each sum depends only on the
// shape.
#include "backends/cpu/runtime/memory.hpp"
#include "backends/cpu/tensor/convolution_slab.hpp"
#include "backends/cpu/tensor/indexing.hpp"
#include "backends/cpu/tensor/kernels.hpp"

namespace lux::cpu::LUX_LEVEL {
namespace {

constexpr size_t kWidth = SlabGatherer::kWidth;
constexpr size_t kSlabFloats = size_t{kTileVectors > 2 ? 256 : 128} << 8;
constexpr size_t kMostSlabRows = 64 * kTileVectors, kMostColumns = 256;
constexpr size_t kMostBlockRows = 96 * kTileRows, kFewestBlockRows = 8 * kTileRows;
constexpr size_t kProductsPerTask = size_t{1} << 18;

// The size of the fewest equal parts of `total` that are at most `most`, as a multiple of `unit`.
size_t even_part(size_t total, size_t most, size_t unit = 1) {
  return round_up(divide_up(total, divide_up(total, most)), unit);
}

struct Plan {
  explicit Plan(const LuxConvolution& convolution)
      : shape(convolution),
        plane(shape.y.out * shape.x.out),
        area(shape.y.kernel * shape.x.kernel),
        m(shape.out_channels),
        n(shape.batch * plane),
        k(shape.in_channels * area),
        taps(even_part(area, kMostSlabRows)),
        channels(taps < area ? 1 : even_part(shape.in_channels, kMostSlabRows / area)),
        rows(even_part(m, kMostBlockRows, kTileRows)),
        columns(even_part(n, std::min(kSlabFloats / depth() / kWidth * kWidth, kMostColumns), kWidth)) {
    // Short blocks gather more often, so they come last.
    const size_t wanted = 4 * (thread_count() - 1);
    while (blocks() < wanted && columns > kWidth) columns -= kWidth;
    while (blocks() < wanted && rows >= 2 * kFewestBlockRows) rows = round_up(rows / 2, kTileRows);
  }

  size_t depth() const { return channels * taps; }
  size_t down() const { return divide_up(m, rows); }
  size_t blocks() const { return down() * divide_up(n, columns); }

  const LuxConvolution& shape;
  size_t plane, area, m, n, k;
  size_t taps, channels;  // of a slab
  size_t rows, columns;   // of a block
};

// One thread's working memory, and the loops over a block.
class Worker {
 public:
  explicit Worker(const Plan& plan)
      : plan_(plan),
        gatherer_(plan.shape, plan.depth()),
        slab_(plan.depth() * plan.columns),
        sums_(plan.rows * plan.columns) {}

  template <class T>
  void convolve(const T* input, const float* weight, T* out, Span rows, Span columns) {
    const size_t in_channels = plan_.shape.in_channels;
    for (size_t tap = 0; tap < plan_.area; tap += plan_.taps) {
      const size_t taps = std::min(plan_.taps, plan_.area - tap);
      gatherer_.aim(columns, {tap, taps});
      for (size_t channel = 0; channel < in_channels; channel += plan_.channels) {
        const size_t channels = std::min(plan_.channels, in_channels - channel),
                     p = channel * plan_.area + tap;
        gatherer_.gather(input, {channel, channels}, slab_.data());
        multiply({weight + rows.first * plan_.k + p, plan_.k}, rows.count, columns.count, channels * taps,
                 p > 0);
      }
    }
    for_runs(columns, plan_.plane, [&](size_t column, size_t image, size_t pixel, size_t count) {
      for (size_t row = 0; row < rows.count; ++row) {
        copy_elements(&sums_[row * plan_.columns + column],
                      out + (image * plan_.m + rows.first + row) * plan_.plane + pixel, count);
      }
    });
  }

 private:
  void multiply(Matrix<const float> weights, size_t rows, size_t columns, size_t depth,
                bool accumulate) const {
    const Matrix<float> sums{sums_.data(), plan_.columns};
    for (size_t row = 0; row < rows; row += kTileRows) {
      for (size_t column = 0; column < columns; column += kWidth) {
        const Matrix<const float> panel{slab_.data() + column * plan_.depth(), kWidth};
        multiply_tiles<float>({weights.from(row, 0), panel, sums.from(row, column), depth, accumulate},
                              std::min(kTileRows, rows - row), std::min(kWidth, columns - column));
      }
    }
  }

  const Plan& plan_;
  SlabGatherer gatherer_;
  Scratch<float> slab_, sums_;
};

template <class T>
void convolve(const T* input, const float* weight, T* out, const Plan& plan) {
  const size_t grain = divide_up(kProductsPerTask, plan.rows * plan.columns * plan.k);
  parallel_ranges(plan.blocks(), grain, [&](size_t begin, size_t end) {
    Worker worker(plan);
    for (size_t block = begin; block < end; ++block) {
      const size_t row = block % plan.down() * plan.rows, column = block / plan.down() * plan.columns;
      worker.convolve(input, weight, out, {row, std::min(plan.rows, plan.m - row)},
                      {column, std::min(plan.columns, plan.n - column)});
    }
  });
}

}  // namespace

void conv2d(LuxQueue* queue, LuxDtype dtype, const void* input, const void* weight, void* out,
            const LuxConvolution* shape) {
  const Plan plan(*shape);
  Types::floats(dtype, [&]<class T>(std::type_identity<T>) {
    if constexpr (kIsHalf<T>) {
      const Scratch<float> wide(plan.m * plan.k);
      cast(queue, dtype, LUX_FLOAT32, weight, wide.data(), static_cast<int64_t>(wide.size()));
      convolve(static_cast<const T*>(input), wide.data(), static_cast<T*>(out), plan);
    } else {
      convolve(static_cast<const T*>(input), static_cast<const T*>(weight), static_cast<T*>(out), plan);
    }
  });
}

}  // namespace lux::cpu::LUX_LEVEL
