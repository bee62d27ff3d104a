// What only WGSL kernels have.
#include "conformance/runtime/kernel_fixture.hpp"

namespace lux::test {
namespace {

class KernelsInWgsl : public WithKernels {
 protected:
  static std::string shader(const std::string& declarations, const std::string& body, int threads = 1) {
    return "@group(0) @binding(0) var<storage, read_write> out: array<u32>;\n" + declarations +
           "\n@compute @workgroup_size(" + std::to_string(threads) + ") fn main() { " + body + " }";
  }
  LuxKernel* compile_main(const std::string& text) { return compile(source_of(text.c_str(), "main")); }
  testing::AssertionResult rejects_main(const std::string& text, const char* part) {
    return rejects(source_of(text.c_str(), "main"), part);
  }
  void TearDown() override {
    if (gpu != nullptr) expect_adds(compile(source_of(add_text(), "add")));  // The device has survived.
    WithKernels::TearDown();
  }
};

std::vector<Target> wgpu_targets() {
  std::vector<Target> targets(kGpuTargets.begin(), kGpuTargets.end());
  std::erase_if(targets, [](const Target& target) { return target.backend == LUX_BACKEND_CUDA; });
  return targets;
}
INSTANTIATE_TEST_SUITE_P(On, KernelsInWgsl, testing::ValuesIn(wgpu_targets()),
                         testing::PrintToStringParamName());

TEST_P(KernelsInWgsl, ABindingEndsWithItsBuffer) {
  LuxKernel* fill =
      compile_main(shader("", "for (var i = 0u; i < 100; i++) { out[i] = arrayLength(&out); }"));
  const LuxBuffer whole = on_device(Words(128));
  ASSERT_OK(launch(fill, {buffer(lux_buffer_slice(whole, 0, 64))}));
  Words expected(16, 16);
  expected.resize(128);
  EXPECT_EQ(read(whole), expected);

  EXPECT_TRUE(launch_refused(launch(fill, {buffer(lux_buffer_slice(whole, 0, 6))}), "multiple of 4"));
  EXPECT_TRUE(launch_refused(launch(fill, {buffer(lux_buffer_slice(whole, 128, 64))}), "256-byte aligned"));
  LuxBuffer stretched = whole;
  stretched.size += 4;
  EXPECT_TRUE(launch_refused(launch(fill, {buffer(stretched)}), "past the end"));
  const LuxBuffer odd = allocate(LUX_MEMORY_DEVICE, 6);
  ASSERT_OK(launch(fill, {buffer(odd)}));
  EXPECT_EQ(download(odd), (Bytes{2, 0, 0, 0, 2, 0}));
}

TEST_P(KernelsInWgsl, ABindingHasALimit) {
  // Where an adapter binds all that it allocates, no buffer is too large.
  for (const size_t size : {size_t{129} << 20, size_t{1} << 31}) {
    LuxBuffer large{};
    if (lux_buffer_alloc(gpu, LUX_MEMORY_DEVICE, size, &large) != LUX_OK) break;
    const LuxError status = launch(compile_main(shader("", "out[0] = 1;")), {buffer(large)});
    if (status != LUX_OK) {
      EXPECT_TRUE(launch_refused(status, "binds at most"));
    }
    lux_buffer_free(&large);
    if (status != LUX_OK) return;
  }
  GTEST_SKIP() << "the adapter has no buffer that it cannot bind";
}

TEST_P(KernelsInWgsl, ArgumentsMustFitTheirDeclarations) {
  const LuxBuffer out = on_device(Words(64));
  LuxKernel* wide = compile_main(shader("@group(0) @binding(1) var<uniform> v: vec4u;", "out[0] = v.w;"));
  EXPECT_TRUE(launch_refused(launch(wide, {buffer(out), value(1U)}), "size"));
  LuxKernel* fixed =
      compile_main(shader("@group(0) @binding(1) var<storage> a: array<u32, 65>;", "out[0] = a[64];"));
  EXPECT_TRUE(launch_refused(launch(fixed, {buffer(out), buffer(on_device(Words(64)))}), "size"));
  LuxKernel* gap = compile_main(shader("@group(0) @binding(2) var<uniform> v: u32;", "out[0] = v;"));
  EXPECT_TRUE(launch_refused(launch(gap, {buffer(out), value(1U)}), "binding"));
  LuxKernel* texture = compile_main(
      shader("@group(0) @binding(1) var t: texture_2d<u32>;", "out[0] = textureDimensions(t).x;"));
  EXPECT_TRUE(launch_refused(launch(texture, {buffer(out), buffer(out)}), "inding"));
  EXPECT_EQ(read(out), Words(64));
}

// wgpu finds these only while it encodes the dispatch.
TEST_P(KernelsInWgsl, ALateRefusalSpoilsNothing) {
  const LuxBuffer whole = on_device(Words(128, 3));
  const Arguments halves{buffer(lux_buffer_slice(whole, 0, 256)), buffer(lux_buffer_slice(whole, 256, 256))};
  const auto copier = [&](const std::string& access) {
    return compile_main(
        shader("@group(0) @binding(1) var<storage, " + access + "> a: array<u32>;", "out[0] += a[0];"));
  };
  EXPECT_TRUE(launch_refused(launch(copier("read"), halves), "usage"));
  LuxKernel* two_groups = compile_main(shader("@group(1) @binding(0) var<uniform> v: u32;", "out[0] = v;"));
  EXPECT_TRUE(launch_refused(launch(two_groups, {halves[0]}), "index 1"));
  ASSERT_OK(launch(copier("read_write"), halves));
  EXPECT_EQ(read(whole)[0], 6);
}

TEST_P(KernelsInWgsl, AShaderThatCannotRunIsRefused) {
  EXPECT_TRUE(rejects_main(shader("", "out[0] = 1;", 1 << 14), "workgroup"));
  EXPECT_TRUE(rejects_main(shader("override n: u32;", "out[0] = n;"), "'n'"));
  EXPECT_TRUE(rejects_main("@compute @workgroup_size(1) fn main() {}", "bindings"));
  EXPECT_TRUE(rejects_main("@fragment fn main() {}", "entry point"));
  EXPECT_TRUE(rejects_main(shader("", "out[0] = " + std::string(5000, '(') + "1;"), "recursion"));
  EXPECT_TRUE(rejects_main("Parent device is lost", "Parent device is lost"));
  LuxKernelSource ptx = source_of(".version 8.0", "main");
  ptx.lang = LUX_KERNEL_LANG_PTX;
  EXPECT_TRUE(rejects(ptx, "WGSL", LUX_ERROR_NOT_SUPPORTED));
}

#ifdef __linux__
TEST_P(KernelsInWgsl, WorkgroupMemoryHasALimit) {
  const std::string variables = R"(
    struct Item { flag: bool, at: vec3f, turn: mat2x3f, count: atomic<u32> }  // 80 bytes
    var<workgroup> items: array<Item, 10000>;
    var<workgroup> words: array<u32, 4096>;)";
  const std::string use_words = "words[out[1]] = 7; out[0] = words[out[2]];";
  EXPECT_TRUE(rejects_main(shader(variables, use_words + "items[out[1]].flag = true;"),
                           "816384 bytes of workgroup memory"));
  const LuxBuffer out = on_device(Words(3));
  ASSERT_OK(launch(compile_main(shader(variables, use_words)), {buffer(out)}));
  EXPECT_EQ(read(out)[0], 7);
}
#endif

TEST_P(KernelsInWgsl, TheTextIsUtf8) {
  compile_main(shader("// \xC3\xA9 \xE2\x82\xAC \xF0\x9F\x98\x80", "out[0] = 1;"));
  for (const char* bad :
       {"\xE9 ", "\x80", "\xC0\xAF", "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xFF", "\xE2\x82"}) {
    EXPECT_TRUE(rejects_main(shader("", "out[0] = 1;") + "//" + bad, "source is not UTF-8"));
    EXPECT_TRUE(rejects(source_of(add_text(), bad), "entry_point is not UTF-8"));
  }
}

}  // namespace
}  // namespace lux::test
