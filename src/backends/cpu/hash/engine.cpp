#include "backends/cpu/hash/engine.hpp"

#include <bit>
#include <numeric>

namespace lux::cpu::LUX_LEVEL {
namespace {

// A lane counts its blocks in 32 bits.
constexpr uint64_t kLongestInLane = uint64_t{1} << 36;

// Runs the jobs job(0) .. job(count - 1), which come roughly longest first.
template <class JobAt>
void run_in_order(const Engine& engine, size_t count, const JobAt& job, const uint8_t* limit) {
  std::array<Job, kMaxWidth> group;
  for (size_t next = 0; next < count;) {
    const size_t size = std::min(engine.width, count - next);
    uint64_t total = 0, longest = 0;
    for (size_t lane = 0; lane < engine.width; ++lane) {
      group[lane] = job(next + std::min(lane, size - 1));
      const uint64_t weight = group[lane].piece.length + engine.block_bytes / 2;
      if (lane < size) total += weight;
      longest = std::max(longest, weight);
    }
    if (longest < kLongestInLane && static_cast<double>(longest) * engine.together_nanoseconds <
                                        static_cast<double>(total) * engine.alone_nanoseconds) {
      engine.together(group.data(), limit);
      next += size;
    } else {
      engine.alone(job(next++), limit);
    }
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
  if (length < kLongestInLane &&
      engine.together_nanoseconds < static_cast<double>(engine.width) * engine.alone_nanoseconds) {
    for (; jobs.size() >= engine.width; jobs = jobs.subspan(engine.width))
      engine.together(jobs.data(), limit);
  }
  run_in_order(engine, jobs.size(), [&](size_t i) -> const Job& { return jobs[i]; }, limit);
}

}  // namespace lux::cpu::LUX_LEVEL
