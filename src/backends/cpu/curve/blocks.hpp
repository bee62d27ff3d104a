// A PointJob in blocks of items that share an inversion, with one item in each vector lane.
#pragma once

#include <atomic>
#include <memory>

#include "backends/cpu/curve/job.hpp"
#include "backends/cpu/wide_field.hpp"
#include "backends/point_formats.hpp"
#include "math/curve/any_multiple.hpp"
#include "math/curve/fixed_base.hpp"
#include "math/field/batch_inverse.hpp"

namespace lux::cpu::LUX_LEVEL {

// One thread's work, with the Field Fp: either the stored one, or one for lanes.
template <class Curve, class Fp>
class PointBlocks {
  using F = math::Extension<Curve, Fp>;
  using Limb = typename F::Limb;
  using One = math::StoredField<Curve, uint64_t>;
  using Law = math::GroupLaw<Curve, F>;
  using Multiple = math::AnyMultiple<Curve, F>;
  static constexpr size_t kWidth = kLanes<Limb>, kMostVectors = 256 / kWidth;

  // Items [first, first + count), one to a lane. Spare lanes repeat the last.
  struct Items {
    size_t first, count;
    size_t operator[](size_t lane) const { return first + std::min(lane, count - 1); }
  };

 public:
  // Runs items [begin, end), and gives the key of their first fault. It stops there if the job can fail.
  static uint64_t run(const PointJob& job, size_t begin, size_t end) {
    const size_t most = std::min(kMostVectors, divide_up(end - begin, kWidth));
    const auto results = std::make_unique_for_overwrite<ReadPoint<F>[]>(most);
    const auto inverses = std::make_unique_for_overwrite<F[]>(most);
    PointBlocks self(job);
    for (size_t first = begin; first < end; first += most * kWidth) {
      const size_t vectors = std::min(most, divide_up(end - first, kWidth));
      const auto items = [&](size_t i) {
        return Items{first + i * kWidth, std::min(kWidth, end - first - i * kWidth)};
      };
      for (size_t i = 0; i < vectors && self.fault_ == kNoFault; ++i) results[i] = self.result(items(i));
      if (self.fault_ != kNoFault) break;
      if (job.out.data.size != 0 && !job.stays_affine()) normalise(results.get(), vectors, inverses.get());
      for (size_t i = 0; i < vectors; ++i) self.write(items(i), results[i]);
    }
    return self.fault_;
  }

 private:
  explicit PointBlocks(const PointJob& job) : job_(job) {}

  // Coordinate number `index` of the stored point at each address.
  using Addresses = std::array<const void*, kWidth>;
  [[gnu::noinline]] static F coordinate(const Addresses& points, size_t index) {
    return from_words<F>(load_each<Limb, Stored<F>::kWords>(
        [&](size_t lane) { return static_cast<const uint8_t*>(points[lane]) + index * sizeof(One); }));
  }

  // Keeps the first lane where `good` is clear, as the job's fault.
  void note(const Items& items, const Limb& good, Fault fault) {
    using math::any;
    if (!job_.can_fail() || !any(~good)) return;
    const auto lanes = lanes_of(good);
    fault_ = std::min(fault_, fault_key(items[std::ranges::find(lanes, 0) - lanes.begin()], fault));
  }

  [[gnu::noinline]] ReadPoint<F> read(const LuxPoints& points, const Items& items, Fault fault) {
    const auto lanes = math::make_array<kWidth>([&](size_t lane) {
      const uint8_t* bytes = bytes_of(points.data) + job_.source_of(items[lane]) * points.stride;
      return math::Flow<uint64_t>::call<read_point<Curve, uint64_t>>(bytes, points.format);
    });
    const Addresses at =
        math::make_array<kWidth>([&](size_t lane) -> const void* { return &lanes[lane].point; });
    const auto [sign, valid] = gather<math::Limbs<Limb, 2>, Limb>(
        [&](size_t lane) { return std::array{lanes[lane].sign, lanes[lane].valid}; });
    ReadPoint<F> read{{coordinate(at, 0), coordinate(at, 1), coordinate(at, 2)}, sign, valid};
    complete_point<Curve>(read, points.format);
    note(items, read.valid, fault);
    return read;
  }

  [[gnu::noinline]] ScalarLimbs<uint64_t> scalar(size_t item) const {
    return read_scalar<Curve, uint64_t>(bytes_of(job_.scalars.data) + item * LUX_SCALAR_BYTES,
                                        job_.scalars.form);
  }

  [[gnu::noinline]] math::Jacobian<F> multiple(const math::Jacobian<F>& point, const Items& items) {
    if (!table_) table_.reset(new Multiple::Table);
    const auto k = gather<math::Multiplier<Curve, Limb>, Limb>([&](size_t lane) {
      return math::Flow<uint64_t>::call<math::Multiplier<Curve, uint64_t>::of>(scalar(items[lane]));
    });
    return Multiple::of_var(point, k, *table_);
  }

