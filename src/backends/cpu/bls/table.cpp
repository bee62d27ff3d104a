#include "backends/cpu/bls/key_sums.hpp"
#include "backends/cpu/bls/results.hpp"
#include "backends/entry.hpp"

namespace lux::cpu::LUX_LEVEL {
namespace bls {
namespace {

constexpr size_t kWidth = kLanes<WideLimb>;

template <class Curve>
void copy_terms(const LuxBlsTask& task, size_t begin, size_t end) {
  for (size_t i = begin; i < end; ++i) {
    uint8_t* out = static_cast<uint8_t*>(task.out) + i * kTermBytes<Curve>;
    const uint8_t* term = term_address<Curve>(task, i);
    term != nullptr ? std::memcpy(out, term, kTermBytes<Curve>) : std::memset(out, 0xFF, kTermBytes<Curve>);
  }
}

void run(LuxQueue*, const LuxBlsTask* task) {
  // A vector costs as much as this many items alone, so fewer are not worth one.
  constexpr size_t kFewestForLanes = kWidth == 8 ? 2 : 3;
  constexpr double kGrainProducts = 5000;
  const size_t grain = round_up(static_cast<size_t>(kGrainProducts / products_each(*task)) + 1, kWidth);
  with_bls_curve(task->group, [&]<class Curve>(Curve) {
    parallel_ranges(task->count, grain, [&](size_t begin, size_t end) {
      if (task->step == LUX_BLS_STEP_GATHER) return copy_terms<Curve>(*task, begin, end);
      if (task->step == LUX_BLS_STEP_SUM && Curve::kDegree == 1 &&
          task->offsets[end] - task->offsets[begin] >= end - begin + kFewestAffineAdditions) {
        return KeySums::write(*task, begin, end);
      }
      const size_t rest = (end - begin) % kWidth, middle = rest < kFewestForLanes ? end - rest : end;
      Results<Curve, WideField<typename Curve::Base>>::write(*task, begin, middle);
      Results<Curve, math::MontgomeryField<typename Curve::Base, uint64_t>>::write(*task, middle, end);
    });
  });
}

size_t width(LuxQueue*) { return kWidth * thread_count(); }

// As measured on the host of docs/performance.md.
double seconds(LuxQueue* queue, const LuxBlsTask* task) {
  constexpr double kVectorProduct = kWidth == 8 ? 55e-9 : kWidth == 4 ? 85e-9 : 45e-9;
  return kVectorProduct * products_each(*task) * static_cast<double>(divide_up(task->count, width(queue)));
}

}  // namespace
}  // namespace bls

extern constinit const LuxBlsOps bls_ops{
    .size = sizeof(LuxBlsOps),
    .run = entry<bls::run>,
    .seconds = bls::seconds,
    .width = bls::width,
};

}  // namespace lux::cpu::LUX_LEVEL
