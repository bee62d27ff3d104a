#include <algorithm>
#include <cinttypes>
#include <cstdio>

#include "backends.hpp"
#include "bench/rows.hpp"
#include "bench/timing.hpp"
#include "output.hpp"
#include "units.hpp"

namespace lux::cli {
namespace {

std::vector<Case> matching_cases(const std::string& filter) {
  std::vector<Case> cases = Registered<Case>::all();
  std::erase_if(cases, [&](const Case& each) { return each.op.find(filter) == std::string::npos; });
  if (cases.empty()) throw std::runtime_error("no benchmark has \"" + filter + "\" in its op");
  return cases;
}

bool belongs(const Case& each, LuxGPU* gpu) {
  return each.where != (lux_gpu_backend(gpu) == LUX_BACKEND_CPU ? Where::kGpu : Where::kCpu);
}

class Report {
 public:
  Report(const std::vector<Case>& cases, bool json) : json_(json) {
    for (const Case& each : cases) op_width_ = std::max(op_width_, static_cast<int>(each.op.size()));
    if (!json_) print("op", "size", "backend", "interface", "time", "rate");
  }

  void add(const Case& timed, const std::string& backend, double seconds) {
    rows_.push_back({{"op", timed.op},
                     {"size", timed.size},
                     {"backend", backend},
                     {"interface", timed.interface},
                     {"seconds", seconds},
                     {"threads", static_cast<uint64_t>(lux_cpu_threads())}});
    if (json_) return;
    print(timed.op, std::to_string(timed.size), backend, timed.interface, with_prefix(seconds, "s"),
          with_prefix(timed.work / seconds, timed.unit == "items" ? "/s" : timed.unit + "/s"));
  }

  void finish() const {
    if (json_) print_json(rows_);
  }

 private:
  void print(const std::string& op, const std::string& size, const std::string& backend,
             const std::string& interface, const std::string& time, const std::string& rate) const {
    std::printf("%-*s  %10s  %-12s  %-11s  %8s  %12s\n", op_width_, op.c_str(), size.c_str(), backend.c_str(),
                interface.c_str(), time.c_str(), rate.c_str());
    flush_output();
  }

  bool json_;
  int op_width_ = 2;
  std::vector<Row> rows_;
};

}  // namespace

int bench(BackendOption backend, const std::string& filter, bool json) {
  const std::vector<Case> cases = matching_cases(filter);
  std::vector<std::pair<LuxBackend, Context>> contexts;
  for (const LuxBackend each : chosen_backends(backend)) contexts.emplace_back(each, create_context(each));

  int status = kSuccess;
  Report report(cases, json);
  for (const auto& [asked, gpu] : contexts) {
    for (const Case& each : cases) {
      if (!belongs(each, gpu.get())) continue;
      double seconds = 0;
      try {
        seconds = median_seconds(each.prepare(gpu.get()));
      } catch (const std::exception& error) {
        std::fprintf(stderr, "luxgpu: %s, size %" PRIu64 ", on %s: %s\n", each.op.c_str(), each.size,
                     label(asked).c_str(), error.what());
        status = kWrongData;
        continue;
      }
      const std::string ran = lux_backend_name(lux_gpu_last_backend(gpu.get()));
      report.add(each, asked == LUX_BACKEND_AUTO ? "auto/" + ran : label(asked), seconds);
    }
  }
  report.finish();
  return status;
}

}  // namespace lux::cli
