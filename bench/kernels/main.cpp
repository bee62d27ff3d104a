// Times the hpc:: kernels under graph replay. Each row goes to standard error when it is known, and all of
// them to standard output as JSON.
#include <algorithm>
#include <array>
#include <cstdio>
#include <regex>
#include <string_view>

#include "bench/rows.hpp"
#include "case.hpp"
#include "commands.hpp"
#include "common/timer.cuh"
#include "graph.hpp"
#include "output.hpp"

namespace lux::bench {
namespace {

constexpr double kRotatedBytes = 256 << 20;  // five times an H100's L2
constexpr double kMostTrials = 64;
constexpr double kSampleSeconds = 2e-3;
constexpr double kMostCallsInSample = 256;

double seconds_per_call(const Graph& graph, size_t calls) {
  hpc::CudaTimer timer;
  timer.start(graph.stream());
  graph.launch();
  timer.stop(graph.stream());
  return timer.elapsed_ms() / 1e3 / static_cast<double>(calls);
}

double median_seconds(const Case& row) {
  std::vector<Trial> trials(static_cast<size_t>(std::min(std::ceil(kRotatedBytes / row.bytes), kMostTrials)));
  std::ranges::generate(trials, row.prepare);
  const auto in_turn = [&](size_t calls) {
    Graph graph([&](cudaStream_t stream) {
      for (size_t call = 0; call < calls; ++call) trials[call % trials.size()].queue(stream);
    });
    graph.launch();  // The first replay also uploads the graph.
    return graph;
  };
  const double estimate = seconds_per_call(in_turn(trials.size()), trials.size());
  const double rounds =
      std::min(kSampleSeconds / estimate, kMostCallsInSample) / static_cast<double>(trials.size());
  const size_t calls = static_cast<size_t>(std::ceil(rounds)) * trials.size();
  const Graph graph = in_turn(calls);
  std::array<double, 5> samples{};
  for (double& sample : samples) sample = seconds_per_call(graph, calls);
  trials.front().check();
  if (trials.size() > 1) trials.back().check();
  std::ranges::sort(samples);
  return samples[samples.size() / 2];
}

// A row that fails is reported and left out.
int run(const std::regex& filter) {
  CUDA_CHECK(cudaFree(nullptr));  // Without a GPU, one message is enough.
  int status = cli::kSuccess;
  std::vector<cli::Row> rows;
  for (const Case& row : Registered<Case>::all()) {
    if (!std::regex_search(row.op, filter)) continue;
    try {
      const double seconds = median_seconds(row);
      const double rate = (row.flops != 0 ? row.flops / 1e12 : row.bytes / 1e9) / seconds;
      const char* unit = row.flops != 0 ? "TFLOP/s" : "GB/s";
      std::fprintf(stderr, "%-48s %9.1f us %7.1f %s\n", row.op.c_str(), seconds * 1e6, rate, unit);
      rows.push_back({{"op", row.op}, {"seconds", seconds}, {"rate", rate}, {"unit", unit}});
    } catch (const std::exception& error) {
      std::fprintf(stderr, "%s FAILED: %s\n", row.op.c_str(), error.what());
      status = cli::kTrouble;
    }
  }
  cli::print_json(rows);
  cli::flush_output();
  return status;
}

}  // namespace
}  // namespace lux::bench

int main(int argc, char** argv) {
  if (argc != 1 && (argc != 3 || std::string_view(argv[1]) != "--filter")) {
    std::fputs("usage: bench_kernels [--filter REGULAR_EXPRESSION]\n", stderr);
    return lux::cli::kTrouble;
  }
  try {
    return lux::bench::run(std::regex(argc == 3 ? argv[2] : ""));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "bench_kernels: %s\n", error.what());
    return lux::cli::kTrouble;
  }
}
