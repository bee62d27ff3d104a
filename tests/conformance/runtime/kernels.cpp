// The caller's own kernels, where the backends agree.
#include <lux/gpu/interop.h>

#include <array>
#include <thread>

#include "conformance/runtime/kernel_fixture.hpp"

namespace lux::test {
namespace {

class Kernels : public WithKernels {
 protected:
  static constexpr LuxKernelGrid kFewGroups{{3, 1, 1}, {256, 1, 1}, 0};

  LuxKernel* compile_add() { return compile(source_of(add_text(), "add")); }
  LuxKernel* registered(const char* name) {
    const LuxEmbeddedKernel& found =
        *lux_kernel_registry_find(lux_kernel_registry_get(lux_gpu_backend_name(gpu)), name);
    return compile({LUX_KERNEL_SOURCE_EMBEDDED, found.lang, found.source, found.source_len, nullptr, 0,
                    found.entry_point, nullptr});
  }
};
LUX_ON_GPUS(Kernels);

TEST(KernelsOnTheCpu, AreNotSupported) {
  LuxGPU* cpu = lux_gpu_create_with_backend(LUX_BACKEND_CPU);
  const LuxKernelSource source{
      LUX_KERNEL_SOURCE_EMBEDDED, LUX_KERNEL_LANG_WGSL, "text", 0, nullptr, 0, "main", nullptr};
  EXPECT_EQ(lux_kernel_compile(cpu, &source), nullptr);
  EXPECT_EQ(lux_last_failure(), LUX_ERROR_NOT_SUPPORTED);
  EXPECT_EQ(lux_kernel_load_binary(cpu, "text", 4, "main"), nullptr);
  EXPECT_STREQ(lux_gpu_error(cpu), "lux_kernel_load_binary: the cpu backend runs no kernels of the caller's");
  EXPECT_EQ(lux_kernel_entry_point(nullptr), nullptr);
  lux_kernel_destroy(nullptr);
  lux_gpu_destroy(cpu);
}

TEST_P(Kernels, ComeFromStringsAndFiles) {
  LuxKernel* add = compile_add();
  EXPECT_STREQ(lux_kernel_entry_point(add), "add");
  expect_adds(add);
  EXPECT_EQ(lux_gpu_last_backend(gpu), backend());

  const std::string longer = add_text() + std::string("not part of it");
  LuxKernelSource source = source_of(longer.c_str(), "add");
  source.source_len = std::strlen(add_text());
  expect_adds(compile(source));

  const std::string path = file_with("add.txt", add_text());
  source = source_of(path.c_str(), "add");
  source.type = LUX_KERNEL_SOURCE_FILE;
  expect_adds(compile(source));
}

TEST_P(Kernels, RunInOrderOnAStreamAndOnSlices) {
  LuxKernel* add = compile_add();
  const LuxBuffer data = on_device(Words(256)), copy = on_device(Words(256));
  LuxStream* stream = lux_stream_create(gpu);
  for (uint32_t amount = 1; amount <= 100; ++amount) {
    const Arguments args{buffer(lux_buffer_slice(data, 256, 512)), value(amount)};
    ASSERT_OK(launch(add, args, {{2, 1, 1}, {64, 1, 1}, 0}, stream));
  }
  ASSERT_OK(lux_buffer_copy(gpu, copy, data, stream));
  ASSERT_OK(lux_stream_sync(stream));
  lux_stream_destroy(stream);
  Words expected(256);
  std::fill_n(expected.begin() + 64, 128, 5050);
  EXPECT_EQ(read(copy), expected);
}

TEST_P(Kernels, TakeThreeAxesAndAStruct) {
  const char* text = on_wgpu() ? R"(
    struct Steps { y: u32, z: u32, base: u32 }
    @group(0) @binding(0) var<uniform> steps: Steps;
    @group(0) @binding(1) var<storage, read_write> out: array<u32>;
    @compute @workgroup_size(1) fn place(@builtin(workgroup_id) id: vec3u) {
      out[id.x + steps.y * id.y + steps.z * id.z] = steps.base + 100 * id.z + 10 * id.y + id.x;
    })"
                               : R"(
    struct Steps { unsigned y, z, base; };
    __global__ void place(Steps steps, unsigned* out) {
      const uint3 id = blockIdx;
      out[id.x + steps.y * id.y + steps.z * id.z] = steps.base + 100 * id.z + 10 * id.y + id.x;
    })";
  const LuxBuffer out = on_device(Words(24));
  const uint32_t steps[] = {2, 6, 7000};
  ASSERT_OK(
      launch(compile(source_of(text, "place")), {value(steps), buffer(out)}, {{2, 3, 4}, {1, 1, 1}, 0}));
  Words expected;
  for (uint32_t i = 0; i < 24; ++i) expected.push_back(7000 + 100 * (i / 6) + 10 * (i / 2 % 3) + i % 2);
  EXPECT_EQ(read(out), expected);
}

