// The weights times slabs of gathered inputs, on matmul's tiles. The order of each sum depends only on the
// shape.
#include <numeric>
#include <utility>

#include "backends/cpu/runtime/memory.hpp"
#include "backends/cpu/tensor/convolution_slab.hpp"
#include "backends/cpu/tensor/indexing.hpp"
#include "backends/cpu/tensor/kernels.hpp"
#include "backends/cpu/tensor/matmul_tiles.hpp"

namespace lux::cpu::LUX_LEVEL {
namespace {

constexpr size_t kWidth = kTileColumns<float>;
// A slab and a block's sums each take a quarter of the smallest L2 cache that is usual at this level.
constexpr size_t kCachedFloats = size_t{kTileVectors > 2 ? 64 : 32} << 10;
constexpr size_t kMostDepth = 256, kFewestColumns = 2 * kWidth, kMostColumns = 1024, kSmallPlane = 512;
constexpr size_t kMostBlockRows = 96 * kTileRows, kFewestBlockRows = 8 * kTileRows;
constexpr size_t kProductsPerTask = size_t{1} << 18;

// The size of the fewest equal parts of `total` that are at most `most`, as a multiple of `unit`.
size_t even_part(size_t total, size_t most, size_t unit = 1) {
  return round_up(divide_up(total, divide_up(total, std::max(most / unit, size_t{1}) * unit)), unit);
}

struct Plan {
  explicit Plan(const LuxConvolution& convolution)
      : shape(convolution),
        gathered(shape),
        plane(shape.y.out * shape.x.out),
        area(shape.y.kernel * shape.x.kernel),
        m(shape.out_channels),
        k(shape.in_channels * area),
        strip(shape.batch * plane),
        rows(even_part(m, kMostBlockRows, kTileRows)),
        columns(std::clamp(kCachedFloats / rows, kFewestColumns, kMostColumns)),
        taps(even_part(area, kMostDepth)) {
    share_kernel_rows();
    if (halo == 0) columns = std::clamp(kCachedFloats / std::min(k, kMostDepth), kFewestColumns, columns);
    columns = even_part(strip, columns, kWidth);
    const size_t fitting = halo == 0 ? kMostDepth : kCachedFloats / gathered_taps() / (columns + halo);
    channels = taps < area ? 1 : even_part(shape.in_channels, std::min(kMostDepth / area, fitting));

    // Short blocks gather more often, so they come last.
    const size_t wanted = 4 * (thread_count() - 1);
    while (blocks() < wanted && columns > kWidth) columns -= kWidth;
    while (blocks() < wanted && rows >= 2 * kFewestBlockRows) rows = round_up(rows / 2, kTileRows);
  }

  size_t gathered_taps() const { return halo == 0 ? taps : gathered.y.kernel * shape.x.kernel; }
  // An odd number of vectors, so that rows spread over the cache's sets.
  size_t pitch() const { return ((divide_up(columns + halo, kLanes<float>) + 1) | 1) * kLanes<float>; }
  size_t down() const { return divide_up(m, rows); }
  size_t across() const { return divide_up(strip, columns); }
  size_t blocks() const { return down() * across() * (shape.batch * plane / strip); }

  // Where a row of the product's b starts in the slab.
  size_t place(size_t channel, size_t tap) const {
    const size_t period = gathered_taps();
    return (channel * period + tap % period) * pitch() + tap / period * shift;
  }

  const LuxConvolution& shape;
  LuxConvolution gathered;
  size_t plane, area, m, k;
  size_t strip;                // the pixels that are cut into blocks together
  size_t rows, columns;        // of a block
  size_t taps, channels = 1;   // of a slab
  size_t shift = 0, halo = 0;  // in pixels

 private:
  // A row of the kernel meets the inputs that an earlier one meets `shift` pixels on. So within a large image
  // only its first rows are gathered, for a `halo` of more pixels.
  void share_kernel_rows() {
    const LuxSlide& y = shape.y;
    const int64_t common = std::gcd(y.stride, y.dilation), period = y.stride / common;
    const auto lines = static_cast<size_t>((y.kernel - 1) / period * (y.dilation / common));
    if (plane < kSmallPlane || taps < area || lines == 0 || lines > columns / shape.x.out) return;
    gathered.y.kernel = period;
    gathered.y.out += static_cast<int64_t>(lines);
    shift = y.dilation / common * shape.x.out;
    halo = lines * shape.x.out;
    strip = plane;
  }
};

// A matrix whose rows lie at uneven distances.
struct SlabRows {
  const float* data;
  const ptrdiff_t* steps;

