/**
 * @file
 * A backend's polynomial family. Part of lux/gpu/backend_plugin.h.
 */
#ifndef LUX_GPU_PLUGIN_POLYNOMIAL_H
#define LUX_GPU_PLUGIN_POLYNOMIAL_H

#include <lux/gpu/plugin/runtime.h>
#include <lux/gpu/zk/polynomial.h>

/** A planned transform. The core owns the tables' memory, and the backend chooses what it holds. */
typedef struct LuxTransform {
  LuxField field;
  uint32_t bits; /**< log2 of the size. */
  bool inverse, reversed_input, reversed_output;
  uint64_t root[4], shift[4]; /**< In Montgomery form, below r. */
  LuxBuffer tables;           /**< Device memory. */
} LuxTransform;

typedef enum LuxFieldOp LUX_ENUM_BASE {
  LUX_FIELD_OP_ADD = 0,
  LUX_FIELD_OP_SUB = 1,
  LUX_FIELD_OP_MUL = 2,
  LUX_FIELD_OP_SCALE = 3, /**< `b` is one scalar. It and those before it have a `b`. */
  LUX_FIELD_OP_INVERT = 4,
  LUX_FIELD_OP_CONVERT = 5, /**< From `form` to the other. */
  LUX_FIELD_OP_REDUCE = 6,  /**< The same value in the same form. */
} LuxFieldOp;

/** An output array starts where an input array does, or overlaps none. */
typedef struct LuxPolynomialOps {
  size_t size;
  /** Sets `tables.size` from the fields before it, to at least 1. */
  LuxError (*plan_ntt)(LuxQueue* queue, LuxTransform* transform);
  /** Fills the tables, and waits. */
  LuxError (*fill_ntt)(LuxQueue* queue, const LuxTransform* transform);
  /** As lux_ntt(), for as many arrays as `input` holds. */
  LuxError (*ntt)(LuxQueue* queue, const LuxTransform* transform, LuxBuffer input, LuxBuffer output);
  /** The calls on vectors, for as many elements as `a` holds. `form` is that of the last operand. */
  LuxError (*map)(LuxQueue* queue, LuxField field, LuxFieldOp op, LuxScalarForm form, LuxBuffer a,
                  LuxBuffer b, LuxBuffer output);
  /** As lux_polynomial_divide(), for all of `coefficients`. Either output may be empty. */
  LuxError (*divide)(LuxQueue* queue, LuxField field, LuxBuffer coefficients, LuxScalars point,
                     LuxBuffer quotient, LuxBuffer remainder);
  /** The expected time of map() or divide() on `count` elements of host memory, with so many products for
      each, by which AUTO picks a backend. */
  double (*vector_seconds)(LuxQueue* queue, size_t count, uint32_t products);
} LuxPolynomialOps;

#endif
