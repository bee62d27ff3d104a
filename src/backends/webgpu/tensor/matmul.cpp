#include "backends/webgpu/tensor/operations.hpp"

namespace lux::webgpu::tensor {

// Floats of any type, four at a time.
struct FourFloats {
  static constexpr uint32_t kWidth = 4;
  using Value = float;
  using Raw = Words<4>;

  void* data;
  LuxDtype dtype;

  Raw fetch(uint32_t index) const {
    if (dtype == LUX_FLOAT32) return Packed<float>{data, dtype}.fetch(index);
    const Words<2> pairs = Packed<Half, 4>{data, dtype}.fetch(index);
    return {pairs.words[0], pairs.words[1]};
  }

  std::array<float, 4> decode(const Raw& raw) const {
    if (dtype == LUX_FLOAT32) return Packed<float>::decode(raw);
    return dtype == LUX_FLOAT16 ? Packed<Half, 4>::decode(raw) : Packed<BFloat, 4>::decode(raw);
  }
};

// One launch. The k products of an element are summed in `splits` runs of `depth`, each to its own copy of
// `out`.
struct Panels {
  uint32_t batches, m, n, k, a_stride, b_stride, splits, depth;
  bool accumulates;
};

// A group's 16 x 16 threads compute one tile, each of them Rows x 4 Quads of it. The operands pass through
// workgroup memory a few values of k at a time, and the next are fetched while these are used.
template <class View, uint32_t Rows, uint32_t Quads>
struct Multiply {
  using Value = typename View::Value;
  using Out = Packed<Value, View::kWidth>;
  static constexpr uint32_t kThreads = 256, kWidth = View::kWidth, kRows = 16 * Rows, kColumns = 64 * Quads;
  static constexpr uint32_t kDepth = 64 / (Quads * sizeof(Value)), kRowQuads = kDepth / 4,
                            kColumnQuads = kColumns / 4;

  struct alignas(16) Quad {
    std::array<Value, 4> values;
  };
  using Fetched = std::array<typename View::Raw, 4 / kWidth>;
  using Sums = std::array<std::array<Value, 4 * Quads>, Rows>;

  Walk batch;
  View a, b;
  Out out;
  Panels p;

  // Of four neighbours, the first `count` exist, and the others are zeros.
  static Fetched fetch(const View& view, uint32_t index, int32_t count) {
    return tabulate<4 / kWidth>([&](int32_t i) { return view.fetch(i < count ? index + i : 0); });
  }
  static Quad decode(const View& view, const Fetched& raw, int32_t count) {
    const auto values = mapped(raw, [&](const auto& words) { return view.decode(words); });
    return {tabulate<4>([&](uint32_t i) {
      return static_cast<int32_t>(i / kWidth) < count ? values[i / kWidth][i % kWidth] : Value{};
    })};
  }

  static void add_products(Sums& sums, const Quad* left, const Quad* right) {
    LUX_UNROLL
    for (uint32_t quad = 0; quad < kRowQuads; ++quad) {
      const auto columns = tabulate<4 * Quads>(
          [&](uint32_t i) { return right[(4 * quad + i / Quads) * kColumnQuads + i % Quads * 16]; });
      LUX_UNROLL
      for (uint32_t row = 0; row < Rows; ++row) {
        const Quad factors = left[16 * row * kRowQuads + quad];
        LUX_UNROLL
        for (uint32_t i = 0; i < 16 * Quads; ++i)
          sums[row][i % (4 * Quads)] += factors.values[i / (4 * Quads)] * columns[i / 4].values[i % 4];
      }
    }
  }

  void write(const Sums& sums, uint32_t matrix, uint32_t top, uint32_t left) const {
    LUX_UNROLL
    for (uint32_t i = 0; i < Rows * Quads * 4; i += kWidth) {
      const uint32_t own_row = i / (4 * Quads), own_column = i % (4 * Quads);
      const uint32_t row = top + 16 * own_row, column = left + own_column / 4 * 64 + own_column % 4;
      if (row >= p.m || column >= p.n) continue;
      const uint32_t index = (matrix * p.m + row) * p.n + column;
      const auto before = p.accumulates ? load(out, index) : typename Out::Values{};
      store(out, index,
            tabulate<kWidth>([&](uint32_t j) { return before[j] + sums[own_row][own_column + j]; }));
    }
  }

