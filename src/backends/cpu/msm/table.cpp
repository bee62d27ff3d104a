// The MSM family's entries. Long sums and long batches go in pieces, so working memory is bounded.
#include "backends/cpu/msm/points.hpp"
#include "backends/cpu/msm/sums.hpp"
#include "backends/entry.hpp"
#include "backends/groups.hpp"

namespace lux::cpu::LUX_LEVEL {
namespace msm {
namespace {

constexpr size_t kMostTerms = size_t{1} << 22, kMostSums = size_t{1} << 12;

// The pieces are of about equal length.
template <class Body>
void for_each_piece(size_t count, size_t most, const Body& body) {
  const size_t step = divide_up(count, divide_up(count, most));
  for (size_t first = 0; first < count; first += step) body(first, std::min(step, count - first));
}

void sum_points(LuxQueue*, LuxGroup group, LuxScalars scalars, LuxPoints points, size_t count,
                LuxBuffer result) {
  with_curve(group, [&]<class Curve>(Curve) {
    Point<Curve> total{};
    for_each_piece(count, kMostTerms, [&](size_t first, size_t size) {
      // Only encodings need a copy.
      const Scratch<Point<Curve>> decoded(kIsEdwards<Curve> ? size : 0);
      check_points<Curve>(points, first, size, kIsEdwards<Curve> ? decoded.data() : nullptr);
      const auto array = kIsEdwards<Curve> ? PointArray<Curve>{reinterpret_cast<uint8_t*>(decoded.data())}
                                           : array_of<Curve>(points).from(first);
      add_sums<Curve>({array, false}, size, bytes_of(scalars.data) + first * LUX_SCALAR_BYTES, scalars.form,
                      {&total, 1});
    });
    write_result<Curve>(bytes_of(result), total);
  });
}

double sum_seconds(LuxQueue*, LuxGroup group, size_t count) {
  return with_curve(group, [&]<class Curve>(Curve) {
    constexpr Costs kCosts = costs_of<Curve>();
    const size_t pieces = divide_up(count, kMostTerms), size = divide_up(count, pieces),
                 threads = thread_count();
    const Plan plan = best_plan({1, size, digit_bits<Curve>(false), 1}, kCosts, threads);
    return static_cast<double>(pieces) *
           (plan.seconds + kCosts.check * static_cast<double>(divide_up(size, threads)));
  });
}

void plan_bases(LuxQueue*, LuxBaseTable* table, uint64_t budget) {
  with_curve(table->group, [&]<class Curve>(Curve) {
    const size_t row_bytes = table->count * sizeof(Point<Curve>);
    table->rows = best_rows(std::min(table->count, kMostTerms), digit_bits<Curve>(table->in_subgroup),
                            budget / row_bytes, costs_of<Curve>());
    table->data.size = table->rows * row_bytes;
  });
}

void fill_bases(LuxQueue*, const LuxBaseTable* table, LuxPoints points) {
  with_curve(table->group, [&]<class Curve>(Curve) {
    auto* rows = static_cast<Point<Curve>*>(table->data.data);
    check_points<Curve>(points, 0, table->count, rows);
    fill_rows<Curve>(rows, table->count, table->rows,
                     Windows::bits_of_row(digit_bits<Curve>(table->in_subgroup), table->rows));
  });
}

void sum_bases(LuxQueue*, const LuxBaseTable* table, size_t first_base, size_t count, LuxScalars scalars,
               size_t batch, LuxBuffer results) {
  with_curve(table->group, [&]<class Curve>(Curve) {
    const PointArray<Curve> points = PointArray<Curve>{bytes_of(table->data)}.from(first_base);
    // Sums that go together are each in one piece.
    const size_t together = std::clamp<size_t>(kMostTerms / count, 1, kMostSums);
    for_each_piece(batch, together, [&](size_t first_sum, size_t sums) {
      std::vector<Point<Curve>> totals(sums);
      for_each_piece(count, kMostTerms, [&](size_t first, size_t size) {
        add_sums<Curve>({points.from(first), table->in_subgroup, table->rows, table->count}, size,
                        bytes_of(scalars.data) + (first_sum * count + first) * LUX_SCALAR_BYTES, scalars.form,
                        totals);
      });
      for (size_t i = 0; i < sums; ++i) {
        write_result<Curve>(bytes_of(results) + (first_sum + i) * kResultBytes<Curve>, totals[i]);
      }
    });
  });
}

}  // namespace
}  // namespace msm

extern constinit const LuxMsmOps msm_ops{
    .size = sizeof(LuxMsmOps),
    .msm = entry<msm::sum_points>,
    .msm_seconds = msm::sum_seconds,
    .plan_bases = entry<msm::plan_bases>,
    .fill_bases = entry<msm::fill_bases>,
    .msm_bases = entry<msm::sum_bases>,
};

}  // namespace lux::cpu::LUX_LEVEL
