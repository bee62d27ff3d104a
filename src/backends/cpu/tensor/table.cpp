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
};

}  // namespace lux::cpu::LUX_LEVEL
