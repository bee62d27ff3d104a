// What only CUDA kernels have.
#include <sstream>

#include "conformance/runtime/kernel_fixture.hpp"
#include "support/process.hpp"

namespace lux::test {
namespace {

class KernelsInCuda : public WithKernels {
 protected:
  LuxKernel* load(const std::string& bytes, const char* entry_point = "add") {
    return lux_kernel_load_binary(gpu, bytes.data(), bytes.size(), entry_point);
  }
};
LUX_ON_CUDA(KernelsInCuda);

constexpr const char* kAddPtx = R"(
.version 7.0
.target sm_80
.address_size 64
.visible .entry add(.param .u64 data, .param .u32 amount) {
  .reg .u64 at, offset;
  .reg .u32 index, word, more;
  ld.param.u64 at, [data];
  ld.param.u32 more, [amount];
  mov.u32 index, %tid.x;
  mul.wide.u32 offset, index, 4;
  add.u64 at, at, offset;
  ld.u32 word, [at];
  add.u32 word, word, more;
  st.u32 [at], word;
  ret;
}
)";

TEST_P(KernelsInCuda, ComeFromPtx) {
  LuxKernelSource source = source_of(kAddPtx, "add");
  source.lang = LUX_KERNEL_LANG_PTX;
  expect_adds(compile(source));
  expect_adds(keep(load(kAddPtx)));
  expect_adds(keep(load(std::string(kAddPtx) + '\0')));
  EXPECT_TRUE(failed(load(kAddPtx, "subtract"), "entry_point \"subtract\""));

  std::string broken = kAddPtx;
  broken.replace(broken.find("ret;"), 4, "mov.u32 word, no_such_name;");
  source.source = broken.c_str();
  EXPECT_TRUE(rejects(source, "no_such_name"));
  EXPECT_PRED2(contains, lux_kernel_log(), "no_such_name");
  EXPECT_TRUE(failed(load("neither"), "not a cubin"));
  EXPECT_TRUE(failed(load(std::string(100, '\0')), "not a cubin"));
  expect_adds(keep(load(kAddPtx)));
}

TEST_P(KernelsInCuda, ComeFromCubinsAndFatbins) {
  if (run("nvcc --version").status != 0) LUX_SKIP_WITHOUT("nvcc", "nvcc is not on the PATH");
  const std::string source = file_with("add.cu", add_text()), output = file_with("add.bin", "");
  const auto built = [&](const std::string& options) {
    const Outcome outcome = run("nvcc " + options + " '" + source + "' -o '" + output + "'");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return (std::ostringstream() << std::ifstream(output, std::ios::binary).rdbuf()).str();
  };
  for (const char* options : {"-cubin -arch=native", "-fatbin -arch=sm_80"}) {
    SCOPED_TRACE(options);
    const std::string binary = built(options);
    expect_adds(keep(load(binary)));
    const std::string shifted = ' ' + binary;
    expect_adds(
        compile({LUX_KERNEL_SOURCE_BINARY, {}, nullptr, 0, &shifted[1], binary.size(), "add", nullptr}));
    EXPECT_TRUE(failed(load(binary, "subtract"), "entry_point \"subtract\""));
    for (const size_t size : {size_t{4}, size_t{64}, binary.size() / 2, binary.size() - 1})
      EXPECT_TRUE(failed(load(binary.substr(0, size)), "cut short")) << size;
  }
  EXPECT_TRUE(failed(load(built("-cubin -arch=sm_75")), "could not load the code"));
}

TEST_P(KernelsInCuda, TakeTemplatesOptionsAndWarnings) {
  const char* text = R"(
    namespace mine {
    template <class T> __global__ void add(T* data, T amount) {
      int unused;
      data[threadIdx.x] += amount * SCALE;
    }
    })";
  LuxKernel* add = compile(source_of(text, "mine::add<unsigned>", " -DSCALE=1  --std=c++20"));
  EXPECT_PRED2(contains, lux_kernel_log(), "unused");
  EXPECT_STREQ(lux_kernel_entry_point(add), "mine::add<unsigned>");
  expect_adds(add);
  expect_adds(compile(source_of(text, "mine::add<unsigned>", "-DSCALE=1 -arch=compute_80")));
  EXPECT_TRUE(rejects(source_of(text, "mine::add<unsigned>"), "SCALE"));
  ASSERT_OK(launch(compile(source_of("__global__ void none() {}", "none")), {}));
}

TEST_P(KernelsInCuda, TheBlockIsChecked) {
  const char* text = R"(
    __global__ void __launch_bounds__(128) reverse(unsigned* data, unsigned first) {
      extern __shared__ unsigned words[];
      words[first + threadIdx.x] = data[threadIdx.x];
      __syncthreads();
      data[threadIdx.x] = words[first + blockDim.x - 1 - threadIdx.x];
    })";
  LuxKernel* reverse = compile(source_of(text, "reverse"));
  const LuxBuffer data = on_device(Words{1, 2, 3, 4});
  constexpr uint32_t kShared = 64 << 10, kFirst = kShared / 4 - 4;  // More than a kernel has unasked.
  const Arguments args{buffer(data), value(kFirst)};
  EXPECT_TRUE(launch_refused(launch(reverse, args, {{1, 1, 1}, {4, 1, 0}, kShared}), "grid.threads[2]"));
  EXPECT_TRUE(launch_refused(launch(reverse, args, {{1, 1, 1}, {2048, 1, 1}, kShared}), "grid.threads[0]"));
  EXPECT_TRUE(launch_refused(launch(reverse, args, {{1, 1, 1}, {16, 16, 1}, kShared}), "at most 128"));
  EXPECT_TRUE(launch_refused(launch(reverse, args, {{1, 1, 1}, {4, 1, 1}, 1 << 20}), "grid.shared_bytes"));
  const LuxKernelGrid grid{{1, 1, 1}, {4, 1, 1}, kShared};
  EXPECT_TRUE(launch_refused(launch(reverse, {buffer(data), value(uint64_t{0})}, grid), "args[1]"));
  ASSERT_OK(launch(reverse, args, grid));
  EXPECT_EQ(read(data), (Words{4, 3, 2, 1}));
}

}  // namespace
}  // namespace lux::test
