#include "cuda13/fp8_gemm.cuh"

#include "gemm/gemm.cuh"
#include "kernels/cuda13/fp8_in_half.cuh"
#include "kernels/gemm/steps.cuh"

namespace hpc::cuda13 {
namespace {

using namespace detail;

template <Fp8 A, Fp8 B>
void multiply(const Problem<__half>& p, cudaStream_t stream, const Allocator& allocator) {
  if constexpr (HPC_SM90A) {
    if (wgmma_takes(p)) return wgmma_pipeline<A, B>(p, stream, allocator);
  }
  fp8_gemm_in_half<A, B>(p, stream, allocator);
}

template <Fp8 A>
auto multiplier(FP8Format b) {
  return b == FP8Format::e4m3 ? multiply<A, __nv_fp8_e4m3> : multiply<A, __nv_fp8_e5m2>;
}

}  // namespace

void fp8_gemm(const __half* A, const __half* B, __half* C, int M, int N, int K, const FP8GEMMConfig& config,
              cudaStream_t stream, const Allocator& allocator) {
  const Problem<__half> p = checked_problem("fp8_gemm", A, B, C, M, N, K, config.scale_a * config.scale_b, 0);
  const Arguments check("fp8_gemm");
  constexpr FP8GEMMConfig kDefault;
  constexpr const char* kFixedTile = "must be left at 16: the kernel chooses its tiles";
  check.require(config.tile_m == kDefault.tile_m, "tile_m", kFixedTile);
  check.require(config.tile_n == kDefault.tile_n, "tile_n", kFixedTile);
  check.require(config.tile_k == kDefault.tile_k, "tile_k", kFixedTile);
  const auto known = [](FP8Format format) { return format == FP8Format::e4m3 || format == FP8Format::e5m2; };
  check.require(known(config.format_a), "format_a", "is not an FP8Format");
  check.require(known(config.format_b), "format_b", "is not an FP8Format");
  check.require(
      config.use_fp8 || (config.format_a == kDefault.format_a && config.format_b == kDefault.format_b),
      "use_fp8", "is false, so the formats must be left as they are");

  if (!config.use_fp8) return gemm::gemm(A, B, C, M, N, K, p.c.alpha, 0, stream, allocator);
  const auto run = config.format_a == FP8Format::e4m3 ? multiplier<__nv_fp8_e4m3>(config.format_b)
                                                      : multiplier<__nv_fp8_e5m2>(config.format_b);
  run(p, stream, allocator);
}

}  // namespace hpc::cuda13
