// A LuxBlsTask with one result to a thread.
//
// The points and the indices may be longer than a binding. A pass then sees a window of each, and takes in
// the terms that lie in both.
#define LUX_SMALL_CODE

#include "backends/bls_task.hpp"
#include "backends/pairing_layout.hpp"
#include "backends/webgpu/runtime/kernel.hpp"
#include "backends/webgpu/runtime/memory.hpp"
#include "math/curve/halves.hpp"

namespace lux::webgpu {
namespace bls {

template <class Curve>
using Field = math::StoredField<Curve, uint32_t>;

template <class Point>
LUX_INLINE void write_result(Point* to, Point point, bool bad) {
  if (bad) std::memset(static_cast<void*>(&point), 0xFF, sizeof point);
  store_aligned(to, point);
}

template <class Curve>
struct Pass {
  using Term = math::Affine<Field<Curve>>;

  const Term* points;  // from first_point
  uint32_t first_point, point_count;
  bool has_last_point;
  const uint32_t* indices;  // from first_term; or NULL
  uint32_t first_term, end_term;

  // Whether this pass takes in the term. If so it gives `point`, with infinity for a bad one.
  LUX_INLINE bool read(uint32_t term, Term& point, bool& bad) const {
    if (term < first_term || term >= end_term) return false;
    const uint32_t index = indices != nullptr ? indices[term - first_term] : term;
    const bool inside = index - first_point < point_count;
    if (index < first_point || (!inside && !has_last_point)) return false;
    point = inside ? load_aligned<Term>(points + (index - first_point)) : Term{};
    if (!inside || is_marked_bad(point)) {
      point = {};
      bad = true;
    }
    return true;
  }
};

// The arrays for each result start at result `first`.
template <class Curve>
struct Gather {
  Pass<Curve> pass;
  uint32_t first;
  Pass<Curve>::Term* out;

  void operator()(uint32_t item) const {
    typename Pass<Curve>::Term point;
    bool bad = false;
    if (pass.read(first + item, point, bad)) write_result(out + item, point, bad);
  }
};

// Weighs, or without weights sums: they share the code of an addition.
template <class Curve>
struct Combine {
  using Point = math::Jacobian<Field<Curve>>;
  using Law = math::GroupLaw<Curve, Field<Curve>>;

  Pass<Curve> pass;
  uint32_t first;
  const math::Limbs<uint32_t, 2>* weights;
  const uint32_t* offsets;
  Point* out;

  void operator()(uint32_t item) const { weights != nullptr ? weigh(item) : sum(item); }

  LUX_INLINE void weigh(uint32_t item) const {
    typename Pass<Curve>::Term point;
    bool bad = false;
    if (pass.read(first + item, point, bad))
      write_result(out + item, math::weighted_var<Curve>(point, weights[item]), bad);
  }

  LUX_INLINE void sum(uint32_t item) const {
    const uint32_t begin = offsets[item], end = offsets[item + 1];
    const bool resumes = pass.first_point != 0 || pass.first_term != 0;
    Point total = resumes ? load_aligned<Point>(out + item) : Law::infinity();
    bool bad = begin == end || is_marked_bad(total);
    LUX_NO_UNROLL
    for (uint32_t term = std::max(begin, pass.first_term); term < std::min(end, pass.end_term) && !bad;
         ++term) {
      typename Pass<Curve>::Term point;
      if (pass.read(term, point, bad) && is_infinity(point) == 0) total = Law::sum_var(total, point);
    }
    write_result(out + item, total, bad);
  }
};

namespace {

double cost_each(const LuxBlsTask& task) {
  constexpr double kOfFieldProduct = 1400;
  return kOfFieldProduct * products_each(task);
}

// body(pass) for each; there is one even without points or terms.
template <class Curve, class Body>
void for_each_pass(Device& device, const LuxBlsTask& task, const Body& body) {
  using Term = Pass<Curve>::Term;
  const size_t points = task.points.size / sizeof(Term), most_points = device.most_items(sizeof(Term));
  const size_t most_terms = device.most_items(sizeof(uint32_t));
  for (size_t point = 0; point == 0 || point < points; point += most_points) {
    const size_t point_count = std::min(most_points, points - point);
    for (size_t term = 0; term == 0 || term < task.terms; term += most_terms) {
      const size_t term_count = std::min(most_terms, task.terms - term);
      body(Pass<Curve>{window(device, static_cast<const Term*>(task.points.data) + point, point_count),
                       static_cast<uint32_t>(point), static_cast<uint32_t>(point_count),
                       point + point_count == points,
                       task.indices != nullptr ? window(device, task.indices + term, term_count) : nullptr,
                       static_cast<uint32_t>(term), static_cast<uint32_t>(term + term_count)});
    }
  }
}

template <class Curve>
void run_on(Device& device, const LuxBlsTask& task) {
  using Point = Combine<Curve>::Point;
  const size_t most = device.most_items(sizeof(Point));
  for (uint32_t first = 0; first < task.count; first += most) {
    const size_t count = std::min(most, task.count - first);
    const auto from_first = [&]<class T>(T* all, size_t size) {
      return all != nullptr ? window(device, all + first, size) : nullptr;
    };
    for_each_pass<Curve>(device, task, [&](const Pass<Curve>& pass) {
      if (task.step == LUX_BLS_STEP_GATHER) {
        const Gather<Curve> gather{pass, first, from_first(static_cast<Pass<Curve>::Term*>(task.out), count)};
        return for_each(device, count, gather, cost_each(task));
      }
      const Combine<Curve> combine{
          pass, first, from_first(reinterpret_cast<const math::Limbs<uint32_t, 2>*>(task.weights), count),
          from_first(task.offsets, count + 1), from_first(static_cast<Point*>(task.out), count)};
      for_each(device, count, combine, cost_each(task));
    });
  }
}

void run(Device& device, const LuxBlsTask* task) {
  with_bls_curve(task->group, [&]<class Curve>(Curve) { run_on<Curve>(device, *task); });
}

// WebGPU does not tell; this fills a large GPU.
size_t width(LuxQueue*) { return size_t{1} << 15; }

double seconds(LuxQueue* queue, const LuxBlsTask* task) {
  return expected_seconds(*queue, 0, static_cast<double>(task->count), cost_each(*task));
}

}  // namespace
}  // namespace bls

extern const LuxBlsOps bls_ops{
    .size = sizeof(LuxBlsOps),
    .run = queue_entry<bls::run>,
    .seconds = bls::seconds,
    .width = bls::width,
};

}  // namespace lux::webgpu
