// Layer and RMS norm. The variance is the corrected two-pass one: the deviations from a first mean are summed
// along with their squares, and so reveal that mean's rounding error. A row that fits in registers is read
// once.
#include "reduction/norm.cuh"

#include "elementwise/binary.cuh"
#include "kernels/reduction/fold.cuh"
#include "kernels/reduction/resident.cuh"
#include "reduction/layernorm.cuh"
#include "reduction/reduce.cuh"
#include "reduction/rmsnorm.cuh"

namespace hpc::reduction {
namespace {

using namespace detail;

struct alignas(8) Moments {
  float sum, squares;

  __device__ static Moments of(float deviation) { return {deviation, __fmul_rn(deviation, deviation)}; }
  __device__ Moments operator+(Moments other) const { return {sum + other.sum, squares + other.squares}; }
};

struct Deviation {
  const float* means;  // null for deviations from 0

  template <class T>
  __device__ Moments operator()(T element, int64_t row) const {
    return Moments::of(widen(element) - (means != nullptr ? means[row] : 0));
  }
};

// Writes (x - mean - error) / sqrt(variance + eps) * gamma + beta, or without Centered just the scaled x.
template <bool Centered, class Part, class T, int Packs>
__device__ void store_normalized(const Part& part, Pack<T> (&packs)[Packs], T* output, const Norm<T>& norm,
                                 float mean, float error, float variance) {
  const float scale = rsqrtf(lux::math::relu(variance) + norm.eps);
#pragma unroll
  for (int p = 0; p < Packs; ++p) {
    const auto load_or = [&](const T* vector, float absent) {
      return vector != nullptr ? part.load_shared(vector, p) : Pack<T>::of([&](int) { return absent; });
    };
    const Pack<T> gamma = load_or(norm.gamma, 1), beta = load_or(Centered ? norm.beta : nullptr, 0);
    packs[p].keep_packed();
    part.store(output, p, Pack<T>::of([&](int i) {
                 const float x = widen(packs[p][i]);
                 if (!Centered) return x * scale * widen(gamma[i]);
                 return fmaf((x - mean - error) * scale, widen(gamma[i]), widen(beta[i]));
               }));
  }
}

template <class T, int Packs>
__device__ float sum_squares(const Pack<T> (&packs)[Packs]) {
  return merge_row<Sum<float>>(merge_pairwise<Sum<float>, Packs>([&](int p) {
    float sum = 0;
#pragma unroll
    for (int i = 0; i < kPack<T>; ++i) sum = fmaf(widen(packs[p][i]), widen(packs[p][i]), sum);
    return sum;
  }));
}

// 16-bit elements stay packed, which makes room for more blocks.
template <class T, class Rows>
constexpr int kRegisters = Float16<T> && Rows::kAligned ? 40 : kRowRegisters;

// `means` and `moments` are null if the rows are whole.
template <bool Centered, class T, class Rows>
__global__ __maxnreg__((kRegisters<T, Rows>)) void norm_kernel(const T* input, T* output, Rows tiling,
                                                               Norm<T> norm, float length, const float* means,
                                                               const Moments* moments) {
  const auto part = tiling.begin(input);
  Pack<T> packs[Rows::kPacks];
  part.load(input, packs);
  if constexpr (Centered) {
    const auto x = [&](int v) { return widen(packs[v / Rows::N][v % Rows::N]); };
    const float mean = means != nullptr
                           ? means[part.row]
                           : merge_row<Sum<float>>(merge_pairwise<Sum<float>, Rows::kValues>(x)) / length;
#pragma unroll
    for (Pack<T>& pack : packs) pack.keep_packed();
    const auto deviation = [&](int v) { return Moments::of(x(v) - (part.has(v) ? mean : 0)); };
    const Moments total =
        moments != nullptr ? moments[part.row]
                           : merge_row<Sum<Moments>>(merge_pairwise<Sum<Moments>, Rows::kValues>(deviation));
    const float error = total.sum / length;
    store_normalized<true>(part, packs, output, norm, mean, error,
                           fmaf(-error, error, total.squares / length));
  } else {
    const float squares = moments != nullptr ? moments[part.row].squares : sum_squares(packs);
    store_normalized<false>(part, packs, output, norm, 0, 0, squares / length);
  }
}

template <class T, class Rows>
__global__ __maxnreg__(kRowRegisters) void add_norm_kernel(const T* input, const T* residual, T* sum,
                                                           T* output, Rows tiling, Norm<T> norm,
                                                           float length) {
  const auto part = tiling.begin(input);
  Pack<T> packs[Rows::kPacks], residuals[Rows::kPacks];
  part.load(input, packs);
  part.load(residual, residuals);
#pragma unroll
  for (int p = 0; p < Rows::kPacks; ++p) {
    packs[p] = Pack<T>::of([&](int i) { return widen(packs[p][i]) + widen(residuals[p][i]); });
    part.store(sum, p, packs[p]);
  }
  store_normalized<false>(part, packs, output, norm, 0, 0, sum_squares(packs) / length);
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
    const int64_t long_rows = tiling.whole() ? 0 : batch;
    const Workspace<float> means(norm.centered ? long_rows : 0, stream, allocator);
    const Workspace<Moments> moments(long_rows, stream, allocator);
    if (means.data() != nullptr) reduce(Reduction::Mean, input, means.data(), axis, stream, allocator);
    if (moments.data() != nullptr) {
      fold<Sum<Moments>, true>(input, axis, Deviation{means.data()}, StoreAt<Moments>{moments.data()}, stream,
                               allocator);
    }
    enqueue(norm.centered ? norm_kernel<true, T, Rows> : norm_kernel<false, T, Rows>, tiling.shape(), stream,
            input, output, tiling, norm, static_cast<float>(hidden_size), means.data(), moments.data());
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
        if (tiling.whole()) {
          return enqueue(add_norm_kernel<T, Rows>, tiling.shape(), stream, input, residual, sum, output,
                         tiling, norm, static_cast<float>(hidden_size));
        }
        const Broadcast flat{{1, {batch * hidden_size}}, {1}, {1}};
        elementwise::binary(elementwise::Binary::Add, input, residual, sum, flat, stream);
        normalize(norm, sum, output, batch, hidden_size, stream, allocator);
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
