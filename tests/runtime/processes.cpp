#include "probe.hpp"

namespace lux::test {
namespace {

TEST(Environment, CapsTheLevelAndTheThreads) {
  EXPECT_EQ(probe("LUX_GPU_CPU_LEVEL=portable LUX_GPU_THREADS=1", LUX_BACKEND_CPU, "settings"),
            (Lines{"cpu", "portable 1"}));
  EXPECT_EQ(probe("LUX_GPU_CPU_LEVEL=avx512 LUX_GPU_THREADS=100000", LUX_BACKEND_CPU, "settings"),
            probe("LUX_GPU_CPU_LEVEL= LUX_GPU_THREADS=", LUX_BACKEND_CPU, "settings"));
}

TEST(Environment, AMalformedValueFailsTheCreate) {
  for (const std::string setting :
       {"LUX_GPU_BACKEND=gpu", "LUX_GPU_CPU_LEVEL=sse", "LUX_GPU_THREADS=2x", "LUX_GPU_THREADS=-1"}) {
    EXPECT_PRED2(contains, probe(setting, LUX_BACKEND_AUTO).at(0), setting.substr(0, setting.find('=')));
  }
  EXPECT_PRED2(contains, probe("LUX_GPU_BACKEND=metal", LUX_BACKEND_AUTO).at(0),
               "the metal backend is not available");
}

TEST(Threads, LeaveTheApplicationsSignalsAlone) {
  EXPECT_EQ(probe("", LUX_BACKEND_CPU, "copy signal"), (Lines{"cpu", "ok", "taken"}));
}

TEST(Threads, FollowAForkedChildsAffinity) {
  EXPECT_EQ(probe("LUX_GPU_CPU_LEVEL=portable", LUX_BACKEND_CPU, "copy fork pin settings").back(),
            "portable 1");
}

class Processes : public OnTarget {
 protected:
  static Lines steps(const std::string& names) {
    return probe(std::string("LUX_GPU_CPU_LEVEL=") + lux_cpu_level_name(GetParam().level), backend(), names);
  }
};
LUX_ON_EVERY_TARGET(Processes);

TEST_P(Processes, ExitWithLiveObjects) {
  const Lines expected{lux_backend_name(backend()), "ok", "ok"};
  EXPECT_EQ(steps("copy hold"), expected);
  EXPECT_EQ(steps("copy hold destroy-at-exit"), expected);
}

TEST_P(Processes, AutoPicksNoSoftwareAdapter) {
  if (!on_lavapipe()) GTEST_SKIP() << "the target is not a software adapter";
  EXPECT_EQ(probe("CUDA_VISIBLE_DEVICES=", LUX_BACKEND_AUTO), Lines{"cpu"});
  EXPECT_EQ(probe("LUX_GPU_BACKEND=webgpu", LUX_BACKEND_AUTO), Lines{"webgpu"});
}

TEST_P(Processes, InAForkedChildTheCpuWorksAndAGpuSaysWhyNot) {
  const Lines lines = steps("copy hold fork copy destroy create create-auto copy");
  ASSERT_EQ(lines.size(), 7);
  if (backend() == LUX_BACKEND_CPU) {
    EXPECT_EQ(lines[3], "ok");
    EXPECT_EQ(lines[4], "cpu");
  } else {
    EXPECT_PRED2(contains, lines[3], "before fork()");
    EXPECT_PRED2(contains, lines[4], "before fork()");
    EXPECT_EQ(lines[5], "cpu");
  }
  EXPECT_EQ(lines[6], "ok");
}

#ifdef __x86_64__
TEST(OlderProcessors, GetTheirLevelAndTheKnownAnswers) {
  if (run("qemu-x86_64 --version").status != 0) LUX_SKIP_WITHOUT("qemu", "qemu-x86_64 is not installed");
  const std::pair<std::string, std::string> levels[] = {
      {"core2duo", "portable"}, {"Haswell", "portable"}, {"Broadwell", "avx2"}};  // Haswell lacks ADX.
  for (const auto& [model, level] : levels) {
    const std::string qemu =
        "LUX_GPU_CPU_LEVEL= qemu-x86_64 -cpu " + model + " " + quoted(build_root() / "bin");
    EXPECT_PRED2(contains, run(qemu + "/runtime_probe 1 settings").out, level) << model;
    // Making a trusted setup takes long here, so only the oldest processor does it.
    const char* const skipped = model == "core2duo" ? "" : " --skip blobs cells";
    const Outcome selftest = run(qemu + "/luxgpu selftest --backend cpu" + skipped);
    EXPECT_EQ(selftest.status, 0) << model << ":\n" << selftest.out << selftest.err;
  }
}
#endif

}  // namespace
}  // namespace lux::test
