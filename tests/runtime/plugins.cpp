#include <cstdlib>
#include <fstream>

#include "probe.hpp"

namespace lux::test {
namespace {

namespace fs = std::filesystem;

constexpr const char* kPlugin = "libluxgpu_backend_cuda.so";

// A copy of the probe and the core in another place, with no plugin.
class Plugins : public testing::Test {
 protected:
  void SetUp() override {
    std::string name = fs::temp_directory_path() / "luxgpu test XXXXXX";
    root = mkdtemp(name.data());
    for (const char* directory : {"bin", "lib", "other"}) fs::create_directory(root / directory);
    for (const char* file : {"bin/runtime_probe", "lib/libluxgpu.so.0"})
      fs::copy_file(build_root() / file, root / file);
  }

  void TearDown() override { fs::remove_all(root); }

  fs::path add_mock(const char* directory) {
    fs::copy_file(build_root() / "lib/mock" / kPlugin, root / directory / kPlugin);
    return root / directory / kPlugin;
  }

  Lines moved(const std::string& prefix, LuxBackend backend, const std::string& steps = "") {
    return probe(prefix, backend, steps, root);
  }

  void expect_absent(const std::string& prefix, const std::string& cause) {
    EXPECT_EQ(moved(prefix, LUX_BACKEND_AUTO), Lines{"cpu"});
    EXPECT_PRED2(contains, moved(prefix, LUX_BACKEND_CUDA).at(0), cause);
  }

