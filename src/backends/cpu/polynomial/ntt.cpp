// The NTT, with one column of a pass in each lane.
#include <optional>

#include "backends/cpu/polynomial/polynomial.hpp"
#include "backends/cpu/runtime/memory.hpp"
#include "backends/cpu/wide_field.hpp"
#include "backends/field_vectors.hpp"
#include "common/buffer.hpp"
#include "math/polynomial/butterfly.hpp"

namespace lux::cpu::LUX_LEVEL {
namespace {

constexpr size_t kBytes = LUX_SCALAR_BYTES, kWidth = kLanes<WideLimb>;
// In elements: what is worth a thread, and the most that one thread transforms alone while others have work.
constexpr size_t kGrain = 256 * kWidth, kMostAlone = size_t{1} << 16;

// The steps' factors and then the twists, in Montgomery form. The level may change while a plan lives, so
// nothing here depends on it.
struct Tables {
  explicit Tables(const LuxTransform& transform)
      : passes(shape_of(transform), pass_count(transform.bits)),
        step_count(size_t{4} << passes.step_bits()),
        steps(bytes_of(transform.tables)) {}

  // Eight columns fit in L2, and from 64 elements up one array has eight.
  static uint32_t pass_count(uint32_t bits) { return bits < 6 ? 1 : std::max<size_t>(2, divide_up(bits, 9)); }
  uint8_t* twists() const { return steps + step_count * kBytes; }

  NttPasses passes;
  size_t step_count;
  uint8_t* steps;
};

template <class F>
void fill(const PowerTable<F>& powers, uint8_t* table) {
  parallel_ranges(size_t{1} << powers.column_bits, 32, [&](size_t begin, size_t end) {
    for (size_t column = begin; column < end; ++column) {
      auto [entry, ratio] = powers.progression(column);
      for (uint32_t r = 0; r >> powers.row_bits == 0; ++r, entry = entry * ratio) {
        store(table + (powers.first + (column << powers.row_bits) + powers.row(r)) * kBytes, entry);
      }
    }
  });
}

template <class Prime>
class Transformer {
  using F = WideField<Prime>;
  using S = Scalars<F>;
  using Limbs = std::array<WideLimb, sizeof(F) / sizeof(WideLimb)>;
  using Lane = std::array<uint64_t, std::tuple_size_v<Limbs>>;
  using Columns = std::array<uint32_t, kWidth>;

 public:
  explicit Transformer(const LuxTransform& transform)
      : tables_(transform), steps_(round_up(tables_.step_count, kWidth)) {
    const auto turn = tables_.passes.fourth_root(load<HostField<Prime>>(transform.root));
    turn_ = broadcast<F>(turn);
    for (size_t first = 0; first < steps_.size(); first += kWidth) {
      const auto limbs =
          std::bit_cast<Limbs>(load_lanes<F>(tables_.steps + first * kBytes, tables_.step_count - first));
      for (size_t lane = 0; lane < kWidth; ++lane) {
        for (size_t i = 0; i < limbs.size(); ++i) steps_[first + lane][i] = lanes_of(limbs[i])[lane];
      }
    }
  }

  // The passes over `count` elements, in shares of at least `grain`.
  void run(const uint8_t* input, uint8_t* output, size_t count, size_t grain) const {
    std::optional<Scratch<uint8_t>> moved;
    uint8_t* to =
        input == output && tables_.passes.moves_columns() ? moved.emplace(count * kBytes).data() : output;
    for (const NttPass& pass : tables_.passes.list()) {
      const size_t share = round_up(divide_up(grain, size_t{1} << pass.row_bits), kWidth);
      parallel_ranges(count >> pass.row_bits, share, [&](size_t begin, size_t end) {
        const Scratch<F> rows(size_t{1} << pass.row_bits);
        for (size_t first = begin; first < end; first += kWidth) {
          // Spare lanes repeat the last column.
          const Columns columns = math::make_array<kWidth>(
              [&](size_t lane) -> uint32_t { return std::min(first + lane, end - 1); });
          run_columns(pass, columns, input, to, rows.data());
        }
      });
      input = std::exchange(to, output);
    }
  }

 private:
  template <class Byte>
  static auto starts(Byte* array, const NttSide& side, const Columns& columns) {
    return math::make_array<kWidth>(
        [&](size_t lane) { return array + side.column_offset(columns[lane]) * kBytes; });
  }

