// Launches each kernel on little work, which is all that racecheck has time for, but on enough to reuse its
// shared memory and to end in a partial tile. tensor_ops.cu has the other kernels, and
// tools/sanitize_kernels.sh names any that both miss. Without a sanitizer, a race would show as two runs that
// differ.
#include <optional>
#include <source_location>

#include "attention/flash_attention.cuh"
#include "attention/rope.cuh"
#include "attention/topk.cuh"
#include "convolution/conv_winograd.cuh"
#include "cuda13/cluster.cuh"
#include "cuda13/fp8_gemm.cuh"
#include "cuda13/tma.cuh"
#include "elementwise/fused.cuh"
#include "elementwise/relu.cuh"
#include "elementwise/sigmoid.cuh"
#include "elementwise/transpose.cuh"
#include "elementwise/vector_add.cuh"
#include "gemm/gemm.cuh"
#include "kernels/convolution/problem.cuh"
#include "kernels/cuda13/fp8_in_half.cuh"
#include "kernels/gemm/steps.cuh"
#include "kernels/kernel_log.hpp"
#include "kernels/support.hpp"
#include "quantization/int8_quant.cuh"
#include "reduction/layernorm.cuh"
#include "reduction/rmsnorm.cuh"
#include "reduction/softmax.cuh"

namespace lux::test {
namespace {

using namespace hpc;
using detail::Problem;
using detail::Thirds;

// call(output, stream) writes at most `count` elements.
template <class T>
void expect_repeatable(size_t count, const std::function<void(T*, cudaStream_t)>& call,
                       std::source_location from = std::source_location::current()) {
  const auto run = [&] {
    const DeviceArray<T> output(count);
    run_in_graph([&](cudaStream_t stream) { call(output.data(), stream); });
    return output.bytes();
  };
  const Bytes first = run();
  EXPECT_TRUE(sanitizing() || run() == first) << "from line " << from.line();
}

template <class T>
class EveryKernel : public OnGpu {
 protected:
  // Enough for any operand here.
  const T* input() {
    constexpr float kReach = Float<T> ? 1 : 127;
    if (!input_) input_.emplace(uniform<T>(1 << 20, 1, -kReach, kReach));
    return input_->data();
  }