  [[gnu::noinline]] math::Jacobian<F> multiple_from_table(const Items& items) const {
    auto k = math::make_array<kWidth>([&](size_t lane) { return scalar(items[lane]); });
    return math::sum_of_entries_var<Curve, F>(job_.rows, [&](uint32_t row) {
      const Addresses at = math::make_array<kWidth>([&](size_t lane) -> const void* {
        const size_t index = (size_t{row} << job_.width) + math::take_window(k[lane], job_.width);
        return bytes_of(job_.points.data) + index * job_.points.stride;
      });
      return math::Affine<F>{coordinate(at, 0), coordinate(at, 1)};
    });
  }

  ReadPoint<F> result(const Items& items) {
    if (job_.role == TableRole::kUse) return {multiple_from_table(items), Limb(0), ~Limb(0)};
    ReadPoint<F> first = read(job_.points, items, Fault::kPoint);
    math::Jacobian<F>& point = first.point;
    if (job_.role == TableRole::kFill) {
      const auto d = gather<math::Limbs<Limb, 1>, Limb>(
          [&](size_t lane) { return math::entry_multiplier<uint64_t>(items[lane], job_.width); });
      point = Law::times_bits_var(point, d, job_.width);
    } else if (checks_subgroup(job_.step)) {
      const Limb inside = math::in_subgroup_var<Curve>(point);
      note(items, inside, Fault::kSubgroup);
      const Limb allowed = job_.step == LUX_STEP_GENERATOR ? Limb(~is_zero(point.z)) : ~Limb(0);
      note(items, allowed, Fault::kInfinity);
      first.valid = first.valid & inside & allowed;
    } else if (job_.step == LUX_STEP_ADD) {
      point = Law::sum_var(point, read(job_.addends, items, Fault::kAddend).point);
    } else if (job_.step != LUX_STEP_KEEP) {
      point = multiple(point, items);
    }
    return first;
  }

  // Makes x and y affine, and leaves z, which still tells infinity.
  [[gnu::noinline]] static void normalise(ReadPoint<F>* results, size_t count, F* inverses) {
    const F one = F::template constant<math::kOne>();
    math::batch_inverse_var(
        count, [&](size_t i) { return select(is_zero(results[i].point.z), one, results[i].point.z); },
        inverses);
    for (size_t i = 0; i < count; ++i) {
      math::Jacobian<F>& point = results[i].point;
      const math::Affine<F> affine = rescaled(point.x, point.y, inverses[i]);
      point.x = affine.x;
      point.y = affine.y;
    }
  }

  [[gnu::noinline]] void write(const Items& items, const ReadPoint<F>& result) const {
    const auto valid = lanes_of(result.valid), infinity = lanes_of(Limb(is_zero(result.point.z)));
    for (size_t lane = 0; job_.verdicts.size != 0 && lane < items.count; ++lane) {
      bytes_of(job_.verdicts)[items[lane]] = valid[lane] & 1;
    }
    if (job_.out.data.size == 0) return;
    std::array<math::Affine<One>, kWidth> points;
    store_lanes(points.data(), math::Affine<F>{result.point.x, result.point.y});
    for (size_t lane = 0; lane < items.count; ++lane) {
      uint8_t* bytes = bytes_of(job_.out.data) + items[lane] * job_.out.stride;
      if (valid[lane] == 0) {
        write_bad_point<Curve>(bytes, job_.out.format, point_bytes(job_.group, job_.out.format));
      } else {
        math::Flow<uint64_t>::call<write_point<Curve, One>>(
            bytes, job_.out.format, infinity[lane] != 0 ? math::Affine<One>{} : points[lane]);
      }
    }
  }

  const PointJob& job_;
  uint64_t fault_ = kNoFault;
  std::unique_ptr<typename Multiple::Table> table_;
};

template <class Curve>
void run_point_job(const PointJob& job) {
  using One = math::MontgomeryField<typename Curve::Base, uint64_t>;
  // Most of Ed25519's time goes to its encoding, which takes one item at a time.
  using Wide = std::conditional_t<kIsEdwards<Curve>, One, WideField<typename Curve::Base>>;
  constexpr size_t kWideLanes = kLanes<typename Wide::Limb>;
  // A vector costs as much as this many items alone, so fewer are not worth one.
  constexpr size_t kFewestForLanes = kWideLanes == 8 ? 2 : 3;
  // Moving into lanes and back takes longer than checking an affine point.
  const bool light = job.step == LUX_STEP_KEEP && job.stays_affine() && !is_compressed(job.points.format);

  constexpr double kGrainProducts = 10'000;
  const double each = expected_products(job) / static_cast<double>(job.count);
  const size_t grain = round_up(static_cast<size_t>(kGrainProducts / each) + 1, kWideLanes);
  std::atomic<uint64_t> fault{kNoFault};
  parallel_ranges(job.count, grain, [&](size_t begin, size_t end) {
    if (fault < fault_key(begin, Fault::kPoint)) return;
    const size_t rest = (end - begin) % kWideLanes;
    const size_t middle = light ? begin : rest < kFewestForLanes ? end - rest : end;
    uint64_t found = kNoFault;
    if (middle != begin) found = PointBlocks<Curve, Wide>::run(job, begin, middle);
    if (middle != end && found == kNoFault) found = PointBlocks<Curve, One>::run(job, middle, end);
    lower_to(fault, found);
  });
  report_fault(job, fault);
}

}  // namespace lux::cpu::LUX_LEVEL
