#include "attention/rope.cuh"

#include "kernels/common/enqueue.cuh"
#include "kernels/common/index.cuh"
#include "kernels/common/launch.cuh"
#include "kernels/common/pack.cuh"

namespace hpc::attention {
namespace {

using namespace detail;

// Whole heads, as rows of head_dim.
template <class T>
struct Heads {
  const T* input;
  T* output;
  int64_t rows;
};

struct Angles {
  const float *cos, *sin;
  int64_t seq_len, pairs;
};

// A thread rotates the same pack of pairs in this many heads. For 16-bit elements, one head would read as
// many bytes of the caches as of itself.
template <class T>
constexpr int kHeads = Float16<T> ? 2 : 1;

template <class T>
__global__ __launch_bounds__(kBlock, 4) void rope_kernel(Heads<T> first, Heads<T> second, Angles angles,
                                                         Divisor packs_in_row, Divisor positions) {
  constexpr int N = kPack<T>, F = kPack<float>, kPacks = 2 * kHeads<T>;
  Divisor::Result at = packs_in_row.divide(thread_index());
  if constexpr (kHeads<T> == 1) {
    if (at.quotient >= first.rows) {
      at.quotient -= first.rows;
      first = second;
    }
    const int64_t dim = 2 * angles.pairs;
    if (threadIdx.x == 0)
      prefetch_range(first.input + at.quotient * dim,
                     at_most((first.rows - at.quotient) * dim, 2 * N * kBlock));
  }
  await_stream();
  if (at.quotient >= first.rows) return;
  const int64_t column = at.remainder * N;
  const int width = at_most(angles.pairs - column, N);
  // Packs 0 and 1 are the x and the y of the first head, and 2 and 3 those of the second.
  const auto offset = [&](int p) { return (2 * at.quotient + p % 2) * angles.pairs + column; };
  const auto count = [&](int p) { return p < 2 || at.quotient < second.rows ? width : 0; };
  Pack<T> packs[kPacks];
  Pack<T>::load(packs, [&](int p) { return (p < 2 ? first.input : second.input) + offset(p); }, count);

  const int64_t angle = positions.divide(at.quotient).remainder * angles.pairs + column;
  Pack<float> cache[2 * N / F];
  Pack<float>::load(
      cache, [&](int p) { return (p % 2 == 0 ? angles.cos : angles.sin) + angle + p / 2 * F; },
      [&](int p) { return width - p / 2 * F; });
#pragma unroll
  for (int p = 0; p < kPacks; ++p) {
    Pack<T>::of([&](int i) {
      const float cos = cache[i / F * 2][i % F], sin = cache[i / F * 2 + 1][i % F];
      return fmaf(packs[p ^ 1].wide(i), p % 2 == 0 ? -sin : sin, packs[p].wide(i) * cos);
    }).store((p < 2 ? first.output : second.output) + offset(p), count(p));
  }
}

Angles checked_angles(const Arguments& check, const Shape& shape, const float* cos, const float* sin) {
  check.pointer("cos_cache", cos);
  check.pointer("sin_cache", sin);
  check.sizes("batch by num_heads by seq_len by head_dim", shape);
  check.require(shape.dims[3] % 2 == 0, "head_dim", "must be even");
  return {cos, sin, shape.dims[2], shape.dims[3] / 2};
}

// `second` has no more rows than `first`.
template <class T>
void rotate(Heads<T> first, Heads<T> second, Angles angles, cudaStream_t stream) {
  const Divisor packs_in_row(divide_up(angles.pairs, kPack<T>));
  const int64_t rows = kHeads<T> == 1 ? first.rows + second.rows : first.rows;
  enqueue(rope_kernel<T>, {grid_for(rows * packs_in_row.value(), kBlock), kBlock}, stream, first, second,
          angles, packs_in_row, Divisor(angles.seq_len));
}

}  // namespace

template <Float T>
void apply_rope(T* query, T* key, int64_t batch, int64_t num_heads, int64_t seq_len, int64_t head_dim,
                const float* cos_cache, const float* sin_cache, cudaStream_t stream) {
  const Arguments check("apply_rope");
  check.pointer("query", query);
  check.pointer("key", key);
  check.require(key != query, "key", "is the same array as query");
  const Angles angles =
      checked_angles(check, {4, {batch, num_heads, seq_len, head_dim}}, cos_cache, sin_cache);
  const int64_t rows = batch * num_heads * seq_len;
  rotate<T>({query, query, rows}, {key, key, rows}, angles, stream);
}

template <Float T>
void rope(const T* input, T* output, int64_t batch, int64_t num_heads, int64_t seq_len, int64_t head_dim,
          const float* cos_cache, const float* sin_cache, cudaStream_t stream) {
  const Arguments check("rope");
  check.pointer("input", input);
  check.pointer("output", output);
  const Angles angles =
      checked_angles(check, {4, {batch, num_heads, seq_len, head_dim}}, cos_cache, sin_cache);
  const int64_t heads = batch * num_heads, rows = divide_up(heads, 2) * seq_len, skip = rows * head_dim;
  rotate<T>({input, output, rows}, {input + skip, output + skip, heads / 2 * seq_len}, angles, stream);
}

#define HPC_ROPE(T)                                                                                \
  template void apply_rope(T*, T*, int64_t, int64_t, int64_t, int64_t, const float*, const float*, \
                           cudaStream_t);                                                          \
  template void rope(const T*, T*, int64_t, int64_t, int64_t, int64_t, const float*, const float*, \
                     cudaStream_t);
HPC_EACH_FLOAT(HPC_ROPE)

}  // namespace hpc::attention
