// ecrecover with one signature in each vector lane. A block of signatures shares its inversions.
#include "backends/cpu/signature/ecrecover.hpp"

#include <cstring>
#include <memory>

#include "backends/cpu/lane_limb.hpp"
#include "backends/ecrecover_layout.hpp"
#include "common/buffer.hpp"
#include "common/host.hpp"
#include "common/per_process.hpp"
#include "math/field/batch_inverse.hpp"

namespace lux::cpu::LUX_LEVEL {
namespace {

using namespace math;
using namespace math::ecrecover;

constexpr size_t kTableWidth = 10;  // 832 KiB, which leaves room in L2
constexpr size_t kBlock = 128;

using Table = GeneratorTable<kTableWidth>;
using OneField = Coordinate<uint64_t>;
using WideField = std::conditional_t<kHasLaneField, LaneField<Curve::Base, LaneRadix>, OneField>;
constexpr size_t kWideLanes = kLanes<WideField::Limb>;
// A vector costs as much as this many signatures alone, so fewer are not worth one.
constexpr size_t kFewestForLanes = kWideLanes == 8 ? 2 : 3;

const Table& generator_table() {
  static constinit std::atomic<Table*> table{nullptr};
  return lazily(table, [] { return std::make_unique<Table>(); });
}

// What the curve arithmetic needs of one signature, or of one in each lane.
template <class Limb>
struct Job {
  Integer<Limb> r;
  Limb odd_y, valid;
  Multipliers<Limb, kTableWidth> k;
};

struct Outputs {
  uint8_t* addresses;
  uint8_t* keys;  // or NULL
};

[[gnu::noinline]] void prepare(const LuxEcrecoverInput* inputs, size_t count, uint32_t flags,
                               Job<uint64_t>* jobs) {
  std::array<Signature<uint64_t>, kBlock> signatures;
  std::array<Scalar<uint64_t>, kBlock> r, r_inverse;
  for (size_t i = 0; i < count; ++i) {
    signatures[i] = read<uint64_t>(inputs[i], flags);
    r[i] = Scalar<uint64_t>::from_integer(signatures[i].r);
  }
  batch_inverse_var(count, [&](size_t i) { return r[i]; }, r_inverse.data());
  for (size_t i = 0; i < count; ++i) {
    const Signature<uint64_t>& signature = signatures[i];
    jobs[i] = {signature.r, signature.odd_y, signature.valid,
               multipliers<kTableWidth>(signature, r_inverse[i])};
  }
}

template <class F>
[[gnu::noinline]] Jacobian<F> find_key(const Job<typename F::Limb>& job, typename F::Limb& valid) {
  using Limb = typename F::Limb;
  const Table& table = generator_table();
  const auto generator_entry = [&](uint32_t row, const Limb& index) {
    const auto indices = lanes_of(index);
    const auto entry =
        gather<Affine<Integer<Limb>>, Limb>([&](size_t lane) { return table.rows[row][indices[lane]]; });
    return Affine<F>{F::from_integer(entry.x), F::from_integer(entry.y)};
  };
  valid = job.valid;
  return key<F>(job.r, job.odd_y, job.k, generator_entry, valid);
}

template <class Limb, size_t N>
void write_lane(const std::array<Limb, N>& words, size_t lane, uint8_t* items, size_t item) {
  const auto bytes = make_array<N>([&](size_t i) { return lanes_of(words[i])[lane]; });
  std::memcpy(items + item * sizeof bytes, bytes.data(), sizeof bytes);
}

// Items [first, first + count) of the outputs. The last vector's spare lanes repeat its last signature.
template <class F>
[[gnu::noinline]] void recover(const Job<uint64_t>* jobs, size_t count, Outputs outputs, size_t first) {
  using Limb = typename F::Limb;
  constexpr size_t kWidth = kLanes<Limb>, kMostGroups = kBlock / kWidth;
  const size_t groups = divide_up(count, kWidth);
  std::array<Jacobian<F>, kMostGroups> keys;
  std::array<F, kMostGroups> z_inverse;
  std::array<Limb, kMostGroups> valid;
  for (size_t group = 0; group < groups; ++group) {
    const auto job_in = [&](size_t lane) { return jobs[std::min(group * kWidth + lane, count - 1)]; };
    keys[group] = find_key<F>(gather<Job<Limb>, Limb>(job_in), valid[group]);
  }
  batch_inverse_var(groups, [&](size_t group) { return keys[group].z; }, z_inverse.data());
  for (size_t group = 0; group < groups; ++group) {
    const Affine<F> point = rescaled(keys[group].x, keys[group].y, z_inverse[group]);
    const Result<Limb> found = result(to_integer(point.x), to_integer(point.y), valid[group]);
    for (size_t item = group * kWidth; item < std::min(count, (group + 1) * kWidth); ++item) {
      write_lane(found.output, item % kWidth, outputs.addresses, first + item);
      if (outputs.keys != nullptr) write_lane(found.key, item % kWidth, outputs.keys, first + item);
    }
  }
}

}  // namespace

void ecrecover(LuxQueue*, LuxBuffer signatures, size_t count, uint32_t flags, LuxBuffer addresses,
               LuxBuffer public_keys) {
  const auto* inputs = static_cast<const LuxEcrecoverInput*>(signatures.data);
  const Outputs outputs{bytes_of(addresses), bytes_of(public_keys)};
  generator_table();  // before the threads, which would each make one
  parallel_ranges(count, 2 * kWideLanes, [&](size_t begin, size_t end) {
    std::array<Job<uint64_t>, kBlock> jobs;
    for (size_t first = begin; first < end; first += kBlock) {
      const size_t size = std::min(kBlock, end - first);
      const size_t alone = size % kWideLanes < kFewestForLanes ? size % kWideLanes : 0,
                   together = size - alone;
      prepare(inputs + first, size, flags, jobs.data());
      if (together != 0) recover<WideField>(jobs.data(), together, outputs, first);
      if (alone != 0) recover<OneField>(&jobs[together], alone, outputs, first + together);
    }
  });
}

// As measured on the host of docs/performance.md.
double ecrecover_seconds(LuxQueue*, size_t count) {
  constexpr double kItem = kWideLanes == 8 ? 9e-6 : kWideLanes == 4 ? 25e-6 : 42e-6, kWakeUp = 250e-6;
  const size_t per_thread = round_up(divide_up(count, thread_count()), 2 * kWideLanes);
  return per_thread >= count ? kItem * static_cast<double>(count)
                             : kWakeUp + kItem * static_cast<double>(per_thread);
}

}  // namespace lux::cpu::LUX_LEVEL
