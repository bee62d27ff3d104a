// Layer and RMS norm. The variance is the corrected two-pass one: the deviations from a first mean are summed
// along with their squares, and so reveal that mean's rounding error.
#include "reduction/norm.cuh"

#include "kernels/reduction/resident.cuh"
#include "reduction/layernorm.cuh"
#include "reduction/rmsnorm.cuh"

namespace hpc::reduction {
namespace {

using namespace detail;

struct alignas(8) Moments {
  float sum, squares;

  __device__ Moments operator+(Moments other) const { return {sum + other.sum, squares + other.squares}; }
};

// The moments of `count` elements about a value near their mean.
struct alignas(16) Spread {
  float count, centre;
  Moments moments;

  __device__ Moments about(float other) const {
    const float shift = centre - other, sum = fmaf(count, shift, moments.sum);
    return {sum, fmaf(shift, sum + moments.sum, moments.squares)};
  }

  // Swapping the two changes no bit, so all lanes of a merge agree.
  __device__ Spread operator+(Spread other) const {
    const float total = count + other.count, share = __fdividef(1, total);
    const float weighted = __fmul_rn(count * share, centre) + __fmul_rn(other.count * share, other.centre);
    const float common = centre == other.centre ? centre : weighted;
    return {total, common, about(common) + other.about(common)};
  }
};

// Writes (x - mean - error) / sqrt(variance + eps) * gamma + beta, or without Centered just the scaled x.
template <bool Centered, class Part, class T, int Packs>
__device__ void store_normalized(const Part& part, Pack<T> (&packs)[Packs], T* output, const Norm<T>& norm,
                                 float mean, float error, float variance) {
  const float scale = rsqrtf(lux::math::relu(variance) + norm.eps);
  const float offset = -error * scale;  // Its rounding does not show in 16 bits.
  // No load may pass a store, so a few packs' parameters are loaded at once.
  constexpr int kAtOnce = std::min(Packs, Part::kAligned && !Centered ? 4 : 2);
#pragma unroll
  for (int first = 0; first < Packs; first += kAtOnce) {
    Pack<T> gamma[kAtOnce], beta[kAtOnce];
    if (norm.gamma != nullptr) {
      part.load_shared(norm.gamma, first, gamma);
    } else {
#pragma unroll
      for (Pack<T>& pack : gamma) pack = Pack<T>::of([](int) { return 1.0F; });
    }
    if (Centered && norm.beta != nullptr) part.load_shared(norm.beta, first, beta);
#pragma unroll
    for (int p = 0; p < kAtOnce; ++p) {
      packs[first + p].keep_packed();
      part.store(output, first + p, Pack<T>::of([&](int i) {
                   const float x = packs[first + p].wide(i);
                   if (!Centered) return x * scale * gamma[p].wide(i);
                   const float scaled =
                       Float16<T> ? fmaf(x - mean, scale, offset) : (x - mean - error) * scale;
                   return fmaf(scaled, gamma[p].wide(i), beta[p].wide(i));
                 }));
    }
  }
}

// Of a group. Its centre is the mean of the first packs. For 16-bit elements, which have few instructions to
// spare, those are a quarter of them, and so within two standard deviations of the mean of all.
template <class Rows, class T, int Packs>
__device__ Spread spread_of(const Rows& tiling, const typename Rows::Part& part, Pack<T> (&packs)[Packs]) {
  constexpr int N = kPack<T>, kSampled = Float16<T> ? N : Packs * N;
  const int count = tiling.held(part);
  const float sum = merge_pairwise<Sum<float>, kSampled>([&](int v) { return packs[v / N].wide(v % N); });
  const float centre = merge_group<Sum<float>>(sum) / static_cast<float>(min(count, kSampled * blockDim.x));
  const auto moments = [&](const auto& has) {
    return merge_pairwise<Sum<Moments>, Packs>([&](int p) {
      packs[p].keep_packed();
      Moments total{};
#pragma unroll
      for (int i = 0; i < N; ++i) {
        const float deviation = packs[p].wide(i) - (has(p, i) ? centre : 0);
        total = {total.sum + deviation, fmaf(deviation, deviation, total.squares)};
      }
      return total;
    });
  };
  const Moments mine = part.whole() ? moments([&](int p, int) { return part.count(p) > 0; })
                                    : moments([&](int p, int i) { return i < part.count(p); });
  return {static_cast<float>(count), centre, merge_group<Sum<Moments>>(mine)};
}

// Of a group.
template <class T, int Packs>
__device__ float sum_squares(const Pack<T> (&packs)[Packs]) {
  return merge_group<Sum<float>>(merge_pairwise<Sum<float>, Packs>([&](int p) {
    float sum = 0;
#pragma unroll
    for (int i = 0; i < kPack<T>; ++i) sum = fmaf(packs[p].wide(i), packs[p].wide(i), sum);
    return sum;
  }));
}

// 16-bit elements stay packed, which makes room for more blocks.
template <class T>
constexpr int kRegisters = Float16<T> ? 48 : kRowRegisters;

template <class T, class Rows>
__global__ __maxnreg__(kRegisters<T>) void layer_norm_kernel(Rows tiling, RowMerge<Sum<Spread>> merge,
                                                             const T* input, T* output, Norm<T> norm) {
  const auto part = tiling.begin(merge, input);
  tiling.prefetch_shared(part, norm.gamma);
  tiling.prefetch_shared(part, norm.beta);
  Pack<T> packs[Rows::kPacks];
  part.load(input, packs);
  const auto row = merge([&] {
    const Spread spread = spread_of(tiling, part, packs);
    tiling.look_ahead(part, merge, input);
    return spread;
  });
  if (!row) return;
  const float error = row->moments.sum / row->count;
  store_normalized<true>(part, packs, output, norm, row->centre, error,
                         fmaf(-error, error, row->moments.squares / row->count));
}

template <class T, class Rows>
__global__ __maxnreg__(kRegisters<T>) void rms_norm_kernel(Rows tiling, RowMerge<Sum<float>> merge,
                                                           const T* input, T* output, Norm<T> norm,
                                                           float length) {
  const auto part = tiling.begin(merge, input);
  tiling.prefetch_shared(part, norm.gamma);
  Pack<T> packs[Rows::kPacks];
  part.load(input, packs);
  const auto squares = merge([&] {
    const float of_group = sum_squares(packs);
    tiling.look_ahead(part, merge, input);
    return of_group;
  });
  if (squares) store_normalized<false>(part, packs, output, norm, 0, 0, *squares / length);
}

template <class T, class Rows>
__global__ __maxnreg__(kRowRegisters) void add_norm_kernel(Rows tiling, RowMerge<Sum<float>> merge,
                                                           const T* input, const T* residual, T* sum,
                                                           T* output, Norm<T> norm, float length) {
  const bool added = merge.of_row != nullptr;  // by the first of two launches
  const T* first = added ? sum : input;
  const auto part = tiling.begin(merge, first);
  tiling.prefetch_shared(part, norm.gamma);
  Pack<T> packs[Rows::kPacks], residuals[Rows::kPacks];
  part.load(first, packs);
  if (!added) {
    part.load(residual, residuals);
#pragma unroll
    for (int p = 0; p < Rows::kPacks; ++p) {
      packs[p] = Pack<T>::of([&](int i) { return packs[p].wide(i) + residuals[p].wide(i); });
      part.store(sum, p, packs[p]);
    }
  }
  const auto squares = merge([&] {
    const float of_group = sum_squares(packs);
    tiling.look_ahead(part, merge, input, residual);
    return of_group;
  });
  if (squares) store_normalized<false>(part, packs, output, norm, 0, 0, *squares / length);
}

Axis checked_rows(const Arguments& check, const void* input, const void* output, int64_t batch,
                  int64_t hidden_size, float eps) {
  check.pointer("input", input);
  check.pointer("output", output);
  const Axis axis{batch, hidden_size, 1};
  check.sizes("batch by hidden_size", axis);
  check.require(eps >= 0, "eps", "must be at least 0");
  return axis;
}

}  // namespace

template <Float T>
void normalize(const Norm<T>& norm, const T* input, T* output, int64_t batch, int64_t hidden_size,
               cudaStream_t stream, const Allocator& allocator) {
  const Arguments check(norm.centered ? "layer_norm" : "rms_norm");
  const Axis axis = checked_rows(check, input, output, batch, hidden_size, norm.eps);
  check.require(norm.centered || norm.beta == nullptr, "beta", "must be null");
  with_resident_rows<T>(axis, {input, output, norm.gamma, norm.beta}, [&]<class Rows>(Rows tiling) {
    if (norm.centered)
      return tiling.launch(layer_norm_kernel<T, Rows>, stream, allocator, input, output, norm);
    tiling.launch(rms_norm_kernel<T, Rows>, stream, allocator, input, output, norm,
                  static_cast<float>(hidden_size));
  });
}

template <Float T>
void layer_norm(const T* input, const T* gamma, const T* beta, T* output, int64_t batch, int64_t hidden_size,
                float eps, cudaStream_t stream, const Allocator& allocator) {
  const Arguments check("layer_norm");
  check.pointer("gamma", gamma);
  check.pointer("beta", beta);
  normalize<T>({true, gamma, beta, eps}, input, output, batch, hidden_size, stream, allocator);
}

template <Float T>
void rms_norm(const T* input, const T* gamma, T* output, int64_t batch, int64_t hidden_size, float eps,
              cudaStream_t stream, const Allocator& allocator) {
  Arguments("rms_norm").pointer("gamma", gamma);
  normalize<T>({false, gamma, nullptr, eps}, input, output, batch, hidden_size, stream, allocator);
}

template <Float T>
void add_rms_norm(const T* input, const T* residual, const T* gamma, T* sum, T* output, int64_t batch,
                  int64_t hidden_size, float eps, cudaStream_t stream, const Allocator& allocator) {
  const Arguments check("add_rms_norm");
  check.pointer("residual", residual);
  check.pointer("sum", sum);
  check.require(sum != output, "sum", "may not be output");
  const Axis axis = checked_rows(check, input, output, batch, hidden_size, eps);
  const Norm<T> norm{false, gamma, nullptr, eps};
  with_resident_rows<T, 4 * kPack<T>>(
      axis, {input, residual, gamma, sum, output}, [&]<class Rows>(Rows tiling) {
        tiling.launch(add_norm_kernel<T, Rows>, stream, allocator, input, residual, sum, output, norm,
                      static_cast<float>(hidden_size));
      });
}

#define HPC_NORMS(T)                                                                                       \
  template void normalize(const Norm<T>&, const T*, T*, int64_t, int64_t, cudaStream_t, const Allocator&); \
  template void layer_norm(const T*, const T*, const T*, T*, int64_t, int64_t, float, cudaStream_t,        \
                           const Allocator&);                                                              \
  template void rms_norm(const T*, const T*, T*, int64_t, int64_t, float, cudaStream_t, const Allocator&); \
  template void add_rms_norm(const T*, const T*, const T*, T*, T*, int64_t, int64_t, float, cudaStream_t,  \
                             const Allocator&);
HPC_EACH_FLOAT(HPC_NORMS)

}  // namespace hpc::reduction
