/**
 * @file
 * Tensor operations beyond those of lux/gpu.h, under the same rules.
 */
#ifndef LUX_GPU_NN_H
#define LUX_GPU_NN_H

#include <lux/gpu.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Converts between any two types but LUX_INT8. To a float: the nearest value, ties to even. Float to
    integer: truncates, saturates, and NaN gives 0. Between integers: wraps. To LUX_BOOL: whether the value is
    not zero. */
LUX_API LuxTensor* lux_tensor_cast(LuxGPU* gpu, LuxTensor* t, LuxDtype dtype);
/** The same elements in another shape, with no copy: any type. One dimension may be -1, for what is left. */
LUX_API LuxTensor* lux_tensor_reshape(LuxGPU* gpu, LuxTensor* t, const int64_t* shape, int ndim);

/**
 * @name Layers
 * These take floats, and a row is the last axis. A second result goes through the last argument, which may
 * not be NULL and is written only on success; the caller destroys both.
 * @{ */

/** The `k` largest of each row, largest first, and their LUX_INT32 `indices`. Equal values come in the order
    of their indices, and NaN is above everything. `k` is from 1 to the row's length, which is below 2^31. */
LUX_API LuxTensor* lux_tensor_topk(LuxGPU* gpu, LuxTensor* t, int64_t k, LuxTensor** indices);
/** Rotary position embedding of [..., seq, dim], for an even dim. The elements (x, y) at d and d + dim / 2
    become (x cos - y sin, y cos + x sin). The caches are LUX_FLOAT32 [seq, dim / 2]. */
LUX_API LuxTensor* lux_tensor_rope(LuxGPU* gpu, LuxTensor* t, LuxTensor* cos_cache, LuxTensor* sin_cache);
/** LUX_INT8 values t / scale, rounded half away from zero, in [-127, 127]. `scale` is LUX_FLOAT32, with the
    shape of a reduction of the rows: max |t| / 127, or 1 where that is 0. A row with a NaN or an infinity
    gets that as its scale, and zeros. */
LUX_API LuxTensor* lux_tensor_quantize_int8(LuxGPU* gpu, LuxTensor* t, LuxTensor** scale);
/** Each LUX_INT8 value times the scale of its row, in float32, and then as the float type `dtype`. */
LUX_API LuxTensor* lux_tensor_dequantize_int8(LuxGPU* gpu, LuxTensor* t, LuxTensor* scale, LuxDtype dtype);
/** `sum` = t + residual, which have one shape, and lux_tensor_rms_norm() of it. `weight` may be NULL. */
LUX_API LuxTensor* lux_tensor_add_rms_norm(LuxGPU* gpu, LuxTensor* t, LuxTensor* residual, LuxTensor* weight,
                                           float eps, LuxTensor** sum);
/** gate * sigmoid(gate) * up, for operands of one shape, rounded once. */
LUX_API LuxTensor* lux_tensor_swiglu(LuxGPU* gpu, LuxTensor* gate, LuxTensor* up);
/** lux_tensor_gelu() of t + bias, where `bias` is one row, rounded once. */
LUX_API LuxTensor* lux_tensor_bias_gelu(LuxGPU* gpu, LuxTensor* t, LuxTensor* bias);

/** The cross-correlation of `input`, [N, C, H, W], with `weight`, [O, C, KH, KW], as [N, O, OH, OW]. Each of
    `stride`, `padding` and `dilation` has two values, for the height and the width; NULL means 1, 0 and 1.
    The padding is zeros, on both sides. A padded side must be below 2^31, and hold the dilated kernel. */
LUX_API LuxTensor* lux_tensor_conv2d(LuxGPU* gpu, LuxTensor* input, LuxTensor* weight, const int64_t* stride,
                                     const int64_t* padding, const int64_t* dilation);
/** softmax(scale q k^T) v for each head, with the shape of `q`. That is [..., heads, queries, dim], or
    [queries, dim], with a dim of at most 256. `k` and `v` have one shape, which may have other rows, and
    fewer heads: neighbouring heads of `q` then share one. `scale` is usually 1 / sqrt(dim). If `causal`, the
    last query sees all keys and each earlier one sees one fewer; a query that sees none gives zeros. */
LUX_API LuxTensor* lux_tensor_attention(LuxGPU* gpu, LuxTensor* q, LuxTensor* k, LuxTensor* v, float scale,
                                        bool causal);

/** @} */

#ifdef __cplusplus
}
#endif

#endif