  void operator()(uint32_t group, uint32_t thread) const {
    auto& a_tiles = workgroup<Quad[2][kRows * kRowQuads], 0>();
    auto& b_tiles = workgroup<Quad[2][kDepth * kColumnQuads], 1>();
    const uint32_t across = (p.n + kColumns - 1) / kColumns, down = (p.m + kRows - 1) / kRows;
    const uint32_t left = group % across * kColumns, top = group / across % down * kRows;
    const uint32_t matrix = group / across / down, first = matrix / p.batches * p.depth;
    const uint32_t end = std::min(first + p.depth, p.k);
    const Offsets at = batch.at(matrix % p.batches);
    // Each 32 threads take 4 x 8 places, which share the most reads.
    const uint32_t x = thread % 8 + thread / 32 % 2 * 8, y = thread / 8 % 4 + thread / 64 * 4;

    // This thread's quad of each operand.
    const uint32_t a_row = top + thread / kRowQuads, a_step = thread % kRowQuads * 4;
    const uint32_t b_column = left + thread % kColumnQuads * 4, b_step = thread / kColumnQuads;
    const bool brings_a = thread < kRows * kRowQuads, brings_b = thread < kDepth * kColumnQuads;
    const auto a_count = [&](uint32_t k) {
      return static_cast<int32_t>(brings_a && a_row < p.m ? end - k - a_step : 0);
    };
    const auto b_count = [&](uint32_t k) {
      return static_cast<int32_t>(brings_b && k + b_step < end ? p.n - b_column : 0);
    };
    const auto fetch_a = [&](uint32_t k) {
      return fetch(a, at[kA] + a_row * p.a_stride + k + a_step, a_count(k));
    };
    const auto fetch_b = [&](uint32_t k) {
      return fetch(b, at[kB] + (k + b_step) * p.b_stride + b_column, b_count(k));
    };

    Sums sums{};
    Fetched next_a = fetch_a(first), next_b = fetch_b(first);
    for (uint32_t k = first; k < end; k += kDepth) {
      const uint32_t side = k / kDepth % 2;
      if (brings_a) a_tiles[side][thread] = decode(a, next_a, a_count(k));
      if (brings_b) b_tiles[side][thread] = decode(b, next_b, b_count(k));
      next_a = fetch_a(k + kDepth);
      next_b = fetch_b(k + kDepth);
      barrier();
      add_products(sums, &a_tiles[side][y * kRowQuads], &b_tiles[side][x]);
    }
    write(sums, matrix, top + y, left + 4 * x);
  }
};

namespace {

// About how many groups fill a device, and the fewest and most products that a thread sums in one launch.
constexpr size_t kEnoughGroups = 256, kShortestRun = 128, kLongestRun = 1 << 16;

// A piece of the result, whose last two axes are m and n. Each operand spans at most `most` elements without
// k.
struct Piece {
  Device& device;
  Box box;
  Elements a, b, out;
  Product whole;
  size_t most;

  size_t m() const { return box.axes.rbegin()[1].length; }
  size_t n() const { return box.axes.back().length; }
  size_t tiles(size_t rows, size_t columns) const {
    return box.count() / (m() * n()) * divide_up(m(), rows) * divide_up(n(), columns);
  }
  // The values of k that one launch can reach.
  size_t reach() const { return std::max<size_t>(most / whole.n, 1); }

