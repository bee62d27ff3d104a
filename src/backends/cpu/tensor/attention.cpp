// Attention with a running softmax. A thread takes a block of query rows through the keys, a tile at a time.
// The heads that share their keys count as one matrix of rows. The order of each sum depends only on the
// shape.
#include "backends/cpu/runtime/memory.hpp"
#include "backends/cpu/tensor/functions.hpp"
#include "backends/cpu/tensor/indexing.hpp"
#include "backends/cpu/tensor/kernels.hpp"
#include "backends/cpu/tensor/matmul_tiles.hpp"
#include "backends/cpu/tensor/moments.hpp"

namespace lux::cpu::LUX_LEVEL {
namespace {

constexpr size_t kKeys = 128, kPanelKeys = kTileColumns<float>;  // in a tile, and in a transposed part of it
constexpr size_t kStripRows = 8 * kTileRows, kMostStrips = 16;   // A strip's scores stay in the L1 cache.
constexpr size_t kFewRows = 6;                                   // These do not repay transposing the keys.
constexpr size_t kProductsPerThread = size_t{1} << 18;

// All that depends on the element type.
struct Elements {
  size_t size;
  void (*widen)(const void* from, Matrix<float> to, size_t rows, size_t dim);
  void (*narrow)(const float* from, void* to, size_t dim, float factor);

  template <class T>
  static Elements of() {
    return {sizeof(T),
            [](const void* from, Matrix<float> to, size_t rows, size_t dim) {
              constexpr size_t kAhead = 2048 / sizeof(T);
              const T* row = static_cast<const T*>(from);
              for (size_t i = 0; i < rows; ++i, row += dim) {
                float* wide = to.from(i, 0).data;
                for_vectors<T>(dim, [=](size_t j, auto used) LUX_INLINE_LAMBDA {
                  __builtin_prefetch(row + j + kAhead);
                  store(load(row + j, used), wide + j, used);
                });
              }
            },
            [](const float* from, void* to, size_t dim, float factor) {
              generate(static_cast<T*>(to), dim, [&](size_t i, auto used) LUX_INLINE_LAMBDA {
                return storable<T>(load(from + i, used) * splat(factor));
              });
            }};
  }

  const void* at(const void* array, size_t index) const {
    return static_cast<const char*>(array) + index * size;
  }
  void* at(void* array, size_t index) const { return static_cast<char*>(array) + index * size; }
};

// One thread's working memory, and the loops over a block.
class Worker {
 public:
  Worker(const LuxAttention& shape, Elements elements, size_t most_rows)
      : shape_(shape),
        elements_(elements),
        dim_(shape.dim),
        pitch_(round_up(dim_, kLineFloats) | kLineFloats),  // An odd number of lines uses all cache sets.
        panel_width_(std::min(kPanelKeys, round_up(shape.keys, kLanes<float>))),
        few_(static_cast<size_t>(shape.heads / shape.key_heads * shape.queries) <= kFewRows),
        memory_((2 * most_rows + 2 * kKeys) * pitch_ + kStripRows * kKeys),
        rows_(most_rows),
        queries_{memory_.data(), pitch_},
        sums_(queries_.from(most_rows, 0)),
        values_(sums_.from(most_rows, 0)),
        keys_(values_.from(kKeys, 0).data),
        scores_{keys_ + kKeys * pitch_, kKeys} {}

  // `q` and `out` are at row `top` of the matrix.
  void attend(const void* q, const void* k, const void* v, void* out, size_t top, size_t rows) {
    elements_.widen(q, queries_, rows, dim_);
    std::fill_n(sums_.data, rows * pitch_, 0.0F);
    int64_t position = static_cast<int64_t>(top) % shape_.queries;
    for (size_t i = 0; i < rows; ++i) {
      scale(queries_.from(i, 0).data, shape_.scale);
      const int64_t later = shape_.causal ? shape_.queries - 1 - position : 0;
      if (++position == shape_.queries) position = 0;
      rows_[i] = {static_cast<size_t>(std::max<int64_t>(shape_.keys - later, 0)), -kInfinity, 0};
    }
    for (size_t key = 0, end = most_seen(0, rows); key < end; key += kKeys) {
      const size_t count = std::min(kKeys, end - key);
      const void *keys = elements_.at(k, key * dim_), *values = elements_.at(v, key * dim_);
      if (few_) {
        take_directly(keys, values, rows, key, count);
        continue;
      }
      transpose_keys(keys, count);
      elements_.widen(values, values_, count, dim_);
      for (size_t first = 0; first < rows; first += kStripRows) {
        const size_t height = std::min(kStripRows, rows - first), seen = most_seen(first, height);
        if (seen > key) take_strip(first, height, key, std::min(count, seen - key));
      }
    }
    for (size_t i = 0; i < rows; ++i) {
      float* sums = sums_.from(i, 0).data;
      if (rows_[i].total == 0) std::fill_n(sums, dim_, 0.0F);
      elements_.narrow(sums, elements_.at(out, i * dim_), dim_, rows_[i].total == 0 ? 0 : 1 / rows_[i].total);
    }
  }

