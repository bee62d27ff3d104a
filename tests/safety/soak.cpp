// Many threads make all the calls at once, for a while.
#include <chrono>
#include <fstream>
#include <thread>

#include "safety/fixture.hpp"

namespace lux::test {
namespace {

class Soak : public OnExamples {};
LUX_ON_EVERY_TARGET(Soak);

size_t resident_bytes() {
  size_t all = 0, resident = 0;
  std::ifstream("/proc/self/statm") >> all >> resident;
  return resident * sysconf(_SC_PAGESIZE);
}

struct Job {
  Example example;
  Setting setting;
  Outcome wanted;
};

// Half the threads share one context, and each of the others makes its own for every round.
size_t run_round(const std::vector<Job>& jobs, LuxGPU* shared, uint64_t round) {
  constexpr size_t kThreads = 32;
  std::atomic<size_t> next = 0;
  std::vector<const Job*> order;
  for (const Job& job : jobs) order.insert(order.end(), 2, &job);
  std::ranges::shuffle(order, Random(round));
  std::vector<std::jthread> threads(kThreads);
  for (size_t thread = 0; thread < kThreads; ++thread) {
    threads[thread] = std::jthread([&, thread] {
      LuxGPU* const own = thread % 2 == 0 ? lux_gpu_create_with_backend(lux_gpu_backend(shared)) : nullptr;
      for (size_t i = next++; i < order.size(); i = next++) {
        Setting setting = order[i]->setting;
        setting.gpu = own != nullptr ? own : shared;
        const Outcome found = order[i]->example.run(setting);
        EXPECT_TRUE(is_clean(found) && found.matches(order[i]->wanted))
            << order[i]->example.name << ": " << found.message << found.broken_rule;
      }
      lux_gpu_destroy(own);
    });
  }
  threads.clear();
  return order.size();
}

TEST_P(Soak, GivesRightAnswersInFlatMemory) {
  std::vector<Job> jobs;
  for (const Example& example : chosen_examples()) {
    for (const LuxMemory memory : memories()) {
      for (const size_t items : {size_t{1}, example.batch / sized(4, 64)}) {
        const Setting setting{gpu, items, jobs.size(), memory};
        if (items != 0) jobs.push_back({example, setting, example.run(setting)});
      }
    }
  }
  note_progress("the soak");
  size_t calls = run_round(jobs, gpu, 0) + run_round(jobs, gpu, 1);
  const ptrdiff_t blocks = live_blocks();
  const size_t pooled = pool_bytes(), resident = resident_bytes();

  const auto end = std::chrono::steady_clock::now() + std::chrono::minutes(long_tests() ? 5 : 0);
  uint64_t round = 2;
  do {
    calls += run_round(jobs, gpu, round++);
  } while (std::chrono::steady_clock::now() < end);

  // Pools of staging buffers and of scratch may still be filling.
  EXPECT_LE(live_blocks(), blocks + 200);
  EXPECT_LE(pool_bytes(), pooled);
  report(calls, "calls");
  report(resident >> 20, "MiB resident after two rounds");
  report(resident_bytes() >> 20, "MiB resident at the end");
}

}  // namespace
}  // namespace lux::test
