// Step 7 on Hopper: the wgmma pipeline, with a matrix as its B.
#pragma once

#include "kernels/gemm/steps.cuh"
#include "kernels/gemm/wgmma_pipeline.cuh"

namespace hpc::detail {

template <class AFormat, class BFormat>
struct MatrixJob {
  using A = AFormat;
  using B = BFormat;
  using Results = Output<Source<A>>;
  static constexpr Layout kLayout = kWgmmaLayout<B>;

  CUtensorMap b;

  __device__ static int locate(int column) { return column; }

  template <int Columns>
  __device__ void load(uint8_t* boxes, int column, int line, Delivery to) const {
#pragma unroll
    for (int box = 0; box < Columns / kBoxLines; ++box, column += kBoxLines) {
      if constexpr (kLayout == Layout::Transposed) {
        to.load(boxes + box * kBoxBytes, b, {line * kLineWords, column});
      } else {
        to.load(boxes + box * kBoxBytes, b, {column / 2, line * kBoxLines});
      }
    }
  }
};

template <class A, class B>
void wgmma_gemm(const Operands& operands, const Output<Source<A>>& c, cudaStream_t stream) {
  launch_wgmma(MatrixJob<A, B>{operand_map(operands.b)}, operands, c,
               WgmmaSchedule::of<A>(c.m, c.n, operands.lines(), operands.slices.count), stream);
}

}  // namespace hpc::detail

#define HPC_WGMMA_GEMM(A, B) \
  template void wgmma_gemm<A, B>(const Operands&, const Output<Source<A>>&, cudaStream_t);
