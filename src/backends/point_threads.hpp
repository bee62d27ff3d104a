// A PointJob as a GPU runs it: one item to a thread. Reading, the step and writing are kernels of their own,
// so that each is compiled once for a curve. Between them the points are Jacobian, in scratch memory.
//
// A job's buffers are in device memory, as staged_piece() leaves them. `Faults` has record(item, fault).
#pragma once

#include "backends/point_formats.hpp"
#include "backends/point_job.hpp"
#include "math/curve/any_multiple.hpp"
#include "math/curve/fixed_base.hpp"
#include "math/field/batch_inverse.hpp"

namespace lux::point_threads {

using namespace math;

inline constexpr size_t kMostToAnInversion = 16;

template <class Curve>
using Field = StoredField<Curve, uint32_t>;

template <class Curve>
struct alignas(16) Item {
  Jacobian<Field<Curve>> point;
};

LUX_INLINE uint8_t* address(const LuxBuffer& buffer, size_t offset) {
  return static_cast<uint8_t*>(buffer.data) + offset;
}

template <class Curve>
LUX_INLINE ScalarLimbs<uint32_t> scalar(const LuxScalars& scalars, size_t i) {
  return read_scalar<Curve, uint32_t>(address(scalars.data, i * LUX_SCALAR_BYTES), scalars.form);
}

template <class Faults>
struct Findings {
  Faults faults;
  uint8_t* valid;  // NULL if there are no verdicts

  LUX_INLINE void refuse(uint32_t i, Fault fault) const {
    faults.record(i, fault);
    if (valid != nullptr) valid[i] = 0;
  }
};

template <class Curve, class Faults>
struct Read {
  LuxPoints from;
  uint32_t shift;  // from an item's index to its point's
  Fault fault;
  Findings<Faults> findings;
  Item<Curve>* items;

  LUX_INLINE void operator()(uint32_t i) const {
    auto read = read_point<Curve, uint32_t>(address(from.data, (i >> shift) * from.stride), from.format);
    complete_point<Curve>(read, from.format);
    items[i] = {read.point};
    if (findings.valid != nullptr) findings.valid[i] = 1;
    if (read.valid == 0) findings.refuse(i, fault);
  }
};

template <class Curve, class Faults>
struct CheckSubgroup {
  LuxPointStep step;
  Findings<Faults> findings;
  const Item<Curve>* items;

  LUX_INLINE void operator()(uint32_t i) const {
    const Item<Curve> item = items[i];
    if (step == LUX_STEP_GENERATOR && is_zero(item.point.z) != 0) findings.refuse(i, Fault::kInfinity);
    if (in_subgroup_var<Curve>(item.point) == 0) findings.refuse(i, Fault::kSubgroup);
  }
};

template <class Curve>
struct Add {
  Item<Curve>* items;  // the addends follow them
  uint32_t count;

  LUX_INLINE void operator()(uint32_t i) const {
    const Item<Curve> a = items[i], b = items[count + i];
    items[i] = {GroupLaw<Curve, Field<Curve>>::sum_var(a.point, b.point)};
  }
};

template <class Curve>
struct Multiply {
  LuxScalars scalars;
  Item<Curve>* items;

  LUX_INLINE void operator()(uint32_t i) const {
    const auto k = Multiplier<Curve, uint32_t>::of(scalar<Curve>(scalars, i));
    const Item<Curve> item = items[i];
    typename AnyMultiple<Curve, Field<Curve>>::Table table;
    items[i] = {AnyMultiple<Curve, Field<Curve>>::of_var(item.point, k, table)};
  }
};

template <class Curve>
struct TableStep {
  PointJob job;
  Item<Curve>* items;

