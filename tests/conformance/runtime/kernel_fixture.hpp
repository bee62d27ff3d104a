#pragma once

#include <lux/gpu/kernel_loader.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>
#include <fstream>

#include "support/target.hpp"

namespace lux::test {

using Words = std::vector<uint32_t>;
using Arguments = std::vector<LuxKernelArg>;

class WithKernels : public OnTarget {
 protected:
  static constexpr LuxKernelGrid kOneGroup{{1, 1, 1}, {64, 1, 1}, 0};

  void TearDown() override {
    for (LuxKernel* kernel : kernels_) lux_kernel_destroy(kernel);
    for (const std::string& path : files_) std::filesystem::remove(path);
    OnTarget::TearDown();
  }

  static LuxKernelLanguage language() { return on_wgpu() ? LUX_KERNEL_LANG_WGSL : LUX_KERNEL_LANG_CUDA; }
  static LuxKernelSource source_of(const char* text, const char* entry_point, const char* options = nullptr) {
    return {LUX_KERNEL_SOURCE_EMBEDDED, language(), text, 0, nullptr, 0, entry_point, options};
  }

  // add(data, amount) adds to a word for each thread.
  static const char* add_text() {
    return on_wgpu() ? R"(
      @group(0) @binding(0) var<storage, read_write> data: array<u32>;
      @group(0) @binding(1) var<uniform> amount: u32;
      @compute @workgroup_size(64) fn add(@builtin(global_invocation_id) id: vec3u) { data[id.x] += amount; })"
                     : R"(
      extern "C" __global__ void add(unsigned* data, unsigned amount) {
        data[blockIdx.x * blockDim.x + threadIdx.x] += amount;
      })";
  }

  // These two give a kernel that is destroyed after the test, or throw.
  LuxKernel* keep(LuxKernel* kernel) {
    if (kernel == nullptr) throw std::runtime_error(lux_last_message());
    return kernels_.emplace_back(kernel);
  }
  LuxKernel* compile(const LuxKernelSource& source) { return keep(lux_kernel_compile(gpu, &source)); }

  LuxError launch(LuxKernel* kernel, const Arguments& args, const LuxKernelGrid& grid = kOneGroup,
                  LuxStream* stream = nullptr) {
    return lux_kernel_launch(gpu, kernel, grid, args.data(), args.size(), stream);
  }
  static LuxKernelArg buffer(const LuxBuffer& memory) { return lux_kernel_buffer(memory); }
  static LuxKernelArg value(const auto& any) { return lux_kernel_value(&any, sizeof any); }

  template <class T>
  LuxBuffer on_device(const std::vector<T>& items) {
    return upload(LUX_MEMORY_DEVICE, items.data(), items.size() * sizeof(T));
  }
  template <class T = uint32_t>
  std::vector<T> read(const LuxBuffer& memory) {
    const Bytes bytes = download(memory);
    std::vector<T> items(bytes.size() / sizeof(T));
    std::memcpy(items.data(), bytes.data(), bytes.size());
    return items;
  }

  void expect_adds(LuxKernel* add) {
    const LuxBuffer data = on_device(Words(64, 5));
    ASSERT_OK(launch(add, {buffer(data), value(2U)}));
    EXPECT_EQ(read(data), Words(64, 7));
  }

  // That the call gave NULL, with this code and a message that has `part`.
  static testing::AssertionResult failed(LuxKernel* kernel, const std::string& part,
                                         LuxError code = LUX_ERROR_INVALID_ARGUMENT) {
    if (kernel != nullptr) {
      lux_kernel_destroy(kernel);
      return testing::AssertionFailure() << "it gave a kernel";
    }
    const std::string text = lux_last_message();
    if (lux_last_failure() == code && text.find(part) != std::string::npos)
      return testing::AssertionSuccess();
    return testing::AssertionFailure() << "status " << lux_last_failure() << ", message \"" << text << '"';
  }
  testing::AssertionResult rejects(const LuxKernelSource& source, const std::string& part,
                                   LuxError code = LUX_ERROR_INVALID_ARGUMENT) {
    return failed(lux_kernel_compile(gpu, &source), part, code);
  }
  testing::AssertionResult launch_refused(LuxError status, const char* part) const {
    return refused(status, "lux_kernel_launch", part);
  }

  // The path of a file that is removed after the test.
  std::string file_with(const std::string& name, const std::string& text) {
    const std::string path = testing::TempDir() + "lux" + std::to_string(getpid()) + name;
    std::ofstream(path) << text;
    return files_.emplace_back(path);
  }

 private:
  std::vector<LuxKernel*> kernels_;
  std::vector<std::string> files_;
};

}  // namespace lux::test
