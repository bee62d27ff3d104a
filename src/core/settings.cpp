#include "core/settings.hpp"

#include <algorithm>
#include <atomic>
#include <charconv>

#include "backends/cpu/backend.hpp"
#include "common/error.hpp"
#include "os/os.hpp"

namespace lux::core {
namespace {

constexpr int kMalformed = -1;

int level_from_environment() {
  const std::string text = os::variable("LUX_GPU_CPU_LEVEL");
  if (text.empty()) return LUX_CPU_AVX512;
  for (const LuxCpuLevel level : {LUX_CPU_PORTABLE, LUX_CPU_AVX2, LUX_CPU_AVX512}) {
    if (text == level_name(level)) return level;
  }
  return kMalformed;
}

int threads_from_environment() {
  const std::string text = os::variable("LUX_GPU_THREADS");
  if (text.empty()) return 0;
  int threads = 0;
  const char* const last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data(), last, threads);
  return error == std::errc{} && end == last && threads >= 0 ? threads : kMalformed;
}

struct Caps {
  std::atomic<int> level = level_from_environment();
  std::atomic<int> threads = threads_from_environment();
};

Caps& caps() {
  static Caps instance;
  return instance;
}

}  // namespace

void check_settings() {
  require(caps().level != kMalformed, "LUX_GPU_CPU_LEVEL must be portable, avx2 or avx512");
  require(caps().threads != kMalformed, "LUX_GPU_THREADS must be a number of threads, or 0 for all");
}

const char* level_name(LuxCpuLevel level) {
  switch (level) {
    case LUX_CPU_PORTABLE: return "portable";
    case LUX_CPU_AVX2: return "avx2";
    case LUX_CPU_AVX512: return "avx512";
  }
  return "unknown";
}

LuxCpuLevel cpu_level() {
  return static_cast<LuxCpuLevel>(std::clamp<int>(caps().level, LUX_CPU_PORTABLE, cpu::best_level()));
}

void set_max_level(LuxCpuLevel level) {
  require(level >= LUX_CPU_PORTABLE && level <= LUX_CPU_AVX512, "level ", level, " is not a LuxCpuLevel");
  caps().level = level;
}

size_t max_threads() {
  const int cap = caps().threads;
  return cap > 0 ? std::min<size_t>(cap, cpu::hardware_threads()) : cpu::hardware_threads();
}

void set_max_threads(int threads) {
  require(threads >= 0, "threads is negative");
  caps().threads = threads;
}

}  // namespace lux::core