  LUX_INLINE void operator()(uint32_t i) const {
    using F = Field<Curve>;
    if (job.role == TableRole::kFill) {
      const Item<Curve> item = items[i];
      items[i] = {GroupLaw<Curve, F>::times_bits_var(item.point, entry_multiplier<uint32_t>(i, job.width),
                                                     job.width)};
      return;
    }
    auto k = scalar<Curve>(job.scalars, i);
    items[i] = {sum_of_entries_var<Curve, F>(job.rows, [&](uint32_t row) LUX_INLINE_LAMBDA {
      const size_t index = (row << job.width) + take_window(k, job.width);
      return load_aligned<Affine<F>>(address(job.points.data, index * job.points.stride));
    })};
  }
};

// Thread t writes the items t, t + threads, ..., which share an inversion. Sink::put(address, size, fill)
// has fill(bytes) make the bytes for that address.
template <class Curve, class Sink>
struct Write {
  LuxPoints out;
  uint32_t size;  // of a point
  uint32_t count, threads;
  bool is_affine;  // whether z is 1 or 0 in every item
  const Item<Curve>* items;
  const uint8_t* valid;

  // Inversions are shared as far as that leaves `busy` threads.
  static Write of(const PointJob& job, const Item<Curve>* items, size_t busy) {
    const size_t each = job.stays_affine() ? 1 : std::min(divide_up(job.count, busy), kMostToAnInversion);
    return {job.out,
            static_cast<uint32_t>(job.size_of(job.out)),
            static_cast<uint32_t>(job.count),
            static_cast<uint32_t>(divide_up(job.count, each)),
            job.stays_affine(),
            items,
            bytes_of(job.verdicts)};
  }

  LUX_INLINE void operator()(uint32_t first) const {
    using F = Field<Curve>;
    const uint32_t own = (count - first + threads - 1) / threads;
    const auto finite_z = [&](size_t j) LUX_INLINE_LAMBDA {
      const F z = load_aligned<F>(&items[first + j * threads].point.z);
      return select(is_zero(z), F::template constant<kOne>(), z);
    };
    F inverses[kMostToAnInversion];
    if (!is_affine) batch_inverse_var(own, finite_z, inverses);
    LUX_NO_UNROLL
    for (uint32_t j = 0; j < own; ++j) {
      const uint32_t i = first + j * threads;
      const Item<Curve> item = items[i];
      Affine<F> point{item.point.x, item.point.y};
      if (!is_affine) point = rescaled(point.x, point.y, inverses[j]);
      Sink::put(address(out.data, i * out.stride), size, [&](uint8_t* bytes) LUX_INLINE_LAMBDA {
        if (valid != nullptr && valid[i] == 0) return write_bad_point<Curve>(bytes, out.format, size);
        write_point<Curve>(bytes, out.format, is_zero(item.point.z) != 0 ? Affine<F>{} : point);
      });
    }
  }
};

constexpr size_t items_for(const PointJob& job) { return job.count * (job.step == LUX_STEP_ADD ? 2 : 1); }

// Calls launch(threads, kernel) for each kernel of the job before Write. `items` has room for items_for(job).
template <class Curve, class Faults, class Launch>
void launch_steps(const PointJob& job, const Faults& faults, Item<Curve>* items, const Launch& launch) {
  const Findings<Faults> findings{faults, bytes_of(job.verdicts)};
  const auto read = [&](const LuxPoints& from, Fault fault, Item<Curve>* to) {
    launch(job.count, Read<Curve, Faults>{from, job.source_shift(), fault, findings, to});
  };
  if (job.role != TableRole::kUse) read(job.points, Fault::kPoint, items);
  if (job.role != TableRole::kNone) {
    launch(job.count, TableStep<Curve>{job, items});
  } else if (checks_subgroup(job.step)) {
    launch(job.count, CheckSubgroup<Curve, Faults>{job.step, findings, items});
  } else if (job.step == LUX_STEP_ADD) {
    read(job.addends, Fault::kAddend, items + job.count);
    launch(job.count, Add<Curve>{items, static_cast<uint32_t>(job.count)});
  } else if (job.step != LUX_STEP_KEEP) {
    launch(job.count, Multiply<Curve>{job.scalars, items});
  }
}

}  // namespace lux::point_threads
