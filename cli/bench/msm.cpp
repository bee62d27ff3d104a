#include "bench/msm.hpp"

#include <algorithm>
#include <optional>

#include "bench/case.hpp"

namespace lux::cli {
namespace {

struct Problem {
  LuxGroup group;
  size_t count;
  size_t batch = 1;
  Witness witness = Witness::kRandom;

  bool operator==(const Problem&) const = default;
};

// The rows of one problem follow each other, and large terms take seconds to make.
std::shared_ptr<const MsmTerms> terms_of(const Problem& problem) {
  static std::optional<Problem> last;
  static std::shared_ptr<const MsmTerms> terms;
  if (last != problem) {
    last.reset();
    terms.reset();
    terms = std::make_shared<MsmTerms>(problem.group, problem.count, problem.batch, problem.witness);
    last = problem;
  }
  return terms;
}

// `run` writes the results to the host buffer that it is given.
Workload checked(const std::shared_ptr<const MsmTerms>& terms, const std::function<void(LuxBuffer)>& run) {
  const auto results = std::make_shared<std::vector<uint8_t>>(terms->expected.size(), 0xFF);
  return {[=] { run(lux_host_buffer(results->data(), results->size())); },
          [=] {
            if (*results != terms->expected) throw std::runtime_error("a sum is wrong");
            std::ranges::fill(*results, 0xFF);
          }};
}

bool in_g2(LuxGroup group) { return group == LUX_GROUP_BLS12_381_G2 || group == LUX_GROUP_BN254_G2; }

Workload from_host(LuxGPU* gpu, const Problem& problem) {
  const auto terms = terms_of(problem);
  return checked(terms, [=](LuxBuffer result) {
    const LuxScalars scalars{lux_host_buffer(terms->scalars.data(), problem.count * LUX_SCALAR_BYTES),
                             LUX_SCALARS_PLAIN};
    check(gpu, in_g2(problem.group) ? lux_msm_points(gpu, problem.group, scalars, points_of(*terms),
                                                     problem.count, result, nullptr)
                                    : lux_msm(gpu, scalars.data.data, terms->points.data(), result.data,
                                              problem.count, static_cast<LuxCurve>(problem.group)));
  });
}

// Half the device's memory. WebGPU does not tell its size, and is taken to have 8 GiB.
uint64_t budget_of(LuxGPU* gpu) {
  LuxDeviceInfo device{};
  check(gpu, lux_gpu_device_info(gpu, &device));
  return (device.memory_total != 0 ? device.memory_total : uint64_t{8} << 30) / 2;
}

Workload from_bases(LuxGPU* gpu, const Problem& problem, bool precomputed) {
  const auto terms = terms_of(problem);
  const auto bases = make_bases(gpu, problem.group, *terms, problem.count, precomputed ? budget_of(gpu) : 0);
  const Buffer scalars = upload_scalars(gpu, *terms);
  return checked(terms, [=](LuxBuffer results) {
    check(gpu, lux_msm_bases(gpu, bases.get(), 0, problem.count, {*scalars, LUX_SCALARS_PLAIN}, problem.batch,
                             results, nullptr));
  });
}

std::string op_of(const Problem& problem) {
  const std::string batch = problem.batch > 1 ? std::to_string(problem.batch) + "x/" : "";
  return "msm/" + batch + std::array{"", "skewed/", "equal/"}.at(static_cast<size_t>(problem.witness)) +
         group_name(problem.group);
}

// "general" has checked bases and the scalars on the device, and "precomputed" also half its memory to spend.
// G2 has no call in lux/gpu.h, so "host" stands for "c".
void add_rows(std::vector<Case>& cases, const Problem& problem, Where where, bool with_bases = true) {
  const auto add = [&](const char* interface, const std::function<Workload(LuxGPU*)>& prepare) {
    cases.push_back({op_of(problem), problem.count, interface,
                     static_cast<double>(problem.count * problem.batch), "items", where, prepare});
  };
  if (problem.batch == 1)
    add(in_g2(problem.group) ? "host" : "c", [=](LuxGPU* gpu) { return from_host(gpu, problem); });
  if (!with_bases) return;
  add("general", [=](LuxGPU* gpu) { return from_bases(gpu, problem, false); });
  add("precomputed", [=](LuxGPU* gpu) { return from_bases(gpu, problem, true); });
}

const Registered<Case> registered{[](std::vector<Case>& cases) {
  constexpr size_t kMillion = size_t{1} << 20;
  for (const LuxGroup group : {LUX_GROUP_BN254_G1, LUX_GROUP_BLS12_381_G1}) {
    for (const size_t count : kPeerMsmCounts)
      add_rows(cases, {group, count}, Where::kAnywhere, count >= 4096);
    for (const size_t count : {size_t{300'000}, kMillion, 4 * kMillion, 16 * kMillion}) {
      add_rows(cases, {group, count}, Where::kGpu);
    }
    for (const Witness witness : {Witness::kSkewed, Witness::kEqual}) {
      add_rows(cases, {group, 65'536, 1, witness}, Where::kCpu, false);
      add_rows(cases, {group, kMillion, 1, witness}, Where::kGpu);
    }
    add_rows(cases, {group, 4096, 64}, Where::kGpu);
  }
  for (const LuxGroup group : {LUX_GROUP_BN254_G2, LUX_GROUP_BLS12_381_G2}) {
    add_rows(cases, {group, 4096}, Where::kCpu, false);
    for (const size_t count : {size_t{65'536}, kMillion, 4 * kMillion})
      add_rows(cases, {group, count}, Where::kGpu);
  }
  for (const LuxGroup group : {LUX_GROUP_SECP256K1, LUX_GROUP_ED25519}) {
    add_rows(cases, {group, 4096}, Where::kCpu, false);
    add_rows(cases, {group, kMillion}, Where::kGpu);
  }
}};

}  // namespace
}  // namespace lux::cli
