// The entries of LuxTensorOps, which describes them.
#pragma once

#include <lux/gpu/plugin/tensor.h>

namespace lux::cpu::LUX_LEVEL {

void fill(LuxQueue*, size_t element_size, uint64_t bits, void* out, int64_t count);
void cast(LuxQueue*, LuxDtype from, LuxDtype to, const void* in, void* out, int64_t count);
void unary(LuxQueue*, LuxUnary op, LuxDtype dtype, const void* in, void* out, int64_t count);
void binary(LuxQueue*, LuxBinary op, LuxDtype dtype, const void* a, const void* b, void* out,
            const LuxBroadcast* layout);
void matmul(LuxQueue*, LuxDtype dtype, const void* a, const void* b, void* out, int64_t m, int64_t n,
            int64_t k, const LuxBroadcast* batch);
void reduce(LuxQueue*, LuxReduction op, LuxDtype from, LuxDtype to, const void* in, void* out, LuxAxis axis);
void softmax(LuxQueue*, bool logarithm, LuxDtype dtype, const void* in, void* out, LuxAxis axis);
void norm(LuxQueue*, LuxNorm kind, LuxDtype dtype, const void* in, const void* gamma, const void* beta,
          void* out, int64_t rows, int64_t length, float eps);
void transpose(LuxQueue*, size_t element_size, const void* in, void* out, const LuxShape* shape);
void topk(LuxQueue*, LuxDtype dtype, const void* in, void* values, int32_t* indices, int64_t rows,
          int64_t length, int64_t k);
void rope(LuxQueue*, LuxDtype dtype, const void* in, const float* cos, const float* sin, void* out,
          LuxAxis heads);
void quantize_int8(LuxQueue*, LuxDtype dtype, const void* in, int8_t* out, float* scale, int64_t rows,
                   int64_t length);
void dequantize_int8(LuxQueue*, LuxDtype dtype, const int8_t* in, const float* scale, void* out, int64_t rows,
                     int64_t length);
void add_rms_norm(LuxQueue*, LuxDtype dtype, const void* in, const void* residual, const void* gamma,
                  void* sum, void* out, int64_t rows, int64_t length, float eps);
void swiglu(LuxQueue*, LuxDtype dtype, const void* gate, const void* up, void* out, int64_t count);
void bias_gelu(LuxQueue*, LuxDtype dtype, const void* in, const void* bias, void* out, int64_t rows,
               int64_t length);
void conv2d(LuxQueue*, LuxDtype dtype, const void* input, const void* weight, void* out,
            const LuxConvolution* shape);
void attention(LuxQueue*, LuxDtype dtype, const void* q, const void* k, const void* v, void* out,
               const LuxAttention* shape);

}  // namespace lux::cpu::LUX_LEVEL
