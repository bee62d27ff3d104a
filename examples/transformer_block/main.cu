// Runs a Llama-style block in bfloat16 as one CUDA graph, checks it against the CPU backend, and prints each
// kernel's share of the time. The exit status is 77 without a GPU.
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <span>

#include "attention/flash_attention.cuh"
#include "attention/rope.cuh"
#include "common/tensor.cuh"
#include "common/timer.cuh"
#include "elementwise/fused.cuh"
#include "gemm/gemm.cuh"
#include "gemm/matmul.cuh"
#include "model.hpp"
#include "reduction/rmsnorm.cuh"

namespace block {
namespace {

using Element = __nv_bfloat16;
using Array = hpc::Tensor<Element>;

struct Step {
  const char* name;
  std::function<void(cudaStream_t)> queue;
};

template <class T = Element>
hpc::Tensor<T> upload(const Values& values) {
  hpc::Tensor<T> tensor(values.size());
  tensor.copy_from_host(std::vector<T>(values.begin(), values.end()));
  return tensor;
}

// From [kHeads, tokens, kDim] to [tokens, kHeads, kDim], with a block for each token.
constexpr int kChunks = kDim * sizeof(Element) / sizeof(uint4);
__global__ void join_heads(const Element* heads, Element* joined) {
  const size_t token = blockIdx.x, head = threadIdx.y;
  reinterpret_cast<uint4*>(joined)[(token * kHeads + head) * kChunks + threadIdx.x] =
      reinterpret_cast<const uint4*>(heads)[(head * gridDim.x + token) * kChunks + threadIdx.x];
}

// The block's weights and activations on the GPU.
struct Block {
  const Model& model;
  int tokens = model.tokens;
  size_t head = size_t{kDim} * tokens;
  Array input = upload(model.input), attention_norm = upload(model.attention_norm),
        mlp_norm = upload(model.mlp_norm);
  Array qkv = upload(model.qkv), projection = upload(model.projection), gate_up = upload(model.gate_up),
        down = upload(model.down);
  hpc::Tensor<float> cosines = upload<float>(model.cosines), sines = upload<float>(model.sines);
  Array x{input.size()}, output{input.size()}, heads{(kHeads + 2 * kKeyHeads) * head},
      attended{kHeads * head};
  Array inner{size_t{2} * tokens * kInner};

  // x times each of `count` matrices.
  void project(const Array& weights, int count, int columns, Array& results, cudaStream_t stream) {
    hpc::gemm::matmul(x.data(), weights.data(), results.data(), {tokens, columns, kHidden},
                      {{1, {count}}, {0}, {1}}, stream);
  }

