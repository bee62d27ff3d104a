// What the processor is and can do.
#include "backends/cpu/runtime/processor.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <thread>

#include "backends/cpu/backend.hpp"
#include "common/declassify.hpp"
#include "common/fork.hpp"
#include "os/os.hpp"

#ifdef LUX_X86_LEVELS
#include <cpuid.h>
#endif

namespace lux::cpu {

namespace portable {
extern const LuxBackendPlugin table;
}
namespace avx2 {
extern const LuxBackendPlugin table;
}
namespace avx512 {
extern const LuxBackendPlugin table;
}

#ifdef LUX_X86_LEVELS

namespace {

// The features are those of the levels' compiler flags, in cmake/CpuLevels.cmake.
LuxCpuLevel detect_level() {
  __builtin_cpu_init();
  unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
  const bool f16c = __get_cpuid(1, &eax, &ebx, &ecx, &edx) != 0 && (ecx & bit_F16C) != 0;
  // Valgrind emulates ADX, and does not announce it.
  const bool adx =
      under_valgrind() || (__get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) != 0 && (ebx & bit_ADX) != 0);
  if (!(f16c && adx && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
        __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2"))) {
    return LUX_CPU_PORTABLE;
  }
  const bool has_avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512cd") &&
                          __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
                          __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512ifma");
  return has_avx512 ? LUX_CPU_AVX512 : LUX_CPU_AVX2;
}

const char* processor_name() {
  static const auto brand = [] {
    std::array<unsigned, 13> words{};
    for (size_t leaf = 0; leaf < 3; ++leaf) {
      unsigned* part = &words[4 * leaf];
      __get_cpuid(0x80000002 + static_cast<unsigned>(leaf), part, part + 1, part + 2, part + 3);
    }
    char* text = reinterpret_cast<char*>(words.data());
    for (size_t end = std::strlen(text); end > 0 && text[end - 1] == ' '; --end) text[end - 1] = '\0';
    return words;
  }();
  const char* text = reinterpret_cast<const char*>(brand.data());
  return *text != '\0' ? text + std::strspn(text, " ") : "CPU";
}

const char* processor_vendor() {
  if (__builtin_cpu_is("intel")) return "Intel";
  return __builtin_cpu_is("amd") ? "AMD" : "unknown";
}

}  // namespace

const LuxBackendPlugin& plugin(LuxCpuLevel level) {
  if (level == LUX_CPU_AVX512) return avx512::table;
  return level == LUX_CPU_AVX2 ? avx2::table : portable::table;
}

#else

namespace {

LuxCpuLevel detect_level() { return LUX_CPU_PORTABLE; }
const char* processor_name() { return "CPU"; }
const char* processor_vendor() { return "unknown"; }

}  // namespace

const LuxBackendPlugin& plugin(LuxCpuLevel) { return portable::table; }

#endif

LuxCpuLevel best_level() {
  static const LuxCpuLevel level = detect_level();
  return level;
}

size_t hardware_threads() {
  static constinit std::atomic<size_t> known{0};
  if (known == 0) {
    after_fork([] { known = 0; });  // A child often pins itself.
    const size_t allowed = os::allowed_processors();
    known = allowed != 0 ? allowed : std::max(1U, std::thread::hardware_concurrency());
  }
  return known;
}

LuxDeviceInfo describe_processor() {
  const os::PhysicalMemory memory = os::physical_memory();
  LuxDeviceInfo info{};
  info.name = processor_name();
  info.vendor = processor_vendor();
  info.memory_total = memory.total;
  info.memory_available = memory.available;
  info.is_unified_memory = true;
  info.compute_units = static_cast<int>(hardware_threads());
  info.max_workgroup_size = 1;
  return info;
}

}  // namespace lux::cpu
