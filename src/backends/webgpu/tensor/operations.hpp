// The tensor family's operations, each as its entry of LuxTensorOps unless it says more.
#pragma once

#include "backends/webgpu/tensor/box.hpp"

namespace lux::webgpu::tensor {

void fill(Device& device, size_t element_size, uint64_t bits, void* result, int64_t count);
void cast(Device& device, LuxDtype from, LuxDtype to, const void* source, void* result, int64_t count);

void unary(Device& device, LuxUnary op, LuxDtype dtype, const void* source, void* result, int64_t count);
void binary(Device& device, LuxBinary op, LuxDtype dtype, const void* a, const void* b, void* out,
            const LuxBroadcast* layout);
void swiglu(Device& device, LuxDtype dtype, const void* gate, const void* up, void* out, int64_t count);
void bias_gelu(Device& device, LuxDtype dtype, const void* in, const void* bias, void* out, int64_t rows,
               int64_t length);
void rope(Device& device, LuxDtype dtype, const void* source, const float* cos_cache, const float* sin_cache,
          void* result, LuxAxis heads);
void dequantize_int8(Device& device, LuxDtype dtype, const int8_t* levels, const float* scale, void* result,
                     int64_t rows, int64_t length);

// Copies the box's operand kA to its kOut.
void copy_box(Device& device, const Box& box, const Elements& in, const Elements& out);
void transpose(Device& device, size_t element_size, const void* in, void* out, const LuxShape* shape);

void reduce(Device& device, LuxReduction op, LuxDtype from, LuxDtype to, const void* in, void* out,
            LuxAxis axis);

// What turns rows of products into attention's scores. Row r sees (r + first_row) % queries + visible keys.
struct Scoring {
  float scale;
  uint32_t queries;  // 0 where the rows are scores already
  uint32_t first_row;
  int32_t visible;
};

void softmax(Device& device, bool logarithm, LuxDtype dtype, const void* in, void* out, LuxAxis axis);
void attention_weights(Device& device, const Elements& products, int64_t rows, int64_t keys,
                       const Scoring& scoring);
void norm(Device& device, LuxNorm kind, LuxDtype dtype, const void* source, const void* scale,
          const void* shift, void* result, int64_t rows, int64_t length, float eps);
void add_rms_norm(Device& device, LuxDtype dtype, const void* in, const void* residual, const void* gamma,
                  void* sum, void* out, int64_t rows, int64_t length, float eps);
void quantize_int8(Device& device, LuxDtype dtype, const void* source, int8_t* levels, float* scale,
                   int64_t rows, int64_t length);

void topk(Device& device, LuxDtype dtype, const void* source, void* values, int32_t* indices,
          int64_t row_count, int64_t row_length, int64_t wanted);

struct Product {
  size_t m, n, k;
};

// As matmul(), but the three may be floats of different types.
void multiply(Device& device, const Elements& a, const Elements& b, const Elements& out, const Product& shape,
              const LuxBroadcast& batch);
void matmul(Device& device, LuxDtype dtype, const void* a, const void* b, void* out, int64_t m, int64_t n,
            int64_t k, const LuxBroadcast* batch);

void conv2d(Device& device, LuxDtype dtype, const void* input, const void* weight, void* result,
            const LuxConvolution* shape);
void attention(Device& device, LuxDtype dtype, const void* q, const void* k, const void* v, void* result,
               const LuxAttention* shape);

// The most floats that those two keep between their steps.
inline size_t most_intermediate(const Device& device) {
  return std::min(most_elements(device, sizeof(float)), size_t{1} << 26);
}

}  // namespace lux::webgpu::tensor
