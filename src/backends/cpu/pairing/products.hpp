// A task in two passes: Miller loops give partial products, and each product's are joined and raised.
#pragma once

#include <memory>
#include <span>

#include "backends/cpu/pairing/engines.hpp"
#include "backends/cpu/pairing/plan.hpp"
#include "backends/pairing_layout.hpp"
#include "common/host.hpp"
#include "math/pairing/final_exponent.hpp"

namespace lux::cpu::LUX_LEVEL {

// One vector's work. Elements in lanes are too large for a small stack, so they lie on the heap.
template <class Pairing, class Engine>
class ProductJobs {
  using Fp = typename Engine::Fp;
  using Limb = typename Fp::Limb;
  using Field = math::Sextic<Pairing, Fp, typename Engine::Team>;
  using Value = typename Field::Value;
  using Pair = math::MillerPair<Pairing, Fp>;
  using Partial = StoredValue<Pairing>;
  static constexpr size_t kElements = Engine::kElements, kPairs = Engine::kPairs;

 public:
  // At most kElements loops, of which the first is the longest.
  static void run_loops(const LuxPairingTask& task, std::span<const Loop> loops, Partial* partials) {
    const size_t longest = loops[0].count, vectors = divide_up(longest, kPairs);
    const auto pairs = std::make_unique_for_overwrite<Pair[]>(vectors);
    for (size_t i = 0; i < vectors; ++i) start(pairs[i], task, loops, i);

    struct State {
      Value f;
      math::Line<Fp> line;
    };
    const auto state = std::make_unique_for_overwrite<State>();
    Field::set_one(state->f);
    const math::MillerPlan& plan = math::MillerTables<Pairing>::kPlan;
    for (const math::MillerStep& step : std::span(plan.steps.data(), plan.count)) {
      if (step.squares) square(state->f);
      for (size_t i = 0; i < vectors; ++i) {
        pairs[i].next_line(step, state->line);
        times_lines(state->f, state->line, std::min(kPairs, longest - i * kPairs));
      }
    }
    Partial spare;
    Engine::store(math::make_array<kElements>(
                      [&](size_t i) { return i < loops.size() ? &partials[loops[i].partial] : &spare; }),
                  state->f);
  }

  // At most kElements products, from `first`.
  static void finish(const LuxPairingTask& task, const PairingPlan& plan, size_t first, size_t count,
                     const Partial* partials) {
    struct State {
      Value f, factor;
      math::ExponentSlots<Pairing, Fp, typename Engine::Team> slots;
      std::array<Partial, kElements> values;
    };
    const auto state = std::make_unique_for_overwrite<State>();
    const Partial one{Partial::value_type::template constant<math::kOne>()};
    const uint32_t* const starts = &plan.first_partials[first];
    for (size_t round = 0;; ++round) {
      const auto factors = math::make_array<kElements>([&](size_t i) {
        return i < count && starts[i] + round < starts[i + 1] ? &partials[starts[i] + round] : &one;
      });
      if (round != 0 && std::ranges::count(factors, &one) == kElements) break;
      Engine::load(round == 0 ? state->f : state->factor, factors);
      if (round != 0) Field::multiply(state->f, state->factor);
    }
    math::final_exponentiation_var<Pairing, Fp, typename Engine::Team>(state->f, state->slots);
    if (first == 0 && task.factor != nullptr) {
      const auto given = load<Partial>(task.factor);
      Engine::load(state->factor,
                   math::make_array<kElements>([&](size_t i) { return i == 0 ? &given : &one; }));
      Field::multiply(state->f, state->factor);
    }

    Engine::store(math::make_array<kElements>([&](size_t i) { return &state->values[i]; }), state->f);
    for (size_t i = 0; i < count; ++i) {
      if (task.values != nullptr)
        store(static_cast<uint8_t*>(task.values) + (first + i) * sizeof one, state->values[i]);
      if (task.verdicts != nullptr)
        task.verdicts[first + i] = std::memcmp(&state->values[i], &one, sizeof one) == 0;
    }
  }

 private:
  [[gnu::noinline]] static void square(Value& f) { Field::square_in(f); }
  [[gnu::noinline]] static void times_lines(Value& f, const math::Line<Fp>& line, size_t count) {
    Engine::times_lines(f, line, count);
  }

  // Lanes without a pair get infinity.
  [[gnu::noinline]] static void start(Pair& pair, const LuxPairingTask& task, std::span<const Loop> loops,
                                      size_t vector) {
    const auto points = [&]<class Curve>(Curve, const LuxBuffer& all) {
      using Point = StoredPoint<Curve, uint64_t>;
      using Wide = math::Affine<math::Extension<Curve, Fp>>;
      static constexpr Point kInfinity{};
      return from_words<Wide>(load_each<Limb, Stored<Wide>::kWords>([&](size_t lane) {
        const size_t loop = lane / kPairs, at = vector * kPairs + lane % kPairs;
        if (loop >= loops.size() || at >= loops[loop].count) return &kInfinity;
        const Point* point = static_cast<const Point*>(all.data) + loops[loop].first + at;
        return is_marked_bad(*point) ? &kInfinity : point;
      }));
    };
    pair.start(points(typename Pairing::G1{}, task.g1), points(typename Pairing::G2{}, task.g2));
  }
};

// body(ProductJobs, first, count) over `count` items, of which the first `wide` go in vectors.
template <class Pairing, class Body>
void for_each_job(size_t count, size_t wide, const Body& body) {
  constexpr size_t kWidth = WideEngine<Pairing>::kElements;
  const size_t vectors = divide_up(wide, kWidth);
  parallel_for(vectors + count - wide, [&](size_t job) {
    if (job < vectors) {
      body(ProductJobs<Pairing, WideEngine<Pairing>>{}, job * kWidth, std::min(kWidth, wide - job * kWidth));
    } else {
      body(ProductJobs<Pairing, NarrowEngine<Pairing>>{}, wide + job - vectors, 1);
    }
  });
}

template <class Pairing>
void run_products(const LuxPairingTask& task, const PairingPlan& plan) {
  const auto partials = std::make_unique_for_overwrite<StoredValue<Pairing>[]>(plan.loops.size());
  for_each_job<Pairing>(plan.loops.size(), plan.wide_loops, [&](auto jobs, size_t first, size_t count) {
    jobs.run_loops(task, std::span(plan.loops).subspan(first, count), partials.get());
  });
  for_each_job<Pairing>(task.count, plan.wide_products, [&](auto jobs, size_t first, size_t count) {
    jobs.finish(task, plan, first, count, partials.get());
  });
}

}  // namespace lux::cpu::LUX_LEVEL