  fs::path root;
};

TEST_F(Plugins, AreFoundBesideAMovedLibrary) {
  add_mock("lib");
  EXPECT_EQ(moved("MOCK_FAULT=full", LUX_BACKEND_CUDA),
            Lines{"lux_gpu_create_with_backend: the mock device is full"});
  EXPECT_EQ(moved("", LUX_BACKEND_AUTO), Lines{"cuda"});
  EXPECT_EQ(moved("LUX_GPU_BACKEND=cpu", LUX_BACKEND_AUTO), Lines{"cpu"});
}

#ifdef LUX_HAS_SIGNATURE
TEST_F(Plugins, AFailureHasAKnownCodeAndLeavesNoVerdict) {
  add_mock("lib");
  EXPECT_EQ(moved("MOCK_FAULT=breaks", LUX_BACKEND_CUDA, "recover"),
            (Lines{"cuda", "error 5: lux_gpu_ecrecover_batch: the backend gave no reason"}));
}

TEST_F(Plugins, AutoWaitsForACompilerOnlyOnceThatPays) {
  add_mock("lib");
  EXPECT_EQ(moved("MOCK_FAULT=slow-start", LUX_BACKEND_AUTO, "recover recover recover recover"),
            (Lines{"cuda", "1 on cpu: ok", "1 on cpu: ok", "0 on cuda: ok", "0 on cuda: ok"}));
  EXPECT_EQ(moved("MOCK_FAULT=slow-start", LUX_BACKEND_CUDA, "recover create-auto recover"),
            (Lines{"cuda", "0 on cuda: ok", "cuda", "0 on cuda: ok"}));
}
#endif

TEST_F(Plugins, ThePathListComesFirst) {
  add_mock("other");
  std::ofstream(root / "lib" / kPlugin) << "not a library";
  EXPECT_EQ(moved("LUX_GPU_BACKEND_PATH=/absent::" + quoted(root / "other"), LUX_BACKEND_AUTO),
            Lines{"cuda"});
  expect_absent("", kPlugin);
}

TEST_F(Plugins, TheWorkingDirectoryIsNeverSearched) {
  add_mock("other");
  const std::string there = "cd " + quoted(root / "other") + "; MOCK_FAULT=full LUX_GPU_BACKEND_PATH=:";
  EXPECT_FALSE(contains(moved(there, LUX_BACKEND_CUDA).at(0), "mock"));
  EXPECT_EQ(moved("", LUX_BACKEND_CPU, "copy"), (Lines{"cpu", "ok"}));
  EXPECT_PRED2(contains, moved("", LUX_BACKEND_METAL).at(0), "libluxgpu_backend_metal.so is in none of");
}

TEST_F(Plugins, ATruncatedOneIsRefused) {
  const fs::path plugin = add_mock("lib");
  for (const size_t size : {9000, 4096, 100, 10}) {
    fs::resize_file(plugin, size);
    expect_absent("", "is truncated");
  }
  fs::resize_file(plugin, 0);
  expect_absent("", kPlugin);
}

TEST_F(Plugins, AWrongTableIsRefused) {
  add_mock("lib");
  expect_absent("MOCK_FAULT=abi", "has plugin ABI 2, and this library needs ABI 1");
  expect_absent("MOCK_FAULT=backend", "the plugin of another backend");
  expect_absent("MOCK_FAULT=incomplete", "incomplete table");
  expect_absent("MOCK_FAULT=boasts", "incomplete table");
  expect_absent("MOCK_FAULT=full", "the mock device is full");
}

TEST_F(Plugins, AutoUsesTheCpuWhenItsGpuCannotBeUsed) {
  add_mock("lib");
  EXPECT_EQ(moved("MOCK_FAULT=full", LUX_BACKEND_CPU, "set-auto copy"), (Lines{"cpu", "ok", "ok"}));
  EXPECT_EQ(moved("", LUX_BACKEND_AUTO, "fork copy sync"), (Lines{"cuda", "ok", "ok"}));
}

#ifdef LUX_HAS_SIGNATURE
TEST_F(Plugins, OnlyAutoHandsAMissingCallToTheCpu) {
  add_mock("lib");
  const Lines refusal{"cuda",
                      "error 6: lux_gpu_ecrecover_batch: the cuda backend does not support this call"};
  EXPECT_EQ(moved("", LUX_BACKEND_AUTO, "recover"), (Lines{"cuda", "1 on cpu: ok"}));
  EXPECT_EQ(moved("", LUX_BACKEND_CUDA, "recover"), refusal);
  EXPECT_EQ(moved("LUX_GPU_BACKEND=cuda", LUX_BACKEND_AUTO, "recover"), refusal);
  EXPECT_EQ(moved("", LUX_BACKEND_AUTO, "fork recover"), (Lines{"cuda", "1 on cpu: ok"}));
}
#endif

#ifdef LUX_HAS_TENSOR
TEST_F(Plugins, OneWithAShorterTensorTableLacksTheLayers) {
  add_mock("lib");
  EXPECT_EQ(moved("MOCK_FAULT=early-tensors", LUX_BACKEND_CUDA, "layers"),
            (Lines{"cuda", "1 0", "lux_tensor_topk: the cuda backend does not support this call"}));
}
#endif

TEST_F(Plugins, WithoutADeviceAutoPicksTheCpu) {
  const fs::path real = build_root() / "lib" / kPlugin;
  if (!fs::exists(real)) LUX_SKIP_WITHOUT("nvcc", "the CUDA plugin was not built");
  fs::copy_file(real, root / "lib" / kPlugin);
  expect_absent("CUDA_VISIBLE_DEVICES=", lux_backend_available(LUX_BACKEND_CUDA)
                                             ? "no CUDA-capable device"
                                             : "the cuda backend is not available");
}

TEST_F(Plugins, WithoutItsLibraryOrAnAdapterWebGpuSaysWhy) {
  const fs::path plugin = "lib/libluxgpu_backend_webgpu.so";
  if (!fs::exists(build_root() / plugin)) LUX_SKIP_WITHOUT("webgpu", "the WebGPU plugin was not built");
  const auto expect_no_webgpu = [&](const char* cause) {
    EXPECT_EQ(moved("VK_DRIVER_FILES=/dev/null", LUX_BACKEND_AUTO), Lines{"cpu"});
    EXPECT_PRED2(contains, moved("VK_DRIVER_FILES=/dev/null", LUX_BACKEND_DAWN).at(0), cause);
  };
  fs::copy_file(build_root() / plugin, root / plugin);
  expect_no_webgpu("libluxgpu_wgpu.so");
  fs::copy(build_root() / "lib/luxgpu", root / "lib/luxgpu");
  expect_no_webgpu("adapter was found");
}

}  // namespace
}  // namespace lux::test