  std::vector<Step> steps() {
    using namespace hpc::attention;
    using namespace hpc::reduction;
    using hpc::gemm::gemm;
    Element *q = heads.data(), *k = q + kHeads * head, *v = k + kKeyHeads * head;
    Element *gate = inner.data(), *up = gate + inner.size() / 2;
    const FlashAttnConfig config{.batch_size = 1,
                                 .num_heads = kHeads,
                                 .seq_len = tokens,
                                 .head_dim = kDim,
                                 .scale = kScale,
                                 .causal = true,
                                 .num_kv_heads = kKeyHeads};
    return {
        {"RMSNorm",
         [this](cudaStream_t s) {
           rms_norm(input.data(), attention_norm.data(), x.data(), tokens, kHidden, kEps, s);
         }},
        {"QKV projection", [this](cudaStream_t s) { project(qkv, kHeads + 2 * kKeyHeads, kDim, heads, s); }},
        {"RoPE",
         [=, this](cudaStream_t s) {
           rope(q, q, 1, kHeads + kKeyHeads, tokens, kDim, cosines.data(), sines.data(), s);
         }},
        {"attention",
         [=, this](cudaStream_t s) { flash_attention_forward(q, k, v, attended.data(), config, s); }},
        {"joining the heads",
         [this](cudaStream_t s) {
           join_heads<<<tokens, dim3(kChunks, kHeads), 0, s>>>(attended.data(), x.data());
           CUDA_CHECK_LAST();
         }},
        {"output projection",
         [this](cudaStream_t s) {
           gemm(x.data(), projection.data(), output.data(), tokens, kHidden, kHeads * kDim, 1, 0, s);
         }},
        {"residual with RMSNorm",
         [this](cudaStream_t s) {
           add_rms_norm(output.data(), input.data(), mlp_norm.data(), output.data(), x.data(), tokens,
                        kHidden, kEps, s);
         }},
        {"gate and up projections", [this](cudaStream_t s) { project(gate_up, 2, kInner, inner, s); }},
        {"SwiGLU",
         [=, this](cudaStream_t s) { hpc::elementwise::swiglu(gate, up, gate, inner.size() / 2, s); }},
        {"down projection, residual",
         [=, this](cudaStream_t s) {
           gemm(gate, down.data(), output.data(), tokens, kHidden, kInner, 1, 1, s);
         }},
    };
  }
};

// Captures the steps so many times over in a graph, and returns the microseconds of one round of its replay.
float replay(std::span<const Step> steps, int rounds) {
  cudaStream_t stream = nullptr;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t runnable = nullptr;
  hpc::CudaTimer timer;
  CUDA_CHECK(cudaStreamCreate(&stream));
  CUDA_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  for (int round = 0; round < rounds; ++round) {
    for (const Step& step : steps) step.queue(stream);
  }
  CUDA_CHECK(cudaStreamEndCapture(stream, &graph));
  CUDA_CHECK(cudaGraphInstantiate(&runnable, graph));
  CUDA_CHECK(cudaGraphLaunch(runnable, stream));  // The first replay also uploads the graph.
  timer.start(stream);
  CUDA_CHECK(cudaGraphLaunch(runnable, stream));
  timer.stop(stream);
  const float microseconds = timer.elapsed_ms() * 1000 / static_cast<float>(rounds);
  CUDA_CHECK(cudaGraphExecDestroy(runnable));
  CUDA_CHECK(cudaGraphDestroy(graph));
  CUDA_CHECK(cudaStreamDestroy(stream));
  return microseconds;
}

// Of the worst token, relative to what the block adds to it.
double relative_error(const Model& model, const std::vector<Element>& output) {
  const Values expected = reference_output(model);
  double worst = 0;
  for (size_t first = 0; first < output.size(); first += kHidden) {
    double errors = 0, changes = 0;
    for (size_t i = first; i < first + kHidden; ++i) {
      errors += std::pow(static_cast<float>(output[i]) - expected[i], 2);
      changes += std::pow(expected[i] - model.input[i], 2);
    }
    worst = std::isnan(errors) ? INFINITY : std::fmax(worst, std::sqrt(errors / changes));
  }
  return worst;
}

bool run(int tokens) {
  constexpr int kRounds = 10;
  constexpr double kTolerance = 0.03;  // Ten roundings to 8 bits, of which the softmax magnifies three.
  const Model model(tokens);
  Block block{model};
  const std::vector<Step> steps = block.steps();
  const float whole = replay(steps, kRounds);
  const std::vector<Element> output = block.output.to_host();

  std::vector<float> times;
  float total = 0;
  for (const Step& step : steps) total += times.emplace_back(replay({&step, 1}, kRounds));
  for (size_t i = 0; i < steps.size(); ++i)
    std::printf("%-28s %9.1f us %5.1f%%\n", steps[i].name, times[i], 100 * times[i] / total);
  std::printf("%-28s %9.1f us for %d tokens\n", "the block, as one graph", whole, tokens);
  const double error = relative_error(model, output);
  std::printf("It differs from the CPU's float32 by at most %.2f%%.\n", 100 * error);
  return error <= kTolerance;
}

}  // namespace
}  // namespace block

int main(int argc, char** argv) {
  char* end = nullptr;
  const long tokens = argc == 2 ? std::strtol(argv[1], &end, 10) : 1024;
  if (argc > 2 || tokens < 1 || tokens > 8192 || (end != nullptr && *end != '\0')) {
    std::fputs("usage: transformer_block [TOKENS, from 1 to 8192]\n", stderr);
    return 2;
  }
  if (const cudaError_t status = cudaFree(nullptr); status != cudaSuccess) {
    std::printf("There is no GPU to run on: %s\n", cudaGetErrorString(status));
    return 77;
  }
  try {
    if (block::run(static_cast<int>(tokens))) return 0;
    std::fputs("transformer_block: the result is wrong\n", stderr);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "transformer_block: %s\n", error.what());
  }
  return 1;
}
