// The ways in which this level runs a hash, and their speeds.
#pragma once

#include <span>

#include "backends/cpu/hash/job.hpp"

namespace lux::cpu::LUX_LEVEL {

// No engine reads at or past `limit`, and each reads its jobs' data before it writes their digests.
struct Engine {
  void (*alone)(const Job& job, const uint8_t* limit);
  // Exactly `width` jobs in step, in the time of the longest. A job may be repeated.
  void (*together)(const Job* jobs, const uint8_t* limit);
  size_t width;
  size_t block_bytes;
  // For one block of one job, and for one of each of `width`.
  double alone_nanoseconds, together_nanoseconds;
};

inline constexpr size_t kMaxWidth = 16;

const Engine& keccak256_engine();
const Engine& blake3_engine();
const Engine& sha256_engine();
// With the processor's SHA-256 instructions, if it and this level have them; otherwise NULL.
const Engine* sha256_instruction_engine();

// The value for this level.
constexpr double by_level(double portable, double avx2, double avx512) {
#if defined(__AVX512F__)
  constexpr int kLevel = 2;
#elif defined(__AVX2__)
  constexpr int kLevel = 1;
#else
  constexpr int kLevel = 0;
#endif
  return std::array{portable, avx2, avx512}[kLevel];
}

// The most jobs that run_jobs() takes.
inline constexpr size_t kMaxJobs = 512;

// Groups jobs of like length, so that few lanes idle. Jobs of one length run in their order.
void run_jobs(const Engine& engine, std::span<const Job> jobs, const uint8_t* limit);

}  // namespace lux::cpu::LUX_LEVEL