TEST_P(Kernels, TheRegistrysAxpy) {
  constexpr uint32_t kCount = 5001;
  std::vector<float> x(kCount + 1), expected(kCount + 1, 1);
  for (uint32_t i = 0; i <= kCount; ++i) x[i] = static_cast<float>(i);
  const LuxBuffer y = on_device(expected);
  for (uint32_t i = 0; i < kCount; ++i) expected[i] += 0.5F * x[i];
  ASSERT_OK(
      launch(registered("axpy"), {buffer(y), buffer(on_device(x)), value(0.5F), value(kCount)}, kFewGroups));
  EXPECT_EQ(read<float>(y), expected);
}

TEST_P(Kernels, TheRegistrysGatherRows) {
  constexpr uint32_t kRows = 50, kWidth = 7, kCount = 300;
  Words table(size_t{kRows} * kWidth), indices(kCount), expected;
  for (uint32_t i = 0; i < table.size(); ++i) table[i] = 3 * i + 1;
  for (uint32_t i = 0; i < kCount; ++i) indices[i] = i == 0 ? UINT32_MAX : 7 * i % (kRows + 2);
  for (const uint32_t row : indices) {
    for (uint32_t i = 0; i < kWidth; ++i) expected.push_back(row < kRows ? table[row * kWidth + i] : 0);
  }
  const LuxBuffer out = on_device(Words(expected.size(), 9));
  ASSERT_OK(launch(registered("gather_rows"),
                   {buffer(out), buffer(on_device(table)), buffer(on_device(indices)), value(kRows),
                    value(kWidth), value(kCount)},
                   kFewGroups));
  EXPECT_EQ(read(out), expected);
}

TEST_P(Kernels, TheRegistrysHistogram) {
  constexpr uint32_t kBins = 10, kCount = 5001;
  Words keys(kCount), expected(kBins + 3, 1);
  const LuxBuffer totals = on_device(expected);
  for (uint32_t i = 0; i < kCount; ++i) {
    keys[i] = i * i % 13;
    if (keys[i] < kBins) ++expected[keys[i]];
  }
  ASSERT_OK(launch(registered("histogram"),
                   {buffer(totals), buffer(on_device(keys)), value(kBins), value(kCount)}, kFewGroups));
  EXPECT_EQ(read(totals), expected);
}

#ifdef LUX_HAS_TENSOR
TEST_P(Kernels, ReadAndMakeTensors) {
  using Tensor = std::unique_ptr<LuxTensor, decltype(&lux_tensor_destroy)>;
  const int64_t shape[] = {100};
  const Tensor x(lux_tensor_ones(gpu, shape, 1, LUX_FLOAT32), lux_tensor_destroy);
  const LuxBuffer y = on_device(std::vector<float>(100, 2));
  ASSERT_OK(launch(registered("axpy"),
                   {buffer(y), buffer(lux_tensor_buffer(x.get())), value(3.0F), value(100U)}, kFewGroups));
  const Tensor result(lux_tensor_wrap(gpu, y, shape, 1, LUX_FLOAT32, nullptr, nullptr), lux_tensor_destroy);
  EXPECT_EQ(lux_tensor_reduce_sum(gpu, result.get()), 500) << message();
}
#endif

TEST_P(Kernels, TheCompilersTextReachesTheCaller) {
  const std::string name = "no_such_name", long_name = std::string(2000, 'x') + "_end";
  const auto using_name = [](const std::string& used) {
    return on_wgpu() ? "@compute @workgroup_size(1) fn f() { let a = " + used + "; }"
                     : "__global__ void f(int* a) { *a = " + used + "; }";
  };
  EXPECT_TRUE(rejects(source_of(using_name(name).c_str(), "f"), name));
  EXPECT_TRUE(rejects(source_of(using_name(long_name).c_str(), "f"), "xxx"));
  EXPECT_NE(std::string(lux_kernel_log()).find(long_name), std::string::npos) << lux_kernel_log();
  expect_adds(compile_add());
  EXPECT_STREQ(lux_kernel_log(), "");
}

