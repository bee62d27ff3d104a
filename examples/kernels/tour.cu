// Calls each module of hpc::kernels on data whose results are known. The exit status is 77 without a GPU.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <vector>

#include "attention/flash_attention.cuh"
#include "attention/rope.cuh"
#include "attention/topk.cuh"
#include "common/cuda_check.cuh"
#include "common/tensor.cuh"
#include "common/timer.cuh"
#include "convolution/conv_implicit_gemm.cuh"
#include "convolution/conv_winograd.cuh"
#include "cuda13/cluster.cuh"
#include "cuda13/fp8_gemm.cuh"
#include "cuda13/tma.cuh"
#include "elementwise/relu.cuh"
#include "elementwise/sigmoid.cuh"
#include "elementwise/transpose.cuh"
#include "elementwise/vector_add.cuh"
#include "gemm/gemm.cuh"
#include "quantization/int8_quant.cuh"
#include "reduction/layernorm.cuh"
#include "reduction/rmsnorm.cuh"
#include "reduction/softmax.cuh"

namespace {

using hpc::Tensor;

constexpr int kRows = 32, kCols = 128, kCount = kRows * kCols;

template <hpc::CudaNumeric T = float>
Tensor<T> filled(size_t count, float value) {
  Tensor<T> tensor(count);
  tensor.copy_from_host(std::vector<T>(count, static_cast<T>(value)));
  return tensor;
}

template <hpc::CudaNumeric T>
void expect_all(const char* step, const Tensor<T>& tensor, float expected) {
  const auto near = [&](T value) { return std::abs(static_cast<float>(value) - expected) < 1e-4F; };
  if (!std::ranges::all_of(tensor.to_host(), near)) throw std::runtime_error(std::string(step) + " is wrong");
  std::printf("%-16s %g\n", step, expected);
}

__global__ void double_each(float* values, size_t count) {
  for (size_t i = threadIdx.x; i < count; i += blockDim.x) values[i] *= 2;
}

void common() {
  Tensor<float> data = filled(kCount, 21);
  double_each<<<1, 256>>>(data.data(), data.size());
  CUDA_CHECK_LAST();
  expect_all("your own kernel", data, 42);

  hpc::CudaTimer timer;
  timer.start();
  data.zero();
  timer.stop();
  expect_all("zero", data, 0);
  std::printf("%-16s %.3f ms\n", "which took", timer.elapsed_ms());

  try {
    hpc::elementwise::relu<float>(nullptr, data.data(), data.size());
  } catch (const std::invalid_argument& error) {
    std::printf("%-16s %s\n", "a bad argument", error.what());
  }
}

void elementwise() {
  using namespace hpc::elementwise;
  Tensor<float> x = filled(kCount, -3), y(kCount);
  relu<float>(x.data(), y.data(), kCount);
  expect_all("relu", y, 0);
  sigmoid<float>(y.data(), y.data(), kCount);
  relu<float, OptLevel::Vectorized>(y.data(), y.data(), kCount);
  expect_all("sigmoid", y, 0.5F);
  vector_add<float>(x.data(), y.data(), y.data(), kCount);
  transpose<float, TransposeOpt::SharedMemPadded>(y.data(), x.data(), kRows, kCols);
  expect_all("add, transpose", x, -2.5F);
}

void reduction() {
  using namespace hpc::reduction;
  Tensor<float> x = filled(kCount, 5), gamma = filled(kCols, 2), beta = filled(kCols, 7), y(kCount);
  softmax<float>(x.data(), y.data(), kRows, kCols);
  expect_all("softmax", y, 1.0F / kCols);
  layer_norm<float>(x.data(), gamma.data(), beta.data(), y.data(), kRows, kCols);
  expect_all("layer_norm", y, 7);
  rms_norm<float>(x.data(), gamma.data(), y.data(), kRows, kCols);
  expect_all("rms_norm", y, 2);
}

void multiplication() {
  using namespace hpc::gemm;
  Tensor<float> a = filled(kCount, 2), b = filled(kCount, 3), c(kRows * kRows);
  gemm<float, GemmOpt::SharedMemTiling>(a.data(), b.data(), c.data(), kRows, kRows, kCols);
  expect_all("gemm", c, 6 * kCols);
  gemm_cutlass<float>(a.data(), b.data(), c.data(), kRows, kRows, kCols, 1, 1);
  expect_all("gemm_cutlass", c, 12 * kCols);

  Tensor<__half> x = filled<__half>(kCount, 2), y(kRows * kRows);
  gemm<__half, GemmOpt::TensorCoreWMMA>(x.data(), x.data(), y.data(), kRows, kRows, kCols);
  expect_all("gemm in half", y, 4 * kCols);
  hpc::cuda13::fp8_gemm(x.data(), x.data(), y.data(), kRows, kRows, kCols, {.scale_a = 0.25F});
  expect_all("fp8_gemm", y, kCols);
}

void convolution() {
  using namespace hpc::convolution;
  const ConvParams params{.batch = 2,
                          .in_channels = 8,
                          .out_channels = 4,
                          .in_height = 16,
                          .in_width = 16,
                          .kernel_h = 3,
                          .kernel_w = 3,
                          .stride_h = 1,
                          .stride_w = 1,
                          .pad_h = 0,
                          .pad_w = 0,
                          .dilation_h = 1,
                          .dilation_w = 1};
  Tensor<float> images = filled(2 * 8 * 16 * 16, 0.5F), weights = filled(4 * 8 * 3 * 3, 0.25F);
  Tensor<float> maps(2 * 4 * out_height(params) * out_width(params));
  conv2d_implicit_gemm<float>(images.data(), weights.data(), maps.data(), params);
  expect_all("implicit GEMM", maps, 9);
  maps.zero();
  conv2d_winograd(images.data(), weights.data(), maps.data(), params, {.tile_size = 6});
  expect_all("Winograd", maps, 9);
}

void flash_attention() {
  int batch = 2, heads = 8, seq = 512, dim = 64;
  int total = batch * heads * seq * dim;
  hpc::Tensor<float> Q = filled(total, 1), K = filled(total, 2), V = filled(total, 3), O(total);
  hpc::attention::FlashAttnConfig config{.batch_size = batch,
                                         .num_heads = heads,
                                         .seq_len = seq,
                                         .head_dim = dim,
                                         .scale = 1.0F / std::sqrt(static_cast<float>(dim)),
                                         .causal = true};
  hpc::attention::flash_attention_forward<float>(Q.data(), K.data(), V.data(), O.data(), config);
  expect_all("flash_attention", O, 3);
}

void attention() {
  using namespace hpc::attention;
  Tensor<float> query = filled(kCount, 1), key = filled(kCount, 2), best(kRows);
  const Tensor<float> cosines = filled(kCount / 2, -1), sines = filled(kCount / 2, 0);  // half a turn
  apply_rope<float>(query.data(), key.data(), 1, 1, kRows, kCols, cosines.data(), sines.data());
  expect_all("apply_rope", key, -2);
  Tensor<int> places(kRows);
  topk<float>(query.data(), best.data(), places.data(), kRows, kCols, 1);
  expect_all("topk", best, -1);
}

void quantization() {
  Tensor<float> x = filled(kCount, -4), scales(kRows), back(kCount);
  Tensor<int8_t> bytes(kCount);
  hpc::quantization::quantize_int8(x.data(), bytes.data(), scales.data(), kRows, kCols);
  expect_all("quantize_int8", bytes, -127);
  hpc::quantization::dequantize_int8(bytes.data(), scales.data(), back.data(), kRows, kCols);
  expect_all("dequantize_int8", back, -4);
}

void cuda13() {
  using namespace hpc::cuda13;
  Tensor<float> x = filled(kCount, 1), copy(kCount), total(1);
  tma_copy_2d<float>(x.data(), copy.data(), kRows, kCols, TMAConfig{});
  cluster_reduce<float>(copy.data(), total.data(), kCount,
                        {.cluster_dims = 2, .grid_dims = 4, .block_dims = 128});
  expect_all("copy and sum", total, kCount);
}

}  // namespace

int main() {
  if (const cudaError_t status = cudaFree(nullptr); status != cudaSuccess) {
    std::printf("There is no GPU to run on: %s\n", cudaGetErrorString(status));
    return 77;
  }
  try {
    for (const auto part : {common, elementwise, reduction, multiplication, convolution, flash_attention,
                            attention, quantization, cuda13})
      part();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "kernel_tour: %s\n", error.what());
    return 1;
  }
}
