#include "backends/cpu/hash/engine.hpp"

#include <bit>
#include <numeric>

namespace lux::cpu::LUX_LEVEL {
namespace {

// A lane counts its blocks in 32 bits.
constexpr uint64_t kLongestInLane = uint64_t{1} << 36;

// Runs the jobs job(0) .. job(count - 1), which come roughly longest first. Each step takes the kernel that
// does the most of them in a given time.
template <class JobAt>
void run_in_order(const Engine& engine, size_t count, const JobAt& job, const uint8_t* limit) {
  std::array<Job, kMaxWidth> group;
  for (size_t next = 0; next < count;) {
    const Kernel* best = &engine.single();
    double best_rate = 0;
    size_t size = 0;
    uint64_t total = 0, longest = 0;
    for (const Kernel& kernel : engine.kernels) {
      for (; size < std::min(kernel.width, count - next); ++size) {
        group[size] = job(next + size);
        const uint64_t weight = group[size].piece.length + engine.block_bytes / 2;
        total += weight;
        longest = std::max(longest, weight);
      }
      const double rate = static_cast<double>(total) / (static_cast<double>(longest) * kernel.nanoseconds);
      if (rate > best_rate && longest < kLongestInLane) best = &kernel, best_rate = rate;
    }
    for (; size < best->width; ++size) group[size] = group[size - 1];
    best->run(group.data(), limit);
    next += best->width;
  }
}

// Sizes in steps of a block, and from 16 blocks on of an eighth or less. The longest have class 0.
constexpr size_t kClasses = 256;

uint8_t size_class(uint64_t blocks) {
  const int dropped = std::max(static_cast<int>(std::bit_width(blocks)), 4) - 4;
  return kClasses - 1 - std::min<uint64_t>(8 * dropped + (blocks >> dropped), kClasses - 1);
}

void run_sorted(const Engine& engine, std::span<const Job> jobs, const uint8_t* limit) {
  const double per_byte = 1.0 / static_cast<double>(engine.block_bytes);
  std::array<uint8_t, kMaxJobs> classes;
  std::array<uint16_t, kClasses> places{};
  for (size_t i = 0; i < jobs.size(); ++i) {
    const auto length = static_cast<double>(static_cast<int64_t>(jobs[i].piece.length));
    classes[i] = size_class(static_cast<int64_t>(length * per_byte));
    ++places[classes[i]];
  }
  std::exclusive_scan(places.begin(), places.end(), places.begin(), uint16_t{0});
  std::array<uint16_t, kMaxJobs> order;
  for (size_t i = 0; i < jobs.size(); ++i) order[places[classes[i]]++] = static_cast<uint16_t>(i);
  run_in_order(engine, jobs.size(), [&](size_t i) -> const Job& { return jobs[order[i]]; }, limit);
}

}  // namespace

void run_jobs(const Engine& engine, std::span<const Job> jobs, const uint8_t* limit) {
  if (jobs.empty()) return;
  const uint64_t length = jobs.front().piece.length;
  if (!std::ranges::all_of(jobs, [&](const Job& job) { return job.piece.length == length; })) {
    return run_sorted(engine, jobs, limit);
  }
  const Kernel& kernel = length < kLongestInLane ? engine.widest() : engine.single();
  for (; jobs.size() >= kernel.width; jobs = jobs.subspan(kernel.width)) kernel.run(jobs.data(), limit);
  run_in_order(engine, jobs.size(), [&](size_t i) -> const Job& { return jobs[i]; }, limit);
}

}  // namespace lux::cpu::LUX_LEVEL
