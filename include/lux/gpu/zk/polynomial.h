/**
 * @file
 * The NTT, and vectors and polynomials over a scalar field. Part of lux/gpu/zk.h.
 *
 * An element is a scalar of lux/gpu/zk/types.h: any 256-bit input counts mod r, and every output is below r.
 * Where a call is linear in an array it takes a bare LuxBuffer, which may hold either form, and the output
 * has that form too. An output array may start where an input array does, and a single result may replace a
 * single input. A `factor` or a `point` may lie anywhere; nothing else overlaps an output.
 */
#ifndef LUX_GPU_ZK_POLYNOMIAL_H
#define LUX_GPU_ZK_POLYNOMIAL_H

#include <lux/gpu/zk/types.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A curve's scalar field, with the value of its LuxCurve. */
typedef enum LuxField LUX_ENUM_BASE {
  LUX_FIELD_BLS12_381_FR = 0, /**< Generator 7; transforms of up to 2^32 elements. */
  LUX_FIELD_BN254_FR = 1,     /**< Generator 5; up to 2^28. */
} LuxField;

/** @name The NTT
 * @{ */

typedef enum LuxNttOrder LUX_ENUM_BASE {
  LUX_NTT_NATURAL = 0,
  LUX_NTT_BIT_REVERSED =
      1, /**< Element i lies at the index whose log2(size) bits are those of i, reversed. */
} LuxNttOrder;

/** The forward transform takes the coefficients of p, constant term first, to the values p(shift root^i).
    The inverse takes them back. Zero is the default of each field after `size`. */
typedef struct LuxNttOptions {
  LuxField field;
  size_t size; /**< A power of two, from 1 to the field's limit. */
  bool inverse;
  LuxNttOrder input_order;
  LuxNttOrder output_order;
  const void* root;   /**< A scalar in host memory, of order exactly `size`. NULL is lux_field_root()'s. */
  const void* shift;  /**< A scalar in host memory, not 0 mod r. NULL is 1. */
  LuxScalarForm form; /**< Of `root` and `shift`. The data may have either. */
} LuxNttOptions;

/** One transform's tables, in a backend's memory. Many threads and streams may use them at once. */
typedef struct LuxNttPlan LuxNttPlan;

/** Makes the tables on the context's device, and waits for them. `options` is not needed afterwards. */
LUX_API LuxError lux_ntt_plan_create(LuxGPU* gpu, const LuxNttOptions* options, LuxNttPlan** plan);
/** Waits for the work that any context has queued with `plan`, and frees it. It may follow lux_gpu_destroy().
   NULL does nothing. */
LUX_API void lux_ntt_plan_destroy(LuxNttPlan* plan);
/** The bytes that `plan` holds; 0 for NULL. */
LUX_API uint64_t lux_ntt_plan_memory(const LuxNttPlan* plan);

/** Transforms `batch` arrays of the plan's size, which lie one after another. In place and with the same
    order on both sides, it borrows memory of at least one array's size. */
LUX_API LuxError lux_ntt(LuxGPU* gpu, const LuxNttPlan* plan, LuxBuffer input, size_t batch, LuxBuffer output,
                         LuxStream* stream);

/** Writes generator^((r - 1) / size), the root of arkworks, gnark and c-kzg, to the scalar at `root`. After a
    failure, lux_gpu_error(NULL) gives the reason. */
LUX_API LuxError lux_field_root(LuxField field, size_t size, LuxScalarForm form, void* root);

/** @}
 * @name Vectors
 * @{ */

/** output[i] = a[i] + b[i]. Both have the same form. */
LUX_API LuxError lux_field_add(LuxGPU* gpu, LuxField field, LuxBuffer a, LuxBuffer b, size_t count,
                               LuxBuffer output, LuxStream* stream);
/** output[i] = a[i] - b[i]. Both have the same form. */
LUX_API LuxError lux_field_sub(LuxGPU* gpu, LuxField field, LuxBuffer a, LuxBuffer b, size_t count,
                               LuxBuffer output, LuxStream* stream);
/** output[i] = a[i] b[i], in the form of `a`. It is faster if `b` is in Montgomery form. */
LUX_API LuxError lux_field_mul(LuxGPU* gpu, LuxField field, LuxBuffer a, LuxScalars b, size_t count,
                               LuxBuffer output, LuxStream* stream);
/** output[i] = a[i] factor, in the form of `a`, for the one scalar `factor`. */
LUX_API LuxError lux_field_scale(LuxGPU* gpu, LuxField field, LuxBuffer a, LuxScalars factor, size_t count,
                                 LuxBuffer output, LuxStream* stream);
/** output[i] = 1 / a[i], or 0 if a[i] is 0, in the form of `a`. */
LUX_API LuxError lux_field_invert(LuxGPU* gpu, LuxField field, LuxScalars a, size_t count, LuxBuffer output,
                                  LuxStream* stream);
/** output[i] = a[i], in the form that `output` names. */
LUX_API LuxError lux_field_convert(LuxGPU* gpu, LuxField field, LuxScalars a, size_t count, LuxScalars output,
                                   LuxStream* stream);

/** @}
 * @name Polynomials
 * p has `count` coefficients, constant term first; with none it is 0. `point` is the one scalar z.
 * @{ */

/** Writes the scalar p(z) to `value`. */
LUX_API LuxError lux_polynomial_evaluate(LuxGPU* gpu, LuxField field, LuxBuffer coefficients, size_t count,
                                         LuxScalars point, LuxBuffer value, LuxStream* stream);
/** Divides p by X - z. `quotient` gets `count` - 1 coefficients, and the optional `remainder` gets p(z). */
LUX_API LuxError lux_polynomial_divide(LuxGPU* gpu, LuxField field, LuxBuffer coefficients, size_t count,
                                       LuxScalars point, LuxBuffer quotient, LuxBuffer remainder,
                                       LuxStream* stream);

/** @} */

#ifdef __cplusplus
}
#endif

#endif
