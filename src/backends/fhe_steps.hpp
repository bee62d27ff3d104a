// The steps of plugin/fhe.h that are a grid of independent results. Each is made on the host, and a backend
// calls it for every row below `rows` and column below `columns`.
#pragma once

#include <lux/gpu/plugin/fhe.h>

#include "math/fhe/torus.hpp"

namespace lux::fhe {

using math::fhe::Gadget;
using math::fhe::Modulus;
using math::fhe::turned;

template <class T = uint64_t>
LUX_INLINE T* items_of(const LuxBuffer& buffer) {
  return static_cast<T*>(buffer.data);
}

struct Grid {
  size_t rows, columns;
};

// Its rows are ciphertexts. Some threads may share one, and add up what masks() gives each.
struct SwitchModulus {
  LuxRotations batch;
  bool centred;
  LuxBuffer input;
  math::fhe::ModulusSwitch formulas{Modulus(batch.shape.q), batch.shape.N};

  LUX_INLINE __int128_t masks(size_t row, size_t first, size_t step) const {
    const size_t n = batch.shape.n;
    __int128_t errors = 0;
    for (size_t i = first; i < n; i += step) {
      const uint64_t word = items_of(input)[row * (n + 1) + i];
      items_of<uint32_t>(batch.masks)[row * n + i] = formulas.plain(word);
      errors += formulas.rounding_error(word);
    }
    return errors;
  }

  LUX_INLINE void body(size_t row, __int128_t errors) const {
    const uint64_t word = items_of(input)[(row + 1) * (batch.shape.n + size_t{1}) - 1];
    items_of<uint32_t>(batch.bodies)[row] =
        centred ? formulas.centred_body(word, errors) : formulas.plain(word);
  }
};

struct Start {
  LuxRotations batch;
  LuxFheTables tables;
  size_t first_table = 0;  // the index of the first of `tables`
  Modulus q{batch.shape.q};
  Grid grid{batch.count, batch.shape.N};

  LUX_INLINE size_t table_of(size_t row) const {
    if (tables.indices.size != 0) return items_of<uint32_t>(tables.indices)[row] - first_table;
    return tables.count == 1 ? 0 : row;
  }

  LUX_INLINE void operator()(size_t row, size_t column) const {
    const size_t N = batch.shape.N, k = batch.shape.k, table = table_of(row);
    uint64_t* words = items_of(batch.accumulators) + row * (k + 1) * N + column;
    for (size_t part = 0; part < k; ++part) words[part * N] = 0;
    words[k * N] = turned(q, N, column + items_of<uint32_t>(batch.bodies)[row], [&](size_t j) {
      return table < tables.count ? q.reduce(items_of(tables.tables)[table * N + j]) : 0;
    });
  }
};

struct Digits {
  LuxRotations batch;
  uint32_t step;
  LuxBuffer digits;
  Modulus q{batch.shape.q};
  Gadget gadget{q, batch.shape.levels, batch.shape.base_log};
  Grid grid{batch.count, (batch.shape.k + size_t{1}) * batch.shape.N};

  LUX_INLINE void operator()(size_t row, size_t column) const {
    const size_t N = batch.shape.N, index = column & (N - 1), first = row * grid.columns + column - index;
    const uint64_t* words = items_of(batch.accumulators) + first;
    const uint32_t power = index - items_of<uint32_t>(batch.masks)[row * batch.shape.n + step];
    int64_t* out = items_of<int64_t>(digits) + first * batch.shape.levels + index;
    gadget.for_digits(q.sub(turned(q, N, power, [&](size_t j) { return words[j]; }), words[index]),
                      [&](uint32_t level, int64_t digit) { out[level * N] = digit; });
  }
};

struct Extract {
  LuxRotations batch;
  LuxBuffer output;
  Modulus q{batch.shape.q};
  Grid grid{batch.count, size_t{batch.shape.k} * batch.shape.N + 1};

  LUX_INLINE void operator()(size_t row, size_t column) const {
    const size_t N = batch.shape.N, index = column & (N - 1);
    const uint64_t* words = items_of(batch.accumulators) + row * (grid.columns - 1 + N) + column - index;
    items_of(output)[row * grid.columns + column] =
        turned(q, N, 0 - index, [&](size_t j) { return words[j]; });
  }
};

// The end of a key switch whose sum was made in parts, which are residues [count][parts][n_out + 1].
struct FinishSwitch {
  LuxSwitchKey key;
  Modulus q;
  LuxBuffer input, output;
  size_t count, parts;
  uint64_t* sums;
  Grid grid{count, key.n_out + size_t{1}};

  LUX_INLINE void operator()(size_t row, size_t column) const {
    uint64_t word =
        column == key.n_out ? q.reduce(items_of(input)[(row + 1) * (key.n_in + size_t{1}) - 1]) : 0;
    for (size_t part = 0; part < parts; ++part) {
      word = q.sub(word, sums[(row * parts + part) * grid.columns + column]);
    }
    items_of(output)[row * grid.columns + column] = word;
  }
};

// Its rows are the parts of the ciphertexts' sums. It takes the inputs from `first` to `end`, whose rows are
// the key's data. Unless `first` is 0, it adds to the sums.
struct SumRows {
  FinishSwitch job;
  size_t first = 0, end = job.key.n_in;
  Gadget gadget{job.q, job.key.levels, job.key.base_log};
  Grid grid{job.count * job.parts, job.grid.columns};

  LUX_INLINE void operator()(size_t row, size_t column) const {
    const uint64_t* mask = items_of(job.input) + row / job.parts * (job.key.n_in + size_t{1});
    uint64_t& out = job.sums[row * grid.columns + column];
    math::fhe::ProductSum sum;
    if (first != 0) sum.add(1, out);
    for (size_t i = first + row % job.parts; i < end; i += job.parts) {
      const uint64_t* words = items_of(job.key.data) + (i - first) * job.key.levels * grid.columns + column;
      gadget.for_digits(job.q.reduce(mask[i]), [&](uint32_t level, int64_t digit) {
        sum.add(job.q.reduce_signed(digit), words[level * grid.columns]);
      });
    }
    out = sum.residue(job.q);
  }
};

struct Linear {
  LuxLinearTask task;
  Grid grid{task.count, task.words};

  LUX_INLINE void operator()(size_t row, size_t column) const {
    const size_t at = row * task.words + column;
    uint64_t word = column + 1 == task.words ? task.constant : 0;
    if (task.a_weight != 0) word += task.a_weight * items_of(task.a)[at];
    if (task.b_weight != 0) word += task.b_weight * items_of(task.b)[at];
    items_of(task.output)[at] = word;
  }
};

struct Combine {
  LuxCombineTask task;
  size_t input_count = task.inputs.size / sizeof(uint64_t) / task.words;
  Grid grid{task.count, task.words};

  LUX_INLINE void operator()(size_t row, size_t column) const {
    uint64_t& out = items_of(task.output)[row * task.words + column];
    const uint64_t one = task.first_input == 0 && column + 1 == task.words ? task.one : 0;
    uint64_t sum = task.first_input == 0 ? 0 : out;
    for (size_t i = 0; i < task.width; ++i) {
      const LuxFheTerm term = items_of<LuxFheTerm>(task.terms)[row * task.width + i];
      const size_t input = term.index - task.first_input;
      const uint64_t word = term.index == LUX_FHE_ONE ? one
                            : input < input_count     ? items_of(task.inputs)[input * task.words + column]
                                                      : 0;
      sum += static_cast<uint64_t>(term.weight) * word;
    }
    out = sum;
  }
};

}  // namespace lux::fhe
