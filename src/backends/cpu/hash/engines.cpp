// Each hash's kernels at this level.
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
  static constexpr Kernel kKernels[] = {word_kernel<Keccak256, 1>(by_level(420, 360, 360)),
                                        word_kernel<Keccak256>(by_level(660, 720, 500))};
  static constexpr Engine kEngine{Keccak256::kBlockBytes, kKernels};
  return kEngine;
}

// A message of a few chunks fills only a narrow vector, and those are faster.
const Engine& blake3_engine() {
  static constexpr Kernel kKernels[] = {word_kernel<Blake3, 1>(107),
                                        word_kernel<Blake3, 4>(by_level(250, 160, 110)),
                                        word_kernel<Blake3>(by_level(250, 200, 235))};
  static constexpr Engine kEngine{Blake3::kBlockBytes, kKernels};
  return kEngine;
}

const Engine& sha256_engine() {
  static constexpr Kernel kLanes = word_kernel<Sha256>(by_level(820, 680, 450));
#ifdef __AVX2__
  // Sixteen lanes outrun the instructions, and eight do not.
  static constexpr Kernel kWithInstructions[] = {{sha256_one, 1, 55}, {sha256_two, 2, 91}, kLanes};
  static constexpr Engine kFaster{Sha256::kBlockBytes, {kWithInstructions, kLanes.width == 16 ? 3 : 2}};
  if (__builtin_cpu_supports("sha")) return kFaster;
#endif
  static constexpr Kernel kKernels[] = {word_kernel<Sha256, 1>(240), kLanes};
  static constexpr Engine kEngine{Sha256::kBlockBytes, kKernels};
  return kEngine;
}

}  // namespace lux::cpu::LUX_LEVEL