TEST_P(Kernels, ABadSourceIsRefused) {
  const auto with = [](auto field, auto content) {
    LuxKernelSource source = source_of(add_text(), "add");
    source.*field = content;
    return source;
  };
  using Source = LuxKernelSource;
  EXPECT_TRUE(failed(lux_kernel_compile(gpu, nullptr), "source is NULL"));
  const Source good = source_of(add_text(), "add");
  EXPECT_TRUE(failed(lux_kernel_compile(nullptr, &good), "gpu is NULL"));
  EXPECT_TRUE(rejects(with(&Source::source, nullptr), "source is NULL"));
  EXPECT_TRUE(rejects(with(&Source::source, ""), "source is empty"));
  EXPECT_TRUE(rejects(with(&Source::source_len, SIZE_MAX), "source_len"));
  EXPECT_TRUE(rejects(with(&Source::entry_point, nullptr), "entry_point is NULL"));
  EXPECT_TRUE(rejects(with(&Source::entry_point, ""), "entry_point is empty"));
  EXPECT_TRUE(rejects(with(&Source::entry_point, "subtract"), on_wgpu() ? "entry point" : "subtract"));
  EXPECT_TRUE(rejects(with(&Source::compile_opts, "--no-such-option"),
                      on_wgpu() ? "compile_opts" : "no-such-option"));
  EXPECT_TRUE(rejects(with(&Source::type, static_cast<LuxKernelSourceType>(3)), "type 3"));
  EXPECT_TRUE(rejects(with(&Source::lang, static_cast<LuxKernelLanguage>(5)), "lang 5"));
  EXPECT_TRUE(rejects(with(&Source::type, LUX_KERNEL_SOURCE_BINARY), "binary is NULL"));
  EXPECT_TRUE(failed(lux_kernel_load_binary(gpu, "", 0, "add"), "binary is empty"));
  EXPECT_TRUE(
      rejects({LUX_KERNEL_SOURCE_EMBEDDED, language(), "a\0b", 3, nullptr, 0, "add", nullptr}, "zero byte"));

  Source file = with(&Source::type, LUX_KERNEL_SOURCE_FILE);
  const std::string empty = file_with("empty", ""), absent = empty + ".absent",
                    directory = testing::TempDir();
  for (const std::string* path : {&empty, &absent, &directory}) {
    file.source = path->c_str();
    EXPECT_TRUE(rejects(file, path == &empty ? "source is empty" : "cannot be read"));
  }

  const LuxKernelLanguage other = on_wgpu() ? LUX_KERNEL_LANG_CUDA : LUX_KERNEL_LANG_WGSL;
  for (const LuxKernelLanguage lang : {other, LUX_KERNEL_LANG_METAL, LUX_KERNEL_LANG_SPIRV})
    EXPECT_TRUE(rejects(with(&Source::lang, lang), "WGSL", LUX_ERROR_NOT_SUPPORTED));
  const uint32_t spirv[] = {0x07230203, 0x00010000, 0, 1, 0};
  EXPECT_TRUE(
      failed(lux_kernel_load_binary(gpu, spirv, sizeof spirv, "add"), "take", LUX_ERROR_NOT_SUPPORTED));
  expect_adds(compile_add());
}