 private:
  static constexpr size_t kLineFloats = kCacheLine / sizeof(float);
  static constexpr float kSlack = 2;  // how far a score may pass the peak before that moves

  struct Row {
    size_t seen;        // of all keys
    float peak, total;  // of the scores so far, and of e^(score - peak)
  };

  size_t most_seen(size_t first, size_t count) const {
    size_t most = 0;
    for (size_t i = first; i < first + count; ++i) most = std::max(most, rows_[i].seen);
    return most;
  }

  void scale(float* row, float factor) const {
    for_vectors<float>(dim_, [=](size_t i, auto used)
                                 LUX_INLINE_LAMBDA { store(load(row + i, used) * splat(factor), row + i); });
  }

  // Into panels, by way of the values' memory.
  void transpose_keys(const void* keys, size_t count) {
    const size_t depth = std::max<size_t>(dim_, 2);
    for (size_t first = 0; first < count; first += kPanelKeys) {
      elements_.widen(elements_.at(keys, first * dim_), {values_.data, depth},
                      std::min(kPanelKeys, count - first), dim_);
      const LuxShape panel{2, {static_cast<int64_t>(panel_width_), static_cast<int64_t>(depth)}};
      transpose(nullptr, sizeof(float), values_.data, keys_ + first * pitch_, &panel);
    }
  }

  // For few rows, which memory bounds: it delivers the values while the scores are made, and the next keys
  // while the values are weighed.
  void take_directly(const void* keys, const void* values, size_t rows, size_t key, size_t count) {
    constexpr size_t kAtOnce = 16;
    const auto part = [&](const void* array, size_t first, const void* ahead) -> const float* {
      const char* next = static_cast<const char*>(elements_.at(ahead, first * dim_));
      for (size_t i = 0; i < kAtOnce * dim_ * elements_.size; i += kCacheLine)
        __builtin_prefetch(next + i, 0, 2);
      const void* from = elements_.at(array, first * dim_);
      const size_t present = std::min(kAtOnce, count - first);
      if (elements_.size == sizeof(float) && present == kAtOnce) return static_cast<const float*>(from);
      elements_.widen(from, {keys_, dim_}, present, dim_);
      std::fill(keys_ + present * dim_, keys_ + kAtOnce * dim_, 0.0F);
      return keys_;
    };
    for (size_t first = 0; first < count; first += kAtOnce) {
      constexpr size_t kRows = 2 * kTileVectors;
      const float* wide = part(keys, first, values);
      for (size_t i = 0; i < rows; ++i) {
        for (size_t j = 0; j < kAtOnce; j += kRows)
          multiply_vector<kRows>(wide + j * dim_, queries_.from(i, 0).data, scores_.from(i, first + j).data,
                                 dim_);
      }
    }
    weigh(0, rows, key, count);
    for (size_t first = 0; first < count; first += kAtOnce) {
      const float* wide = part(values, first, elements_.at(keys, count * dim_));
      multiply_tiles<float>(
          {{scores_.data + first, kKeys}, {wide, dim_}, values_, std::min(kAtOnce, count - first), first > 0},
          rows, dim_);
    }
    // The tile was summed apart, since sums of sums are more accurate.
    for (size_t i = 0; i < rows; ++i) {
      float *sums = sums_.from(i, 0).data, *tile = values_.from(i, 0).data;
      generate(sums, dim_, [&](size_t j, auto used) LUX_INLINE_LAMBDA {
        return load(sums + j, used) + load(tile + j, used);
      });
    }
  }

