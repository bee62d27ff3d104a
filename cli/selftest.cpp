#include <algorithm>
#include <cstdio>

#include "backends.hpp"
#include "output.hpp"
#include "selftest/check.hpp"

namespace lux::cli {
namespace {

struct Score {
  int passed = 0, failed = 0;
};

std::optional<std::string> failure(const Check& known, LuxGPU* gpu) {
  try {
    if (known.passes(gpu)) return std::nullopt;
    return "wrong answer";
  } catch (const std::exception& error) {
    return error.what();
  }
}

void run_checks(LuxBackend backend, const std::vector<std::string>& skipped, Score& score) {
  const Context gpu = create_context(backend);
  for (const Check& known : Registered<Check>::all()) {
    if (std::ranges::count(skipped, known.name) != 0) continue;
    const auto cause = failure(known, gpu.get());
    ++(cause ? score.failed : score.passed);
    std::printf("%-6s  %-12s  %s%s\n", cause ? "FAILED" : "ok", label(backend).c_str(), known.name.c_str(),
                cause ? (": " + *cause).c_str() : "");
    flush_output();
  }
}

}  // namespace

int selftest(BackendOption backend, const std::vector<std::string>& skipped) {
  create_context(LUX_BACKEND_CPU);  // It refuses malformed CPU settings, which the loop would replace.
  Score score;
  const LuxCpuLevel best = lux_cpu_level();
  for (const LuxBackend each : chosen_backends(backend)) {
    const bool every_level = each == LUX_BACKEND_CPU && !backend;
    for (int level = every_level ? LUX_CPU_PORTABLE : best; level <= best; ++level) {
      lux_cpu_set_max_level(static_cast<LuxCpuLevel>(level));
      run_checks(each, skipped, score);
    }
  }
  std::printf("%d passed, %d failed\n", score.passed, score.failed);
  return score.failed == 0 ? kSuccess : kWrongData;
}

}  // namespace lux::cli