TEST_P(Kernels, ABadLaunchRunsNothingAndSpoilsNothing) {
  LuxKernel* add = compile_add();
  const LuxBuffer whole = on_device(Words(128)), data = lux_buffer_slice(whole, 0, 256);
  const uint32_t one = 1;
  const LuxKernelArg amount = value(one);
  ASSERT_OK(launch(add, {buffer(data), amount}));

  EXPECT_TRUE(launch_refused(launch(nullptr, {buffer(data), amount}), "kernel is NULL"));
  EXPECT_EQ(lux_kernel_launch(nullptr, add, kOneGroup, nullptr, 0, nullptr), LUX_ERROR_INVALID_ARGUMENT);
  EXPECT_TRUE(launch_refused(lux_kernel_launch(gpu, add, kOneGroup, nullptr, 2, nullptr), "args is NULL"));
  EXPECT_TRUE(
      launch_refused(lux_kernel_launch(gpu, add, kOneGroup, &amount, SIZE_MAX, nullptr), "arg_count"));
  for (const Arguments& args :
       {Arguments{}, Arguments{buffer(data)}, Arguments{buffer(data), amount, amount}})
    EXPECT_TRUE(launch_refused(launch(add, args), on_wgpu() ? "bindings" : "arg_count"));
  EXPECT_TRUE(launch_refused(launch(add, {amount, buffer(data)}), on_wgpu() ? "bind" : "args[0]"));

  for (const LuxKernelArg& bad :
       {lux_kernel_value(&one, 2), lux_kernel_value(&one, 0), lux_kernel_value(nullptr, 4),
        lux_kernel_value(&one, SIZE_MAX - 3), LuxKernelArg{data, &one, 4}, LuxKernelArg{}})
    EXPECT_TRUE(launch_refused(launch(add, {buffer(data), bad}), "args[1]"));

  LuxGPU* cpu = lux_gpu_create_with_backend(LUX_BACKEND_CPU);
  LuxBuffer foreign{};
  ASSERT_EQ(lux_buffer_alloc(cpu, LUX_MEMORY_DEVICE, 256, &foreign), LUX_OK);
  alignas(256) const uint32_t host[64] = {};
  for (const LuxBuffer& bad :
       {foreign, lux_host_buffer(host, sizeof host), lux_device_buffer(host, sizeof host),
        allocate(LUX_MEMORY_PINNED, 256), lux_buffer_slice(whole, 4, 256), lux_buffer_slice(whole, 256, 512),
        lux_buffer_slice(whole, 0, 0)})
    EXPECT_TRUE(launch_refused(launch(add, {buffer(bad), amount}), "args[0]"));
  LuxStream* foreign_stream = lux_stream_create(cpu);
  EXPECT_TRUE(launch_refused(launch(add, {buffer(data), amount}, kOneGroup, foreign_stream), "stream"));
  EXPECT_TRUE(launch_refused(lux_kernel_launch(cpu, add, kOneGroup, nullptr, 0, nullptr), "kernel belongs"));
  lux_stream_destroy(foreign_stream);
  lux_buffer_free(&foreign);
  lux_gpu_destroy(cpu);

  for (int axis = 0; axis < 3; ++axis) {
    for (const uint32_t groups : {0U, UINT32_MAX}) {
      LuxKernelGrid grid = kOneGroup;
      grid.groups[axis] = groups;
      EXPECT_TRUE(launch_refused(launch(add, {buffer(data), amount}, grid), "grid.groups"));
    }
  }

  ASSERT_OK(launch(add, {buffer(data), amount}));
  Words expected(64, 2);
  expected.resize(128);
  EXPECT_EQ(read(whole), expected);
}

TEST_P(Kernels, OutliveTheirContextAndFinishBeforeTheyGo) {
  LuxGPU* first = lux_gpu_create_with_backend(backend());
  const LuxKernelSource source = source_of(add_text(), "add");
  LuxKernel* add = lux_kernel_compile(first, &source);
  ASSERT_NE(add, nullptr) << lux_last_message();
  lux_gpu_destroy(first);
  EXPECT_STREQ(lux_kernel_entry_point(add), "add");

  const LuxBuffer data = on_device(Words(64));
  LuxStream* stream = lux_stream_create(gpu);
  for (int i = 0; i < 50; ++i) ASSERT_OK(launch(add, {buffer(data), value(1U)}, kOneGroup, stream));
  lux_kernel_destroy(add);
  EXPECT_EQ(read(data), Words(64, 50));
  lux_stream_destroy(stream);
}

TEST_P(Kernels, ServeManyThreadsThatAlsoMakeMistakes) {
  constexpr uint32_t kThreads = 6, kLaunches = 40;
  LuxKernel* shared = compile_add();
  const LuxBuffer data = on_device(Words(size_t{64} * kThreads));
  const auto work = [&](size_t t) {
    const LuxKernelSource source = source_of(add_text(), "add");
    LuxKernel* own = lux_kernel_compile(gpu, &source);
    LuxStream* stream = lux_stream_create(gpu);
    const LuxKernelArg part = buffer(lux_buffer_slice(data, 256 * t, 256));
    for (uint32_t i = 0; i < kLaunches; ++i) {
      EXPECT_EQ(launch(i % 2 == 0 ? shared : own, {part, value(1U)}, kOneGroup, stream), LUX_OK) << message();
      EXPECT_EQ(launch(shared, {part}, kOneGroup, stream), LUX_ERROR_INVALID_ARGUMENT);
    }
    lux_stream_destroy(stream);
    lux_kernel_destroy(own);
  };
  {
    std::array<std::jthread, kThreads> threads;
    for (size_t t = 0; t < kThreads; ++t) threads[t] = std::jthread(work, t);
  }
  EXPECT_EQ(read(data), Words(size_t{64} * kThreads, kLaunches));
}

}  // namespace
}  // namespace lux::test
