// Random and corrupted data gives the same verdicts, bytes and refusals on every target.
#include "safety/corruption.hpp"
#include "safety/fixture.hpp"

namespace lux::test {
namespace {

// The plainest code is the reference.
class Agreement : public OnExamples {
 protected:
  Outcome run(const Example& example, size_t items, uint64_t seed, bool is_reference) const {
    must(lux_cpu_set_max_level(is_reference ? LUX_CPU_PORTABLE : GetParam().level));
    Setting setting{is_reference ? cpu_context() : gpu, items, seed};
    if (!is_reference) setting.memory = memories()[seed / 12 % memories().size()];
    // One bad item spoils some calls, so most rounds corrupt few inputs, or few places.
    Random random(seed);
    const size_t odds = 1 + random() % 4, places = random() % 2 == 0 ? 1 : 1 + random() % items;
    setting.corrupt = [&](Bytes& bytes) {
      if (random() % odds != 0) return;
      for (size_t i = 0; i < places; ++i) corrupt(bytes, items, random);
    };
    return example.run(setting);
  }
};
INSTANTIATE_TEST_SUITE_P(On, Agreement, testing::ValuesIn(std::begin(kTargets) + 1, std::end(kTargets)),
                         testing::PrintToStringParamName());

TEST_P(Agreement, WithThePortableLevel) {
  size_t cases = 0;
  const uint64_t rounds = !long_tests() ? 6 : on_wgpu() ? 24 : 120;
  for (const Example& example : chosen_examples()) {
    Random sizes(example.batch);
    for (uint64_t seed = 0; example.batch != 0 && seed < rounds; ++seed) {
      const size_t most =
          std::max<size_t>(sized(example.batch, example.batch / 16) >> (seed % 3 == 0 ? sizes() % 12 : 0), 1);
      const size_t items = 1 + sizes() % most;
      const std::string step =
          example.name + " of " + std::to_string(items) + ", seed " + std::to_string(seed);
      note_progress(step);
      const Outcome wanted = run(example, items, seed, true);
      if (wanted.is_inexact) break;
      const Outcome found = run(example, items, seed, false);
      EXPECT_EQ(wanted.broken_rule + found.broken_rule, "") << step;
      EXPECT_TRUE(found.matches(wanted)) << step;
      EXPECT_EQ(found.message, wanted.message) << step;
      cases += wanted.status == LUX_OK ? items : 1;
    }
  }
  report(cases, "items");
}

}  // namespace
}  // namespace lux::test