  void run_columns(const NttPass& pass, const Columns& columns, const uint8_t* input, uint8_t* output,
                   F* rows) const {
    constexpr uint32_t kAhead = 8;  // No processor foresees strides of more than a page.
    const uint32_t count = 1U << pass.row_bits;
    const auto from = starts(input, pass.from, columns);
    for (uint32_t row = 0; row < count; ++row) {
      const size_t offset = pass.from.row_offset(row) * kBytes,
                   ahead = pass.from.row_offset((row + kAhead) % count) * kBytes;
      for (size_t lane = 0; lane < kWidth; lane += 2) __builtin_prefetch(from[lane] + ahead);
      rows[row] = S::linear(load_each<WideLimb, 4>([&](size_t lane) { return from[lane] + offset; }));
    }
    twist(pass.before, pass.row_bits, columns, rows);
    transform(pass.row_bits, rows);
    twist(pass.after, pass.row_bits, columns, rows);
    const auto to = starts(output, pass.to, columns);
    for (uint32_t row = 0; row < count; ++row) {
      const size_t offset = pass.to.row_offset(row) * kBytes,
                   ahead = pass.to.row_offset((row + kAhead) % count) * kBytes;
      for (size_t lane = 0; lane < kWidth; lane += 2) __builtin_prefetch(to[lane] + ahead, 1);
      store_each([&](size_t lane) { return to[lane] + offset; }, S::limbs(rows[row]));
    }
  }

  [[gnu::noinline]] void twist(const NttTwists& twists, uint32_t row_bits, const Columns& columns,
                               F* rows) const {
    for (uint32_t t = 0; t < twists.count; ++t) {
      const auto first = math::make_array<kWidth>([&](size_t lane) {
        return tables_.twists() + twists.tables[t].first_of(columns[lane], row_bits) * kBytes;
      });
      for (size_t row = 0; row >> row_bits == 0; ++row) {
        rows[row] =
            rows[row] *
            from_words<F>(load_each<WideLimb, 4>([&](size_t lane) { return first[lane] + row * kBytes; }));
      }
    }
  }

  F step_factor(size_t quarter, size_t block) const {
    const Lane& lane = steps_[quarter << tables_.passes.step_bits() | block];
    return std::bit_cast<F>(
        math::make_array<std::tuple_size_v<Lane>>([&](size_t i) { return WideLimb(lane[i]); }));
  }

  void transform(uint32_t bits, F* rows) const {
    if (bits % 2 == 0) return transform_block(bits, 0, rows);
    const size_t half = size_t{1} << (bits - 1);
    for (size_t i = 0; i < half; ++i) {
      const F a = rows[i], b = rows[half + i];
      rows[i] = a + b;
      rows[half + i] = a - b;
    }
    transform_block(bits - 1, 0, rows);
    transform_block(bits - 1, 1, rows + half);
  }

  // Depth first, so that all but the first step stay in L1.
  [[gnu::noinline]] void transform_block(uint32_t bits, size_t block, F* rows) const {
    if (bits == 0) return;
    const size_t apart = size_t{1} << (bits - 2);
    for (size_t quarter = 1; block != 0 && quarter < 4; ++quarter) {
      const F factor = step_factor(quarter, block);
      for (size_t i = quarter * apart; i < (quarter + 1) * apart; ++i) rows[i] = rows[i] * factor;
    }
    for (size_t i = 0; i < apart; ++i) {
      const auto x = math::butterfly(math::make_array<4>([&](size_t q) { return rows[q * apart + i]; }),
                                     [&](const auto& a) { return a * turn_; });
      math::unrolled<4>([&](size_t q) { rows[q * apart + i] = x[q]; });
    }
    for (size_t q = 0; bits > 2 && q < 4; ++q) transform_block(bits - 2, 4 * block + q, rows + q * apart);
  }

  F turn_;
  const Tables tables_;
  const Scratch<Lane> steps_;
};

}  // namespace

void plan_ntt(LuxQueue*, LuxTransform* transform) {
  const Tables tables(*transform);
  transform->tables.size = (tables.step_count + tables.passes.twist_count()) * kBytes;
}

void fill_ntt(LuxQueue*, const LuxTransform* transform) {
  const Tables tables(*transform);
  with_prime(transform->field, [&]<class Prime>(Prime) {
    using F = HostField<Prime>;
    const F root = load<F>(transform->root), shift = load<F>(transform->shift);
    fill(tables.passes.steps(root), tables.steps);
    for (const PowerTable<F>& twist : tables.passes.twists(root, shift)) fill(twist, tables.twists());
  });
}

// The threads share out a batch by arrays where there are enough, and otherwise each pass of each array.
void ntt(LuxQueue*, const LuxTransform* transform, LuxBuffer input, LuxBuffer output) {
  const size_t count = input.size / kBytes, piece = std::max(size_t{1} << transform->bits, kGrain);
  const size_t pieces = divide_up(count, piece);
  const bool by_arrays = piece <= kMostAlone && (piece == kGrain || pieces >= 2 * thread_count());
  with_prime(transform->field, [&]<class Prime>(Prime) {
    const Transformer<Prime> transformer(*transform);
    parallel_ranges(pieces, by_arrays ? 1 : pieces, [&](size_t begin, size_t end) {
      for (size_t first = begin * piece; first < end * piece; first += piece) {
        transformer.run(bytes_of(input) + first * kBytes, bytes_of(output) + first * kBytes,
                        std::min(piece, count - first), by_arrays ? piece : kGrain);
      }
    });
  });
}

}  // namespace lux::cpu::LUX_LEVEL
