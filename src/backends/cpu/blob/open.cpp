// Opens a blob by math/polynomial/halving.hpp. Each lane halves its own run of the elements down to one
// value, and those few are then halved outside the lanes.
#include "backends/cpu/blob/blob.hpp"
#include "backends/cpu/runtime/memory.hpp"
#include "backends/cpu/wide_field.hpp"
#include "backends/field_vectors.hpp"
#include "common/host.hpp"
#include "common/per_process.hpp"

namespace lux::cpu::LUX_LEVEL {
namespace {

using blob::kElementBytes;
using Narrow = blob::Field<uint64_t>;
using Wide = WideField<blob::Prime>;

constexpr size_t kWidth = kLanes<WideLimb>, kRun = blob::kElements / kWidth;

// Halves `Size` values in each lane of F, in place. The lanes' runs lie end to end in a blob's order.
template <class F, size_t Size>
class Halving {
  using Limb = typename F::Limb;
  static constexpr uint32_t kLevels = std::countr_zero(Size);

 public:
  Halving(F* values, const Narrow& z) : values_(values) {
    F power = broadcast<F>(z);
    for (F& z_of_level : zs_) z_of_level = std::exchange(power, square(power));
  }

  // Leaves the value in values[0].
  void evaluate() const {
    for (uint32_t level = 0; level < kLevels; ++level) run_level<math::halve<F>>(level);
  }

  // After that, and with the quotient of the level above in values[0].
  void divide() const {
    for (uint32_t level = kLevels; level-- > 0;) run_level<math::unhalve<F>>(level);
  }

 private:
  // The n pairs of a level start at index n.
  using Table = std::array<math::RootPair<F>, Size>;

  static std::unique_ptr<Table> make_table() {
    const auto all = blob::root_pairs();
    auto table = std::make_unique_for_overwrite<Table>();
    for (size_t pairs = 1; pairs < Size; pairs *= 2) {
      for (size_t j = 0; j < pairs; ++j) {
        (*table)[pairs + j] =
            from_words<math::RootPair<F>>(load_words<Limb, 8>(&all[j], kLanes<Limb>, pairs * sizeof all[j]));
      }
    }
    return table;
  }

  template <auto Step>
  void run_level(uint32_t level) const {
    const size_t distance = size_t{1} << level, pairs = Size / 2 / distance;
    const math::RootPair<F>* roots = &lazily(table_, make_table)[pairs];
    for (size_t j = 0; j < pairs; ++j) {
      Step(values_[2 * j * distance], values_[(2 * j + 1) * distance], roots[j], zs_[level]);
    }
  }

  static inline constinit std::atomic<Table*> table_{nullptr};
  F* values_;
  std::array<F, kLevels> zs_;
};

// One in each lane, `stride` bytes apart.
[[gnu::noinline]] Wide read_lanes(const void* scalars, size_t stride) {
  return Scalars<Wide>::linear(load_words<WideLimb, 4>(scalars, kWidth, stride));
}

[[gnu::noinline]] void write_lanes(void* scalars, size_t stride, const Wide& value) {
  store_words(scalars, Scalars<Wide>::limbs(value), kWidth, stride);
}

// Gives p(z). If `divides`, the quotient replaces `scalars`.
Narrow open_blob(uint8_t* scalars, const Narrow& z, bool divides, Wide* values) {
  for (size_t i = 0; i < kRun; ++i) values[i] = read_lanes(scalars + i * kElementBytes, kRun * kElementBytes);
  const Halving<Wide, kRun> runs(values, z);
  runs.evaluate();

  std::array<Narrow, kWidth> tops;
  write_lanes(tops.data(), sizeof(Narrow), values[0]);
  const Halving<Narrow, kWidth> top(tops.data(), math::squared(z, std::countr_zero(kRun)));
  top.evaluate();
  const Narrow y = std::exchange(tops[0], Narrow{});
  if (!divides) return y;

  top.divide();
  values[0] = read_lanes(tops.data(), sizeof(Narrow));
  runs.divide();
  for (size_t i = 0; i < kRun; ++i) write_lanes(scalars + i * kElementBytes, kRun * kElementBytes, values[i]);
  return y;
}

}  // namespace

void open_blobs(LuxQueue*, const LuxOpenTask* task) {
  const bool divides = task->quotients.size != 0;
  parallel_ranges(task->count, 1, [&](size_t begin, size_t end) {
    const Scratch<Wide> values(kRun);
    const Scratch<uint8_t> room(blob::kBytes);
    for (size_t i = begin; i < end; ++i) {
      uint8_t* const scalars = divides ? bytes_of(task->quotients) + i * blob::kBytes : room.data();
      task->faults[i] = read_element_run(bytes_of(task->blobs) + i * blob::kBytes, blob::kElements, scalars);
      const auto z = load<Narrow::Integer>(static_cast<const uint8_t*>(task->zs) + i * kElementBytes);
      store(static_cast<uint8_t*>(task->ys) + i * kElementBytes,
            open_blob(scalars, Narrow::from_integer(z), divides, values.data()));
    }
  });
}

// As measured on the host of docs/performance.md.
double open_seconds(LuxQueue*, size_t count) {
  constexpr double kBlob = kWidth == 8 ? 60e-6 : kWidth == 4 ? 150e-6 : 250e-6;
  return kBlob * static_cast<double>(divide_up(count, thread_count()));
}

}  // namespace lux::cpu::LUX_LEVEL
