// The lines of Miller loops, their products, and the final exponentiation. What one kernel leaves for the
// next lies in device memory, so that each is small and has few values to keep in registers.
#pragma once

#include "backends/pairing_layout.hpp"
#include "backends/webgpu/pairing/team.hpp"
#include "math/pairing/final_exponent.hpp"
#include "math/pairing/miller.hpp"

namespace lux::webgpu::pairing {

template <class Pairing>
using Walk = math::MillerPair<Pairing, Fp<Pairing>>;

// The lines of steps [first_step, end_step) of some pairs.
template <class Pairing>
struct Lines {
  math::Line<Fp<Pairing>>* all;
  uint32_t pairs, first_step, end_step;

  static LUX_INLINE math::MillerStep step(uint32_t i) { return math::MillerTables<Pairing>::kPlan.steps[i]; }
  LUX_INLINE math::Line<Fp<Pairing>>& at(uint32_t i, uint32_t pair) const {
    return all[(i - first_step) * pairs + pair];
  }
};

template <class T>
LUX_INLINE T& aligned(T& object) {
  return *static_cast<T*>(aligned_for<void, void>(&object));
}

// A thread for each pair.
template <class Pairing>
struct FindLines {
  const uint8_t *g1, *g2;
  Walk<Pairing>* walks;
  Lines<Pairing> lines;

  void operator()(uint32_t pair) const {
    if (lines.first_step == 0) {
      aligned(walks[pair])
          .start(point_at<typename Pairing::G1>(g1, pair, true),
                 point_at<typename Pairing::G2>(g2, pair, true));
    }
    LUX_NO_UNROLL
    for (uint32_t i = lines.first_step; i < lines.end_step; ++i)
      aligned(walks[pair]).next_line(lines.step(i), aligned(lines.at(i, pair)));
  }
};

// A team for each share: a run of pairs of one product, which have one element to square.
template <class Pairing>
struct MultiplyLines {
  static constexpr uint32_t kThreads = kTeamThreads;

  Lines<Pairing> lines;
  TeamRuns shares;
  Element<Pairing>* partials;

  void operator()(uint32_t group, uint32_t) const {
    using Thread = TeamThread<Pairing>;
    const uint32_t team = group * kTeamsInGroup + Thread::team_in_group();
    const TeamRuns::Run share = shares[team];
    const uint32_t first_pair = share.first - shares.offsets[0];
    Coefficient<Pairing> f;
    Field<Pairing>::set_one(f);
    if (lines.first_step != 0 && team < shares.count) f = Thread::load(partials[team]);
    LUX_NO_UNROLL
    for (uint32_t i = lines.first_step; i < lines.end_step; ++i) {
      if (lines.step(i).squares) Field<Pairing>::square_in(f);
      LUX_NO_UNROLL
      for (uint32_t j = 0; j < shares.longest; ++j) {
        const auto& line = lines.at(i, j < share.length ? first_pair + j : 0);
        Coefficient<Pairing> product = f;
        math::times_line<Pairing, Fp<Pairing>, Team<Pairing>>(
            product, [&](uint32_t t, uint32_t part)
                         LUX_INLINE_LAMBDA { return load_aligned<Fp<Pairing>>(&line[t][part]); });
        if (j < share.length) f = product;
      }
    }
    if (team < shares.count) Thread::store(partials[team], f);
  }
};

// A team for each run of elements, which it multiplies. Those products, and that by `factor`, are further
// steps of the exponent's program, so the kernel has the formula once.
template <class Pairing>
struct Join {
  static constexpr uint32_t kThreads = kTeamThreads;

  const Element<Pairing>* elements;
  TeamRuns runs;
  bool exponentiates;
  const Element<Pairing>* factor;  // for the first result; it and the outputs may be NULL
  Element<Pairing>* values;
  uint8_t* verdicts;

  void operator()(uint32_t group, uint32_t thread) const {
    using Thread = TeamThread<Pairing>;
    using Program = math::ExponentProgram;
    constexpr const Program& kProgram = math::ExponentTables<Pairing>::kProgram;
    const uint32_t team = group * kTeamsInGroup + Thread::team_in_group();
    const TeamRuns::Run run = runs[team];
    const uint32_t program_end = runs.longest + (exponentiates ? kProgram.count : 0);

    math::ExponentSlots<Pairing, Fp<Pairing>, Team<Pairing>> slots;
    if (exponentiates) Field<Pairing>::set_gammas(slots[Program::kGammas]);
    Coefficient<Pairing> f = one();
    LUX_NO_UNROLL
    for (uint32_t i = 0; i < program_end + (factor != nullptr ? 1 : 0); ++i) {
      Program::Step step{i == 0 ? Program::Action::kLoad : Program::Action::kMultiply, Program::kM};
      if (i >= runs.longest && i < program_end) {
        step = kProgram.steps[i - runs.longest];
      } else {
        Coefficient<Pairing> operand = one();
        if (i < run.length) operand = Thread::load(elements[run.first + i]);
        if (i == program_end && team == 0) operand = Thread::load(*factor);
        slots[Program::kM] = operand;
      }
      math::take_step_var<Pairing, Fp<Pairing>, Team<Pairing>>(step, f, slots);
    }

    auto& matches = workgroup<std::array<uint32_t, kThreads>>();
    matches[thread] = math::is_equal(f.c0.limbs, one().c0.limbs) & is_zero(f.c1);
    barrier();
    if (team >= runs.count) return;
    if (values != nullptr) Thread::store(values[team], f);
    if (verdicts == nullptr || Thread::place() != 0) return;
    uint32_t is_one = 1;
    for (uint32_t place = 0; place < math::kPlaces; ++place) is_one &= matches[thread + place];
    verdicts[team] = is_one;
  }

 private:
  static LUX_INLINE Coefficient<Pairing> one() {
    Coefficient<Pairing> f;
    Field<Pairing>::set_one(f);
    return f;
  }
};

}  // namespace lux::webgpu::pairing
