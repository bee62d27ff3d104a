#include "safety/fixture.hpp"

#include <regex.h>

#include <csignal>
#include <cstring>

namespace lux::test {
namespace {

char progress[256];

void tell_progress(int signal) {
  [[maybe_unused]] const auto written = write(STDERR_FILENO, progress, std::strlen(progress));
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

// Has the library load the CUDA plugin whose calls can be made to fail.
[[maybe_unused]] const int faulty_plugin_status =
    setenv("LUX_GPU_BACKEND_PATH",
           (std::filesystem::canonical("/proc/self/exe").parent_path() / "../lib/faulty").c_str(), 0);

}  // namespace

std::vector<Example> chosen_examples() {
  std::vector<Example> chosen = Example::all();
  const char* pattern = std::getenv("LUX_EXAMPLES");
  if (pattern == nullptr) {
    std::erase_if(chosen, [](const Example& each) { return each.is_slow && !long_tests(); });
    return chosen;
  }
  regex_t wanted;
  if (regcomp(&wanted, pattern, REG_EXTENDED) != 0) throw std::runtime_error("LUX_EXAMPLES is malformed");
  std::erase_if(chosen,
                [&](const Example& each) { return regexec(&wanted, each.name.c_str(), 0, nullptr, 0) != 0; });
  regfree(&wanted);
  return chosen;
}

void note_progress(const std::string& step) {
  std::snprintf(progress, sizeof progress, "It crashed in %s\n", step.c_str());
  std::signal(SIGABRT, tell_progress);
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE}) std::signal(signal, tell_progress);
#endif
}

void OnExamples::SetUp() {
  must(lux_cpu_set_max_level(LUX_CPU_AVX512));
  if (backend() == LUX_BACKEND_CPU && GetParam().level < lux_cpu_level() && !long_tests())
    GTEST_SKIP() << "a lower CPU level is a long test";
  OnTarget::SetUp();
}

std::vector<LuxMemory> OnExamples::memories() const {
  if (backend() == LUX_BACKEND_CPU) return {LUX_MEMORY_HOST};
  return {LUX_MEMORY_HOST, LUX_MEMORY_DEVICE};
}

uint64_t OnExamples::pool_bytes() const {
  LuxMemoryUsage own{}, cpu{};
  must(lux_gpu_sync(gpu));
  must(lux_gpu_memory_usage(gpu, &own));
  must(lux_gpu_memory_usage(cpu_context(), &cpu));
  return own.in_use + cpu.in_use;
}

void OnExamples::report(size_t count, const char* what) {
  std::printf("%s: %zu %s\n", GetParam().name, count, what);
  std::fflush(stdout);
}

testing::AssertionResult is_clean(const Outcome& outcome) {
  if (outcome.status == LUX_OK && outcome.broken_rule.empty()) return testing::AssertionSuccess();
  return testing::AssertionFailure() << outcome.message << outcome.broken_rule;
}

}  // namespace lux::test
