// The options, info, selftest and bench.
#include <nlohmann/json.hpp>

#include "support/process.hpp"

namespace lux::test {
namespace {

std::string label(const Target& target) {
  return target.backend == LUX_BACKEND_CPU ? std::string("cpu/") + target.name : target.name;
}

bool has_a_family() {
  for (size_t i = 0; lux_call_name(i) != nullptr; ++i) {
    if (lux_backend_supports(LUX_BACKEND_CPU, lux_call_name(i))) return true;
  }
  return false;
}

LuxBackend picked_by_auto() {
  LuxDeviceInfo device{};
  EXPECT_EQ(lux_device_info(LUX_BACKEND_AUTO, 0, &device), LUX_OK);
  return device.backend;
}

TEST(Options, VersionIsTheLibrarys) {
  for (const char* command : {"luxgpu --version", "luxgpu info --version"}) {
    const Outcome outcome = run(command);
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.out, std::string("luxgpu ") + lux_gpu_version() + "\n");
  }
}

TEST(Options, HelpListsTheCommandsAndTheirOptions) {
  const Outcome outcome = run("luxgpu --help && luxgpu bench --help");
  EXPECT_EQ(outcome.status, 0);
  for (const char* word : {"info", "selftest", "bench", "--backend", "--filter", "--json"}) {
    EXPECT_TRUE(contains(outcome.out, word)) << word;
  }
}

TEST(Options, BackendGoesBeforeOrAfterTheCommand) {
  for (const char* command : {"luxgpu --backend cpu info", "luxgpu info --backend=cpu"}) {
    const Outcome outcome = run(command);
    EXPECT_EQ(outcome.status, 0);
    EXPECT_TRUE(contains(outcome.out, "cpu: available") && !contains(outcome.out, "cuda")) << outcome.out;
  }
}

TEST(Options, TroubleGivesStatusTwoAndItsCause) {
  const std::pair<const char*, const char*> cases[] = {
      {"luxgpu", "selftest"},
      {"luxgpu frobnicate", "frobnicate"},
      {"luxgpu info --colour", "--colour"},
      {"luxgpu --backend abacus info", "abacus"},
      {"luxgpu bench --filter", "--filter"},
      {"luxgpu bench --filter abacus", "abacus"},
      {"luxgpu selftest --backend metal", "the metal backend is not available"},
      {"LUX_GPU_CPU_LEVEL=sse luxgpu selftest", "LUX_GPU_CPU_LEVEL"},
      {"LUX_GPU_THREADS=many luxgpu info", "LUX_GPU_THREADS"},
      {"luxgpu info >/dev/full", "cannot write"},
  };
  for (const auto& [command, cause] : cases) expect_trouble(command, cause);
}

TEST(Info, ShowsTheSettingsAndWhyABackendIsMissing) {
  const Outcome outcome = run("LUX_GPU_CPU_LEVEL=portable LUX_GPU_THREADS=1 luxgpu info");
  EXPECT_EQ(outcome.status, 0);
  for (const char* part :
       {"level: portable\n", "threads: 1\n", "metal: missing\n", "the metal backend is not available: "}) {
    EXPECT_TRUE(contains(outcome.out, part)) << part << " in " << outcome.out;
  }
}

TEST(Selftest, CoversEveryBackendAndLevelPresent) {
  if (!has_a_family()) GTEST_SKIP() << "no family is built";
  const Outcome outcome = run("luxgpu selftest");
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  lux_cpu_set_max_level(LUX_CPU_AVX512);
  const bool picks_webgpu = contains(run("luxgpu info").out, "auto: picks webgpu");
  for (const Target& target : kTargets) {
    const bool present = target.backend == LUX_BACKEND_CPU    ? target.level <= lux_cpu_level()
                         : target.backend == LUX_BACKEND_DAWN ? picks_webgpu
                                                              : lux_backend_available(target.backend);
    EXPECT_EQ(contains(outcome.out, " " + label(target) + " "), present) << target.name;
  }
}

class Command : public OnTarget {};
LUX_ON_EVERY_TARGET(Command);

TEST_P(Command, InfoNamesTheDevice) {
  LuxDeviceInfo device;
  ASSERT_OK(lux_gpu_device_info(gpu, &device));
  const Outcome outcome = run(luxgpu_on(GetParam()) + " info");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_TRUE(contains(outcome.out, std::string("device 0: ") + device.name)) << outcome.out;
  EXPECT_EQ(contains(outcome.out, "GiB free"), !on_wgpu()) << outcome.out;
  EXPECT_FALSE(contains(outcome.out, ", 0 ")) << outcome.out;
}

TEST_P(Command, SelftestKeepsToTheNamedBackend) {
  const Outcome outcome = run(luxgpu_on(GetParam()) + " selftest");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  Lines lines = split_lines(outcome.out);
  ASSERT_FALSE(lines.empty());
  EXPECT_EQ(lines.back(), std::to_string(lines.size() - 1) + " passed, 0 failed");
  lines.pop_back();
  for (const std::string& line : lines)
    EXPECT_TRUE(line.starts_with("ok ") && contains(line, label(GetParam()))) << line;
}

constexpr const char* kQuickOp = "keccak256/64B";

TEST_P(Command, BenchPrintsJsonRows) {
  if (!lux_backend_supports(backend(), "lux_hash_batch")) GTEST_SKIP() << "the hash family is not built";
  const Outcome outcome =
      run("LUX_GPU_THREADS=1 " + luxgpu_on(GetParam()) + " bench --json --filter " + kQuickOp);
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const auto rows = nlohmann::json::parse(outcome.out);
  EXPECT_FALSE(rows.empty());
  for (const auto& row : rows) {
    EXPECT_TRUE(contains(row.at("op"), kQuickOp));
    EXPECT_GT(row.at("size").get<uint64_t>(), 0U);
    EXPECT_EQ(row.at("backend").get<std::string>(), label(GetParam()));
    EXPECT_TRUE(row.at("interface") == "c" || row.at("interface") == "general");
    EXPECT_GT(row.at("seconds").get<double>(), 0);
    EXPECT_EQ(row.at("threads").get<int>(), 1);
  }
}

class GpuCommand : public OnTarget {};
LUX_ON_GPUS(GpuCommand);

TEST_P(GpuCommand, BenchLeavesOutOnlyAWebGpuThatAutoDoesNotPick) {
  if (!lux_backend_supports(backend(), "lux_hash_batch")) GTEST_SKIP() << "the hash family is not built";
  const Outcome outcome = run(std::string("luxgpu bench --filter ") + kQuickOp);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(contains(outcome.out, " " + label(GetParam()) + " "),
            backend() != LUX_BACKEND_DAWN || picked_by_auto() == LUX_BACKEND_DAWN);
}

TEST(Bench, TheTableSaysWhereAutoRan) {
  if (!lux_backend_supports(LUX_BACKEND_CPU, "lux_hash_batch"))
    GTEST_SKIP() << "the hash family is not built";
  const Outcome outcome = run(std::string("luxgpu bench --backend auto --filter ") + kQuickOp);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  const Lines lines = split_lines(outcome.out);
  ASSERT_GT(lines.size(), 1U);
  const std::string picked = lux_backend_name(picked_by_auto());
  for (size_t i = 1; i < lines.size(); ++i) {
    EXPECT_TRUE(contains(lines[i], " auto/cpu ") || contains(lines[i], " auto/" + picked + " ")) << lines[i];
    EXPECT_TRUE(lines[i].ends_with("/s")) << lines[i];
  }
}

}  // namespace
}  // namespace lux::test
