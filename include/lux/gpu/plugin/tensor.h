/**
 * @file
 * A backend's tensor family. Part of lux/gpu/backend_plugin.h.
 */
#ifndef LUX_GPU_PLUGIN_TENSOR_H
#define LUX_GPU_PLUGIN_TENSOR_H

#include <lux/gpu/plugin/runtime.h>

#define LUX_MAX_DIMS 8

typedef enum LuxUnary LUX_ENUM_BASE {
  LUX_UNARY_NEG,
  LUX_UNARY_ABS,
  LUX_UNARY_RELU,
  LUX_UNARY_EXP,
  LUX_UNARY_LOG,
  LUX_UNARY_SQRT,
  LUX_UNARY_TANH,
  LUX_UNARY_SIGMOID,
  LUX_UNARY_GELU,
} LuxUnary;

typedef enum LuxBinary LUX_ENUM_BASE {
  LUX_BINARY_ADD,
  LUX_BINARY_SUB,
  LUX_BINARY_MUL,
  LUX_BINARY_DIV
} LuxBinary;

typedef enum LuxReduction LUX_ENUM_BASE {
  LUX_REDUCE_SUM,
  LUX_REDUCE_MEAN,
  LUX_REDUCE_MAX,
  LUX_REDUCE_MIN
} LuxReduction;

typedef enum LuxNorm LUX_ENUM_BASE { LUX_NORM_LAYER, LUX_NORM_RMS } LuxNorm;

/** A shape of at least one dimension. */
typedef struct LuxShape {
  int ndim;
  int64_t dims[LUX_MAX_DIMS];
} LuxShape;

/** How two dense operands cover a result. A stride counts elements, and is 0 where its operand repeats. Axes
    of length 1 are dropped and neighbours are merged where they can be, so a last stride is 0 or 1. */
typedef struct LuxBroadcast {
  LuxShape shape;
  int64_t a_strides[LUX_MAX_DIMS];
  int64_t b_strides[LUX_MAX_DIMS];
} LuxBroadcast;

/** A dense array seen as [outer, length, inner], around the axis that an operation runs along. */
typedef struct LuxAxis {
  int64_t outer, length, inner;
} LuxAxis;

/** How a kernel slides along one axis of an image. The padded length, and every member, is below 2^31. */
typedef struct LuxSlide {
  int64_t in, out, kernel, stride, padding, dilation;
} LuxSlide;

/** The three counts are below 2^31. */
typedef struct LuxConvolution {
  int64_t batch, in_channels, out_channels;
  LuxSlide y, x;
} LuxConvolution;

/** `key_heads` divides `heads`, and `dim` is at most 256. `keys`, and the rows of all queries, are at most
 * 2^30. */
typedef struct LuxAttention {
  int64_t batch, heads, key_heads, queries, keys, dim;
  float scale;
  bool causal;
} LuxAttention;

/** Every pointer is dense, element-aligned device memory, and no output overlaps an input. Calls queue. */
typedef struct LuxTensorOps {
  size_t size;
  /** Repeats the low `element_size` (1, 2, 4 or 8) bytes of `bits`. */
  LuxError (*fill)(LuxQueue* queue, size_t element_size, uint64_t bits, void* out, int64_t count);
  /** As lux_tensor_cast(), between two different types. */
  LuxError (*cast)(LuxQueue* queue, LuxDtype from, LuxDtype to, const void* in, void* out, int64_t count);
  LuxError (*unary)(LuxQueue* queue, LuxUnary op, LuxDtype dtype, const void* in, void* out, int64_t count);
  LuxError (*binary)(LuxQueue* queue, LuxBinary op, LuxDtype dtype, const void* a, const void* b, void* out,
                     const LuxBroadcast* layout);
  /** [m, k] times [k, n] for each index of `batch`, whose strides count whole matrices. */
  LuxError (*matmul)(LuxQueue* queue, LuxDtype dtype, const void* a, const void* b, void* out, int64_t m,
                     int64_t n, int64_t k, const LuxBroadcast* batch);
  /** Reduces one axis to [outer, inner]. `to` is `from` or LUX_FLOAT32, or a 16-bit float if `from` is
      LUX_FLOAT32. Integers that go to LUX_FLOAT32 are summed without wrapping. */
  LuxError (*reduce)(LuxQueue* queue, LuxReduction op, LuxDtype from, LuxDtype to, const void* in, void* out,
                     LuxAxis axis);
  LuxError (*softmax)(LuxQueue* queue, bool logarithm, LuxDtype dtype, const void* in, void* out,
                      LuxAxis axis);
  /** `gamma` and `beta` may each be NULL; `beta` always is for LUX_NORM_RMS. */
  LuxError (*norm)(LuxQueue* queue, LuxNorm norm, LuxDtype dtype, const void* in, const void* gamma,
                   const void* beta, void* out, int64_t rows, int64_t length, float eps);
  /** Reverses the axes of `shape`, which has at least two and none of length 1. */
  LuxError (*transpose)(LuxQueue* queue, size_t element_size, const void* in, void* out,
                        const LuxShape* shape);

  /* LUX_OP_LAYERS: the entries from here to bias_gelu, each as its call in lux/gpu/nn.h. */
  LuxError (*topk)(LuxQueue* queue, LuxDtype dtype, const void* in, void* values, int32_t* indices,
                   int64_t rows, int64_t length, int64_t k);
  /** `heads` is [all leading dimensions, seq, dim]. */
  LuxError (*rope)(LuxQueue* queue, LuxDtype dtype, const void* in, const float* cos, const float* sin,
                   void* out, LuxAxis heads);
  LuxError (*quantize_int8)(LuxQueue* queue, LuxDtype dtype, const void* in, int8_t* out, float* scale,
                            int64_t rows, int64_t length);
  LuxError (*dequantize_int8)(LuxQueue* queue, LuxDtype dtype, const int8_t* in, const float* scale,
                              void* out, int64_t rows, int64_t length);
  LuxError (*add_rms_norm)(LuxQueue* queue, LuxDtype dtype, const void* in, const void* residual,
                           const void* gamma, void* sum, void* out, int64_t rows, int64_t length, float eps);
  LuxError (*swiglu)(LuxQueue* queue, LuxDtype dtype, const void* gate, const void* up, void* out,
                     int64_t count);
  LuxError (*bias_gelu)(LuxQueue* queue, LuxDtype dtype, const void* in, const void* bias, void* out,
                        int64_t rows, int64_t length);

  /** LUX_OP_CONVOLUTION: as lux_tensor_conv2d(). */
  LuxError (*conv2d)(LuxQueue* queue, LuxDtype dtype, const void* input, const void* weight, void* out,
                     const LuxConvolution* shape);

  /** LUX_OP_ATTENTION: as lux_tensor_attention(). */
  LuxError (*attention)(LuxQueue* queue, LuxDtype dtype, const void* q, const void* k, const void* v,
                        void* out, const LuxAttention* shape);
} LuxTensorOps;

#endif