  template <class View, uint32_t Rows, uint32_t Quads>
  void run() const {
    using Task = Multiply<View, Rows, Quads>;
    const size_t groups = tiles(Task::kRows, Task::kColumns), count = box.count();
    const size_t longest = std::min(whole.k, reach() - reach() % View::kWidth);
    const size_t wanted = groups < kEnoughGroups ? 2 * kEnoughGroups / groups : 1;
    const size_t splits = std::clamp<size_t>(longest / kShortestRun, 1, wanted);
    const size_t step = std::min(longest, splits * kLongestRun);
    const LuxDtype summed = is_float(out.dtype) ? LUX_FLOAT32 : out.dtype;
    const bool direct = splits == 1 && summed == out.dtype;
    const Temporary parts(device, summed, direct ? 0 : splits * count);
    const Elements result = out + box.offset(kOut), &sums = direct ? result : parts;
    for (size_t first = 0; first < whole.k; first += step) {
      const size_t k = std::min(step, whole.k - first), depth = round_up(divide_up(k, splits), Task::kDepth);
      const auto narrowed = [&](auto... values) {
        return Panels{static_cast<uint32_t>(values)..., first != 0};
      };
      const Task task{
          Walk(std::span(box.axes).first(box.axes.size() - 2)),
          a.view<View>(device, box.offset(kA) + first, box.span(kA) + k - 1),
          b.view<View>(device, box.offset(kB) + first * whole.n, box.span(kB) + (k - 1) * whole.n),
          sums.view<typename Task::Out>(device, 0, splits * count),
          narrowed(count / (m() * n()), m(), n(), k, whole.k, whole.n, splits, depth)};
      for_groups(device, groups * splits, task, static_cast<double>(depth * (5 * Rows * Quads + 8) + 300));
    }
    if (splits > 1) {
      reduce(device, LUX_REDUCE_SUM, summed, out.dtype, parts.data, result.data,
             {1, static_cast<int64_t>(splits), static_cast<int64_t>(count)});
    } else if (!direct) {
      cast(device, summed, out.dtype, parts.data, result.data, static_cast<int64_t>(count));
    }
  }

  template <class View>
  void run_floats() const {
    if (m() <= 16) return run<View, 1, 1>();
    if constexpr (View::kWidth > 1) {
      if (m() > 64 && n() > 64 && tiles(128, 128) >= kEnoughGroups / 2) return run<View, 8, 2>();
    }
    run<View, 4, 1>();
  }

  void multiply() const {
    if (!is_float(out.dtype))
      return is_long(out.dtype) ? run<Packed<uint64_t, 1>, 4, 1>() : run<Packed<uint32_t, 1>, 4, 1>();
    const bool wide = whole.k % 4 == 0 && whole.n % 4 == 0 && n() % 4 == 0 && reach() >= 4 &&
                      a.is_aligned(4) && (b + box.offset(kB)).is_aligned(4) &&
                      (out + box.offset(kOut)).is_aligned(4);
    if (!wide) return run_floats<AnyFloat>();
    a.dtype == LUX_FLOAT32&& b.dtype == LUX_FLOAT32 ? run_floats<Packed<float>>() : run_floats<FourFloats>();
  }
};

}  // namespace

void multiply(Device& device, const Elements& a, const Elements& b, const Elements& out, const Product& shape,
              const LuxBroadcast& batch) {
  const auto [m, n, k] = shape;
  const size_t most = most_elements(device, out.size) / 2;
  Box box = Box::of(batch, m * k, k * n, m * n);
  box.axes.insert(box.axes.end(), {{m, {k, 0, n}}, {n, {0, 1, 1}}});
  split(box, most, Halve::kOutermost,
        [&](const Box& piece) { Piece{device, piece, a, b, out, shape, most}.multiply(); });
}

void matmul(Device& device, LuxDtype dtype, const void* a, const void* b, void* out, int64_t m, int64_t n,
            int64_t k, const LuxBroadcast* batch) {
  const Product shape{static_cast<size_t>(m), static_cast<size_t>(n), static_cast<size_t>(k)};
  multiply(device, {a, dtype}, {b, dtype}, {out, dtype}, shape, *batch);
}

}  // namespace lux::webgpu::tensor
