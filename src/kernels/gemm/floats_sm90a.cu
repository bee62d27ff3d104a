#include "kernels/gemm/wgmma_gemm.cuh"

namespace hpc::detail {

HPC_WGMMA_GEMM(Thirds, Thirds)
HPC_WGMMA_GEMM(__half, __half)
HPC_WGMMA_GEMM(__nv_bfloat16, __nv_bfloat16)

}  // namespace hpc::detail
