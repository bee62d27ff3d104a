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

/** Converts between any two types. To a float: the nearest value, ties to even. Float to integer: truncates,
    saturates, and NaN gives 0. Between integers: wraps. To LUX_BOOL: whether the value is not zero. */
LUX_API LuxTensor* lux_tensor_cast(LuxGPU* gpu, LuxTensor* t, LuxDtype dtype);
/** The same elements in another shape, with no copy: any type. One dimension may be -1, for what is left. */
LUX_API LuxTensor* lux_tensor_reshape(LuxGPU* gpu, LuxTensor* t, const int64_t* shape, int ndim);

#ifdef __cplusplus
}
#endif

#endif
