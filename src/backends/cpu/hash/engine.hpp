// The ways in which this level runs a hash, and their speeds.
#pragma once

#include <span>

#include "backends/cpu/hash/job.hpp"

namespace lux::cpu::LUX_LEVEL {

// Runs exactly `width` jobs in step, in the time of the longest. A job may be repeated. It reads nothing at
// or past `limit`, and among jobs of one length it reads all data before it writes a digest.
struct Kernel {
  void (*run)(const Job* jobs, const uint8_t* limit);
  size_t width;
  double nanoseconds;  // for one block of each job, on a Sapphire Rapids core
};

inline constexpr size_t kMaxWidth = 16;

struct Engine {
  size_t block_bytes;
  // From width 1 up to the kernel with the best throughput.
  std::span<const Kernel> kernels;

  const Kernel& single() const { return kernels.front(); }
  const Kernel& widest() const { return kernels.back(); }
};

const Engine& keccak256_engine();
const Engine& blake3_engine();
const Engine& sha256_engine();

// The most jobs that run_jobs() takes.
inline constexpr size_t kMaxJobs = 512;

// Groups jobs of like length, so that few lanes idle. Jobs of one length run in their order.
void run_jobs(const Engine& engine, std::span<const Job> jobs, const uint8_t* limit);

}  // namespace lux::cpu::LUX_LEVEL
