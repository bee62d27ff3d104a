/**
 * @file
 * A backend's cell family: many short sums, of scalars and of points of BLS12-381's G1. Part of the ABI of
 * lux/gpu/backend_plugin.h.
 *
 * Every address is of device memory, aligned for its type, and for scalars and points to 16 bytes. Scalars
 * are below r. Points lie in the subgroup, and are LUX_POINTS_JACOBIAN, not normalised, unless noted. An
 * output overlaps nothing that is read. The steps only queue.
 */
#ifndef LUX_GPU_PLUGIN_CELL_H
#define LUX_GPU_PLUGIN_CELL_H

#include <lux/gpu/eth/cells.h>
#include <lux/gpu/plugin/runtime.h>

/** The bytes of a table for each of its points. */
#define LUX_TABLE_POINT_BYTES 12288
/** A term's factor that stands for 1. */
#define LUX_NO_FACTOR 0xFFFFFFFFu
/** A *short* scalar is a + b z^2, for the curve's parameter z, and positive odd a and b of so many bits. */
#define LUX_SHORT_HALF_BITS 36

typedef struct LuxRowTerm {
  uint32_t row, factor;
} LuxRowTerm;

/** A *row* is LUX_ETH_CELL_ELEMENTS scalars. Row i of `out` is the sum of terms [offsets[i], offsets[i + 1]),
    each of which is one of `rows` times one of `factors`. */
typedef struct LuxRowSums {
  size_t count;
  const uint32_t* offsets;
  const LuxRowTerm* terms;
  const void* rows;    /**< In either form, which `out` keeps. */
  const void* factors; /**< In Montgomery form. */
  bool by_element;     /**< A factor is a whole row, not one scalar. */
  void* out;
} LuxRowSums;

/** The same `count` sums for each of `batch` items. An item's point p is points[p batch + item], and `out` is
    laid out in the same way. The term 8 p + 2 t + n is (-1)^n (-z^2)^t times point p, for t below 3. */
typedef struct LuxPointSums {
  size_t count, batch;
  const uint32_t* offsets;
  const uint32_t* terms;
  const void* points;
  const void* factors; /**< NULL, or a plain scalar for each sum, by which it is multiplied. */
  bool short_factors;
  bool by_item; /**< In `out`, each item's sums lie together instead. */
  void* out;
} LuxPointSums;

/** Sum i weighs the 64 points of the table from 64 floor(i / batch) on by row i of plain `scalars`. */
typedef struct LuxTableSums {
  size_t count, batch;
  const void* table;
  const void* scalars;
  void* out;
} LuxTableSums;

typedef struct LuxCellOps {
  size_t size;
  LuxError (*sum_rows)(LuxQueue* queue, const LuxRowSums* task);
  LuxError (*sum_points)(LuxQueue* queue, const LuxPointSums* task);
  /** `points` are LUX_POINTS_XY, and `count` is a multiple of 64. */
  LuxError (*fill_table)(LuxQueue* queue, const void* points, size_t count, void* table);
  LuxError (*sum_table)(LuxQueue* queue, const LuxTableSums* task);
  /** The expected time of that, for `count` sums. */
  double (*table_seconds)(LuxQueue* queue, size_t count);
  /** The expected time of sum_points(), for `count` sums of so many field products each. */
  double (*point_seconds)(LuxQueue* queue, size_t count, uint32_t products);
} LuxCellOps;

#endif
