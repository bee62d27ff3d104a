// The formats that matmul() does not use, apart so that the plugin does not link them.
#include "kernels/gemm/wgmma_gemm.cuh"

namespace hpc::detail {

HPC_WGMMA_GEMM(float, float)
HPC_WGMMA_GEMM(int8_t, int8_t)
HPC_WGMMA_GEMM(__nv_fp8_e4m3, __nv_fp8_e4m3)
HPC_WGMMA_GEMM(__nv_fp8_e4m3, __nv_fp8_e5m2)
HPC_WGMMA_GEMM(__nv_fp8_e5m2, __nv_fp8_e4m3)
HPC_WGMMA_GEMM(__nv_fp8_e5m2, __nv_fp8_e5m2)

}  // namespace hpc::detail