  void take_strip(size_t top, size_t height, size_t key, size_t count) {
    const Matrix<const float> queries{queries_.from(top, 0).data, pitch_};
    for (size_t first = 0; first < count; first += kPanelKeys) {
      multiply_tiles<float>(
          {queries, {keys_ + first * pitch_, panel_width_}, scores_.from(0, first), dim_, false}, height,
          std::min(kPanelKeys, count - first));
    }
    weigh(top, height, key, count);
    multiply_tiles<float>({{scores_.data, kKeys}, {values_.data, pitch_}, sums_.from(top, 0), count, true},
                          height, dim_);
  }

  // Turns the scores into weights. A hidden score is replaced, so it may be anything. The two passes let
  // neighbouring rows hide each other's latency.
  void weigh(size_t top, size_t height, size_t key, size_t count) {
    const size_t padded_count = round_up(count, kLanes<float>);
    for (size_t i = 0; i < height; ++i) {
      Row& row = rows_[top + i];
      float* scores = scores_.from(i, 0).data;
      const size_t seen = std::clamp(row.seen, key, key + count) - key;
      for (size_t j = seen - seen % kLanes<float>; j < padded_count; j += kLanes<float>)
        store(padded(load(scores + j), Part{std::max(seen, j) - j}, splat(-kInfinity)), scores + j);
      const float peak = hn::GetLane(row_maximum(scores, padded_count));
      if (!(peak > row.peak + kSlack)) continue;
      if (key > 0) {
        const float factor = hn::GetLane(normal_exp(splat(row.peak - peak)));
        scale(sums_.from(top + i, 0).data, factor);
        row.total *= factor;
      }
      row.peak = peak;
    }
    for (size_t i = 0; i < height; ++i) {
      Row& row = rows_[top + i];
      float* scores = scores_.from(i, 0).data;
      const Floats peak = splat(row.peak == -kInfinity ? 0 : row.peak);
      Floats total = splat(0.0F);
      for (size_t j = 0; j < padded_count; j += kLanes<float>) {
        const Floats weights = normal_exp(load(scores + j) - peak);
        store(weights, scores + j);
        total = total + weights;
      }
      row.total += hn::ReduceSum(Tag<float>{}, total);
    }
  }

  LuxAttention shape_;
  Elements elements_;
  size_t dim_, pitch_, panel_width_;
  bool few_;
  Scratch<float> memory_;
  Scratch<Row> rows_;
  Matrix<float> queries_, sums_, values_;
  float* keys_;
  Matrix<float> scores_;
};

}  // namespace

void attention(LuxQueue*, LuxDtype dtype, const void* q, const void* k, const void* v, void* out,
               const LuxAttention* shape) {
  Elements elements{};
  Types::floats(dtype, [&]<class T>(std::type_identity<T>) { elements = Elements::of<T>(); });
  const size_t dim = shape->dim, head = shape->keys * dim, matrices = shape->batch * shape->key_heads;
  const size_t rows = shape->heads / shape->key_heads * shape->queries, strips = divide_up(rows, kStripRows);
  // Tall blocks lay the keys out less often, and short ones share the work more evenly.
  const size_t threads = thread_count(), wanted = threads > 1 ? divide_up(4 * threads, matrices) : 1;
  const size_t height =
      std::min(rows, divide_up(strips, std::max(wanted, divide_up(strips, kMostStrips))) * kStripRows);
  const size_t down = divide_up(rows, height);
  parallel_ranges(
      matrices * down, divide_up(kProductsPerThread, height * head), [&](size_t begin, size_t end) {
        Worker worker(*shape, elements, height);
        for (size_t i = begin; i < end; ++i) {
          // Under the mask, later rows take longer, so they come first.
          const size_t matrix = i / down, top = (down - 1 - i % down) * height,
                       first = (matrix * rows + top) * dim;
          worker.attend(elements.at(q, first), elements.at(k, matrix * head), elements.at(v, matrix * head),
                        elements.at(out, first), top, std::min(height, rows - top));
        }
      });
}

}  // namespace lux::cpu::LUX_LEVEL