  SlabRows from_column(size_t column) const { return {data + column, steps}; }
  void descend() { data += *steps++; }
};

// One thread's working memory, and the loops over a block.
class Worker {
 public:
  explicit Worker(const Plan& plan)
      : plan_(plan),
        gatherer_(plan.gathered, plan.pitch()),
        slab_((plan.channels * plan.gathered_taps() + 1) * plan.pitch()),
        sums_(plan.rows * plan.columns) {
    for (size_t p = 0, here = 0; p < plan.channels * plan.taps; ++p) {
      const size_t next = plan.place((p + 1) / plan.taps, (p + 1) % plan.taps);
      steps_[p] = static_cast<ptrdiff_t>(next - std::exchange(here, next));
    }
  }

  template <class T>
  void convolve(const T* input, const float* weight, T* out, Span rows, Span columns) {
    const size_t first_image = columns.first / plan_.plane, first_pixel = columns.first % plan_.plane;
    const auto result = [&](size_t image, size_t pixel) {
      return Matrix<T>{out + (image * plan_.m + rows.first) * plan_.plane + pixel, plan_.plane};
    };
    const Span gathered{first_image * (plan_.plane + plan_.halo) + first_pixel, columns.count + plan_.halo};
    const Matrix<const float> weights{weight + rows.first * plan_.k, plan_.k};
    if constexpr (!kIsHalf<T>) {
      if (first_pixel + columns.count <= plan_.plane)
        return sum(input, weights, result(first_image, first_pixel), rows.count, gathered);
    }
    const Matrix<float> sums{sums_.data(), plan_.columns};
    sum(input, weights, sums, rows.count, gathered);
    for_runs(columns, plan_.plane, [&](size_t column, size_t image, size_t pixel, size_t count) {
      for (size_t row = 0; row < rows.count; ++row)
        copy_elements(sums.from(row, column).data, result(image, pixel).from(row, 0).data, count);
    });
  }

 private:
  template <class T>
  [[gnu::noinline]] void sum(const T* input, Matrix<const float> weights, Matrix<float> sums, size_t rows,
                             Span gathered) {
    const size_t in_channels = plan_.shape.in_channels;
    for (size_t tap = 0; tap < plan_.area; tap += plan_.taps) {
      const size_t taps = std::min(plan_.taps, plan_.area - tap);
      gatherer_.aim(gathered, {tap, std::min(taps, plan_.gathered_taps())});
      for (size_t channel = 0; channel < in_channels; channel += plan_.channels) {
        const size_t channels = std::min(plan_.channels, in_channels - channel),
                     p = channel * plan_.area + tap;
        gatherer_.gather(input, {channel, channels}, slab_.data());
        for (size_t row = 0; row < rows; row += kTileRows) {
          multiply_tiles<float, SlabRows>(
              {weights.from(row, p), {slab_.data(), steps_}, sums.from(row, 0), channels * taps, p > 0},
              std::min(kTileRows, rows - row), gathered.count - plan_.halo);
        }
      }
    }
  }

  const Plan& plan_;
  SlabGatherer gatherer_;
  Scratch<float> slab_, sums_;
  ptrdiff_t steps_[kMostDepth];
};

template <class T>
void convolve(const T* input, const float* weight, T* out, const Plan& plan) {
  const size_t grain = divide_up(kProductsPerTask, plan.rows * plan.columns * plan.k);
  parallel_ranges(plan.blocks(), grain, [&](size_t begin, size_t end) {
    Worker worker(plan);
    for (size_t block = begin; block < end; ++block) {
      const size_t row = block % plan.down() * plan.rows, strip = block / plan.down() / plan.across();
      const size_t column = block / plan.down() % plan.across() * plan.columns;
      worker.convolve(input, weight, out, {row, std::min(plan.rows, plan.m - row)},
                      {strip * plan.strip + column, std::min(plan.columns, plan.strip - column)});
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