 private:
  std::optional<DeviceArray<T>> input_;
};
TYPED_TEST_SUITE(EveryKernel, Floats);

TYPED_TEST(EveryKernel, OfElementwise) {
  using T = TypeParam;
  using namespace elementwise;
  const T* x = this->input();
  constexpr int kRows = 130, kCols = 70, kCount = kRows * kCols;
  const auto expect_level = [&]<OptLevel Level, TransposeOpt Opt> {
    expect_repeatable<T>(4 * kCount, [&](T* out, cudaStream_t stream) {
      relu<T, Level>(x, out, kCount, stream);
      sigmoid<T, Level>(x, out + kCount, kCount, stream);
      vector_add<T, Level>(x, x + 1, out + 2 * kCount, kCount, stream);
      transpose<T, Opt>(x, out + 3 * kCount, kRows, kCols, stream);
    });
  };
  expect_level.template operator()<OptLevel::Naive, TransposeOpt::Naive>();
  expect_level.template operator()<OptLevel::Vectorized, TransposeOpt::SharedMemory>();
  expect_level.template operator()<OptLevel::GridStride, TransposeOpt::SharedMemPadded>();
  expect_level.template operator()<OptLevel::Best, TransposeOpt::Best>();
  expect_repeatable<T>(2 * kCount, [&](T* out, cudaStream_t stream) {
    swiglu(x, x + 1, out, kCount, stream);
    bias_gelu(x, x, out + kCount, kRows, kCols, stream);
  });
}

// Rows in part of a warp, a block and a cluster, and in two launches.
TYPED_TEST(EveryKernel, OfRows) {
  using T = TypeParam;
  using namespace reduction;
  const T* x = this->input();
  for (const auto& [rows, cols] : {std::pair{3, 99}, {2, 2001}, {2, 8200}, {1, 524'296}}) {
    const int count = rows * cols;
    expect_repeatable<T>(6 * count, [&](T* out, cudaStream_t stream) {
      softmax(x, out, rows, cols, stream);
      log_softmax(x, out + count, {rows, cols, 1}, stream);
      layer_norm(x, x, x, out + 2 * count, rows, cols, 1e-5F, stream);
      rms_norm(x, x, out + 3 * count, rows, cols, 1e-5F, stream);
      add_rms_norm(x, x, x, out + 4 * count, out + 5 * count, rows, cols, 1e-5F, stream);
    });
    const DeviceArray<int8_t> levels(count);
    const DeviceArray<float> scales(rows);
    expect_repeatable<T>(count, [&](T* out, cudaStream_t stream) {
      quantization::quantize_int8(x, levels.data(), scales.data(), rows, cols, stream);
      quantization::dequantize_int8(levels.data(), scales.data(), out, rows, cols, stream);
    });
  }
  constexpr int kRows = 131, kCols = 9, kCount = kRows * kCols;
  expect_repeatable<T>(6 * kCount, [&](T* out, cudaStream_t stream) {
    softmax(x, out, {1, kRows, kCols}, stream);
    log_softmax(x, out + kCount, {1, kRows, kCols}, stream);
    softmax<T, SoftmaxOpt::WarpShuffle>(x, out + 2 * kCount, kCols, kRows, stream);
    softmax<T, SoftmaxOpt::OnlineSoftmax>(x, out + 3 * kCount, kCols, kRows, stream);
    softmax<T, SoftmaxOpt::Fused>(x, out + 4 * kCount, kCols, kRows, stream);
    // Its atomics add in any order, which does not matter to two terms.
    softmax<T, SoftmaxOpt::Naive>(x, out + 5 * kCount, kRows, 2, stream);
  });
}

TYPED_TEST(EveryKernel, OfTopkRopeAndCuda13) {
  using T = TypeParam;
  const T* x = this->input();
  const DeviceArray<int> indices(3000);
  for (const auto& [n, k] : {std::pair{200, 8}, {200, 60}, {1000, 8}, {9000, 50}, {2100, 2100}}) {
    expect_repeatable<T>(
        k, [&](T* out, cudaStream_t stream) { attention::topk(x, out, indices.data(), 1, n, k, stream); });
  }
  const DeviceArray<float> angles(uniform<float>(5 * 16, 2));
  expect_repeatable<T>(3 * 5 * 32, [&](T* out, cudaStream_t stream) {
    attention::rope(x, out, 1, 3, 5, 32, angles.data(), angles.data(), stream);
  });
  expect_repeatable<T>(131 * 776 + 2, [&](T* out, cudaStream_t stream) {
    cuda13::tma_copy_2d(x, out, 131, 776, {2, 1}, stream);
    cuda13::cluster_reduce(x, out + 131 * 776, 9000, {2, 2, 64}, stream);
    cuda13::cluster_reduce(x, out + 131 * 776 + 1, 9000, {2, 4, 64}, stream);
  });
}

// One query takes the kernel for any GPU, and so do floats unless there is much work. Many keys are cut into
// parts.
TYPED_TEST(EveryKernel, OfFlashAttention) {
  using T = TypeParam;
  const T* x = this->input();
  const auto expect = [&](int queries, int keys, int dim, bool causal = true) {
    expect_repeatable<T>(queries * dim, [&](T* out, cudaStream_t stream) {
      attention::flash_attention_forward(x, x, x, out, {1, 1, queries, dim, 0.1F, causal, 0, keys}, stream);
    });
  };
  for (const int dim : {32, 33, 64, 80, 96, 128, 192, 256}) expect(70, 300, dim);
  for (const int dim : {64, 128, 256}) expect(1, 150, dim);
  if (Float16<T>) expect(2048, 2048, 104);
  if constexpr (!Float16<T>) {
    for (const int dim : {64, 96, 128}) expect(1700, 1700, dim, false);
  }
  expect(1, 2000, 33);
  const DeviceArray<int> length(std::vector{100});
  for (const int dim : {64, 256}) {
    expect_repeatable<T>(70 * dim, [&](T* out, cudaStream_t stream) {
      attention::flash_attention_forward(x, x, x, out,
                                         {1, 1, 70, dim, 0.1F, true, 0, 100, 100, length.data()}, stream);
    });
  }
}

TYPED_TEST(EveryKernel, OfConvolution) {
  using T = TypeParam;
  using convolution::ConvParams;
  const T* x = this->input();
  const auto expect = [&](int in, int out_channels, int side, int kernel, const auto& way) {
    const ConvParams p{1, in, out_channels, side, side, kernel, kernel, 1, 1, kernel / 2, kernel / 2, 1, 1};
    expect_repeatable<T>(out_channels * side * side, [&](T* out, cudaStream_t stream) {
      way(detail::Convolution<T>(x, x, out, p), stream, Allocator{});
    });
  };
  for (const int channels : {5, 70}) expect(15, channels, 6, 3, detail::gather_convolution<T>);
  if constexpr (HPC_SM90A) {
    if (detail::wgmma_takes({1, 1, 1})) {
      for (const auto [in, side, kernel] : {std::array{70, 6, 3}, {3, 132, 1}})
        expect(in, 5, side, kernel, detail::pipeline_convolution<T>);
      if constexpr (Float16<T>) {
        for (const auto [in, side] : {std::array{1024, 8}, {8, 132}})
          expect(in, 5, side, 1, detail::pointwise_convolution<T>);
      }
    }
  }
  if constexpr (std::same_as<T, float>) {
    for (const int tile : {4, 6}) {
      expect(5, 7, 9, 3, [&](const detail::Convolution<T>& conv, cudaStream_t stream, const Allocator&) {
        convolution::conv2d_winograd(x, x, conv.c.data, conv.p, {tile}, stream);
      });
    }
  }
}

// On an H100 the pipelines cut the first into slices, and take wide tiles for the second.
constexpr gemm::Product kDeep{19, 40, 1104}, kWide{3, 17504, 16};

template <class T>
void expect_product(const T* x, gemm::Product p,
                    const std::function<void(const Problem<T>&, cudaStream_t)>& way) {
  expect_repeatable<T>(
      p.m * p.n, [&](T* out, cudaStream_t stream) { way({x, x, {out, p.m, p.n, 0.01F, 0}, p.k}, stream); });
}

template <class T, gemm::GemmOpt... Opts>
void expect_steps(const T* x, gemm::Product sides) {
  (expect_product<T>(x, sides,
                     [](const Problem<T>& p, cudaStream_t stream) {
                       gemm::gemm<T, Opts>(p.a, p.b, p.c.data, p.c.m, p.c.n, p.k, p.c.alpha, 0, stream);
                     }),
   ...);
}

template <class T>
using EveryGemmKernel = EveryKernel<T>;
using Elements = testing::Types<float, __half, __nv_bfloat16, int8_t>;
TYPED_TEST_SUITE(EveryGemmKernel, Elements);

TYPED_TEST(EveryGemmKernel, OfGemm) {
  using T = TypeParam;
  using enum gemm::GemmOpt;
  const T* x = this->input();
  expect_steps<T, Naive, SharedMemTiling, DoubleBuffer, RegisterTiling>(x, {19, 20, 99});
  expect_steps<T, TensorCoreWMMA, TensorCoreMMA, SoftwarePipeline>(x,
                                                                   {19, 20, 7 * detail::kLineValues<T> - 1});
  for (const gemm::Product sides : {kDeep, kWide}) expect_steps<T, SoftwarePipeline>(x, sides);
  expect_product<T>(x, kDeep, [](const Problem<T>& p, cudaStream_t stream) {
    detail::cp_async_pipeline<T>(p, stream, {});
  });
  if constexpr (Float<T>) {
    for (const gemm::Product sides : {gemm::Product{19, 21, 99}, {19, 24, 200}}) {
      expect_product<T>(x, sides, [](const Problem<T>& p, cudaStream_t stream) {
        gemm::gemm_cutlass(p.a, p.b, p.c.data, p.c.m, p.c.n, p.k, 1, 0, stream);
      });
    }
  }
  if constexpr (HPC_SM90A && std::same_as<T, float>) {
    for (const gemm::Product sides : {kDeep, kWide}) {
      expect_product<T>(x, sides, [](const Problem<T>& p, cudaStream_t stream) {
        if (wgmma_takes(p)) detail::wgmma_pipeline<Thirds>(p, stream, {});
      });
    }
    expect_product<T>(x, kDeep, [](const Problem<T>& p, cudaStream_t stream) {
      detail::cp_async_pipeline<Thirds>(p, stream, {});
    });
  }
}

using EveryFp8Kernel = EveryKernel<__half>;

TEST_F(EveryFp8Kernel, OfGemm) {
  using enum cuda13::FP8Format;
  for (const gemm::Product sides : {kDeep, kWide}) {
    for (const auto& [a, b] : {std::pair{e4m3, e4m3}, {e4m3, e5m2}, {e5m2, e4m3}, {e5m2, e5m2}}) {
      expect_product<__half>(input(), sides, [&](const Problem<__half>& p, cudaStream_t stream) {
        cuda13::fp8_gemm(p.a, p.b, p.c.data, p.c.m, p.c.n, p.k, {.format_a = a, .format_b = b}, stream);
      });
    }
  }
  expect_product<__half>(input(), {19, 24, 40}, [](const Problem<__half>& p, cudaStream_t stream) {
    detail::fp8_gemm_in_half<__nv_fp8_e4m3, __nv_fp8_e5m2>(p, stream, {});
  });
}

}  // namespace
}  // namespace lux::test
