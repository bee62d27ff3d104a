#include "backends/webgpu/tensor/operations.hpp"

namespace lux::webgpu {

extern const LuxTensorOps tensor_ops{
    .size = sizeof(LuxTensorOps),
    .fill = queue_entry<tensor::fill>,
    .cast = queue_entry<tensor::cast>,
    .unary = queue_entry<tensor::unary>,
    .binary = queue_entry<tensor::binary>,
    .matmul = queue_entry<tensor::matmul>,
    .reduce = queue_entry<tensor::reduce>,
    .softmax = queue_entry<tensor::softmax>,
    .norm = queue_entry<tensor::norm>,
    .transpose = queue_entry<tensor::transpose>,
    .topk = queue_entry<tensor::topk>,
    .rope = queue_entry<tensor::rope>,
    .quantize_int8 = queue_entry<tensor::quantize_int8>,
    .dequantize_int8 = queue_entry<tensor::dequantize_int8>,
    .add_rms_norm = queue_entry<tensor::add_rms_norm>,
    .swiglu = queue_entry<tensor::swiglu>,
    .bias_gelu = queue_entry<tensor::bias_gelu>,
    .conv2d = queue_entry<tensor::conv2d>,
    .attention = queue_entry<tensor::attention>,
};

}  // namespace lux::webgpu
