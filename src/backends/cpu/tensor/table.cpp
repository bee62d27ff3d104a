#include "backends/cpu/tensor/kernels.hpp"
#include "backends/entry.hpp"

namespace lux::cpu::LUX_LEVEL {

extern constinit const LuxTensorOps tensor_ops{
    .size = sizeof(LuxTensorOps),
    .fill = entry<fill>,
    .cast = entry<cast>,
    .unary = entry<unary>,
    .binary = entry<binary>,
    .matmul = entry<matmul>,
    .reduce = entry<reduce>,
    .softmax = entry<softmax>,
    .norm = entry<norm>,
    .transpose = entry<transpose>,
    .topk = entry<topk>,
    .rope = entry<rope>,
    .quantize_int8 = entry<quantize_int8>,
    .dequantize_int8 = entry<dequantize_int8>,
    .add_rms_norm = entry<add_rms_norm>,
    .swiglu = entry<swiglu>,
    .bias_gelu = entry<bias_gelu>,
    .conv2d = entry<conv2d>,
    .attention = entry<attention>,
};

}  // namespace lux::cpu::LUX_LEVEL
