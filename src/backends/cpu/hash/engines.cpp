// Each hash's kernels at this level.
#include "backends/cpu/hash/blake3_rows.hpp"
#include "backends/cpu/hash/sha_instructions.hpp"
#include "backends/cpu/hash/word_kernels.hpp"
#include "math/hash/blake3.hpp"
#include "math/hash/keccak.hpp"
#include "math/hash/sha256.hpp"

namespace lux::cpu::LUX_LEVEL {
namespace {

using math::Blake3, math::Keccak256, math::Sha256;

constexpr double by_level(double portable, double avx2, double avx512) {
  constexpr size_t kVectorBytes = Lanes<uint8_t>::kCount;
  if (kVectorBytes == 64) return avx512;
  return kVectorBytes == 32 ? avx2 : portable;
}

}  // namespace

const Engine& keccak256_engine() {
  static constexpr Kernel kKernels[] = {word_kernel<Keccak256, 1>(by_level(490, 360, 360)),
                                        word_kernel<Keccak256>(by_level(790, 720, 500))};
  static constexpr Engine kEngine{Keccak256::kBlockBytes, kKernels};
  return kEngine;
}

const Engine& blake3_engine() {
  static constexpr Kernel kWords = word_kernel<Blake3, 1>(107),
                          kLanes = word_kernel<Blake3>(by_level(250, 200, 235));
#ifdef __AVX2__
  static constexpr Kernel kRow{blake3_in_rows<1>, 1, by_level(0, 95, 80)};
  static constexpr Kernel kRows{blake3_in_rows<kLanes.width / 4>, kLanes.width / 4, by_level(0, 105, 110)};
  static constexpr Kernel kRowFirst[] = {kRow, kRows, kLanes}, kWordsFirst[] = {kWords, kRows, kLanes};
  static constexpr Engine kUsual{Blake3::kBlockBytes, kRowFirst}, kAmd{Blake3::kBlockBytes, kWordsFirst};
  // Zen 5 takes two cycles for each vector step, and one job on words is 1.6 times as fast there.
  return __builtin_cpu_is("amd") ? kAmd : kUsual;
#else
  static constexpr Kernel kKernels[] = {kWords, kLanes};
  static constexpr Engine kEngine{Blake3::kBlockBytes, kKernels};
  return kEngine;
#endif
}

const Engine& sha256_engine() {
  static constexpr Kernel kLanes = word_kernel<Sha256>(by_level(630, 680, 450));
#ifdef __AVX2__
  // Sixteen lanes outrun the instructions, and eight do not.
  static constexpr Kernel kWithInstructions[] = {{sha256_one, 1, 55}, {sha256_two, 2, 91}, kLanes};
  static constexpr Engine kFaster{Sha256::kBlockBytes, {kWithInstructions, kLanes.width == 16 ? 3 : 2}};
  if (__builtin_cpu_supports("sha")) return kFaster;
#endif
  static constexpr Kernel kKernels[] = {word_kernel<Sha256, 1>(280), kLanes};
  static constexpr Engine kEngine{Sha256::kBlockBytes, kKernels};
  return kEngine;
}

}  // namespace lux::cpu::LUX_LEVEL
