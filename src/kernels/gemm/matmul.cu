#include "gemm/matmul.cuh"

#include <algorithm>

#include "kernels/gemm/best.cuh"
#include "kernels/gemm/tiled.cuh"

namespace hpc::gemm {
namespace {

using namespace detail;

// cuBLASLt takes one batch axis: it gets the longest, once for each index of the others.
template <Float T>
void multiply_floats(const T* a, const T* b, T* c, Product product, const Broadcast& batch, int64_t count,
                     cudaStream_t stream, const Allocator& allocator) {
  const auto [m, n, k] = product;
  const int64_t* dims = batch.shape.dims;
  const auto longest = std::max_element(dims, dims + batch.shape.ndim) - dims;
  for (int64_t index = 0; index < count / dims[longest]; ++index) {
    StridedBatch line{};
    int64_t rest = index, a_at = 0, b_at = 0, c_at = 0, c_stride = m * n;
    for (int d = batch.shape.ndim - 1; d >= 0; c_stride *= dims[d--]) {
      const int64_t a_stride = batch.a_strides[d] * m * k, b_stride = batch.b_strides[d] * k * n;
      if (d == longest) {
        line = {dims[d], a_stride, b_stride, c_stride};
        continue;
      }
      const int64_t position = rest % dims[d];
      rest /= dims[d];
      a_at += position * a_stride;
      b_at += position * b_stride;
      c_at += position * c_stride;
    }
    for (int64_t first = 0; first < dims[longest]; first += kCublasLargestBatch) {
      line.count = std::min(kCublasLargestBatch, dims[longest] - first);
      const Output<T> out{c + c_at + first * line.c_stride, m, n, 1, 0};
      best_gemm<T>({a + a_at + first * line.a_stride, b + b_at + first * line.b_stride, out, k}, line, stream,
                   allocator);
    }
  }
}

}  // namespace

template <Number T>
void matmul(const T* a, const T* b, T* c, Product product, const Broadcast& batch, cudaStream_t stream,
            const Allocator& allocator) {
  const Arguments check("matmul");
  check.pointer("a", a);
  check.pointer("b", b);
  check.pointer("c", c);
  const auto [m, n, k] = product;
  const int64_t count = check.sizes("batch", batch.shape);
  for (const Axis matrices : {Axis{count, m, n}, Axis{1, m, k}, Axis{1, k, n}})
    check.sizes("product", matrices);

  if constexpr (Float<T>) {
    if (std::max({m, n, k}) > kCublasLongestSide)
      return tiled_matmul(a, b, c, product, batch, stream, allocator);
    multiply_floats(a, b, c, product, batch, count, stream, allocator);
  } else {
    using Unsigned = std::make_unsigned_t<T>;  // It wraps to the same bits.
    tiled_matmul(reinterpret_cast<const Unsigned*>(a), reinterpret_cast<const Unsigned*>(b),
                 reinterpret_cast<Unsigned*>(c), product, batch, stream, allocator);
  }
}

#define HPC_MATMUL(T) \
  template void matmul(const T*, const T*, T*, Product, const Broadcast&, cudaStream_t, const Allocator&);
HPC_EACH_NUMBER(HPC_MATMUL)

}  // namespace hpc::gemm
