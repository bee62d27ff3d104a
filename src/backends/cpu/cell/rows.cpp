// Sums of rows of scalars, with neighbouring elements in the lanes.
#include "backends/cpu/cell/cell.hpp"
#include "common/host.hpp"

namespace lux::cpu::LUX_LEVEL::cell {
namespace {

using Fr = WideField<Curve::Scalar>;
using Scalar = ScalarLimbs<uint64_t>;
using Row = std::array<Scalar, LUX_ETH_CELL_ELEMENTS>;

void sum_row(const LuxRowSums& task, const LuxRowTerm* begin, const LuxRowTerm* end, Row& out) {
  const auto* rows = static_cast<const Row*>(task.rows);
  const auto* factors = static_cast<const Scalar*>(task.factors);
  if (end - begin <= 1 && (begin == end || begin->factor == LUX_NO_FACTOR)) {
    out = begin == end ? Row{} : rows[begin->row];
    return;
  }
  std::array<Fr, LUX_ETH_CELL_ELEMENTS / kWidth> sums;
  for (const LuxRowTerm* term = begin; term != end; ++term) {
    const bool weighted = term->factor != LUX_NO_FACTOR;
    Fr factor = Fr::constant<math::kOne>();
    if (weighted && !task.by_element) factor = load_lanes<Fr>(factors + term->factor, 1);
    for (size_t i = 0; i < sums.size(); ++i) {
      if (weighted && task.by_element)
        factor = load_lanes<Fr>(factors + term->factor * out.size() + i * kWidth);
      const Fr product = load_lanes<Fr, Form::kScaled>(&rows[term->row][i * kWidth]) * factor;
      sums[i] = term == begin ? product : Fr(sums[i] + product);
    }
  }
  for (size_t i = 0; i < sums.size(); ++i) store_lanes<Form::kScaled>(&out[i * kWidth], sums[i]);
}

}  // namespace

void sum_rows(LuxQueue*, const LuxRowSums* task) {
  constexpr size_t kGrainTerms = 128;
  const size_t terms = task->offsets[task->count] - task->offsets[0];
  parallel_ranges(task->count, divide_up(kGrainTerms, terms / task->count + 1),
                  [&](size_t begin, size_t end) {
                    for (size_t i = begin; i < end; ++i) {
                      sum_row(*task, task->terms + task->offsets[i], task->terms + task->offsets[i + 1],
                              static_cast<Row*>(task->out)[i]);
                    }
                  });
}

}  // namespace lux::cpu::LUX_LEVEL::cell
