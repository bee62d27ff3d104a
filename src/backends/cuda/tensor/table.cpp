// The CUDA plugin's tensor table: each entry picks a type and calls the hpc:: kernels.
#include <bit>

#include "backends/cuda/runtime/memory.hpp"
#include "backends/cuda/runtime/queue.hpp"
#include "backends/dtype.hpp"
#include "elementwise/binary.cuh"
#include "elementwise/cast.cuh"
#include "elementwise/fill.cuh"
#include "elementwise/transpose.cuh"
#include "elementwise/unary.cuh"
#include "gemm/matmul.cuh"
#include "reduction/layernorm.cuh"
#include "reduction/reduce.cuh"
#include "reduction/rmsnorm.cuh"
#include "reduction/softmax.cuh"

namespace lux::cuda {
namespace {

using hpc::elementwise::Binary;
using hpc::elementwise::Unary;
using hpc::reduction::Reduction;
using std::type_identity;
using Types = Dtypes<__half, __nv_bfloat16>;

// The kernels' enumerations and layouts mirror the ABI's, so they convert by a cast.
static_assert(static_cast<Unary>(LUX_UNARY_GELU) == Unary::Gelu);
static_assert(static_cast<Binary>(LUX_BINARY_DIV) == Binary::Div);
static_assert(static_cast<Reduction>(LUX_REDUCE_MIN) == Reduction::Min);

class Pool : public hpc::Allocator {
 public:
  explicit Pool(const LuxQueue& queue) : device_(queue.device) {}

  void* allocate(size_t bytes, cudaStream_t stream) const override {
    return cuda::allocate(device_, stream, bytes);
  }
  void release(void* data, cudaStream_t stream) const noexcept override {
    cuda::release(device_, stream, data);
  }

 private:
  Device& device_;
};

template <class T>
const T* as(const void* data) {
  return static_cast<const T*>(data);
}

template <class T>
T* as(void* data) {
  return static_cast<T*>(data);
}

void fill(LuxQueue& queue, size_t element_size, uint64_t bits, void* out, int64_t count) {
  with_word(element_size, [&]<class T>(type_identity<T>) {
    hpc::elementwise::fill(static_cast<T>(bits), as<T>(out), count, queue.stream);
  });
}

void cast(LuxQueue& queue, LuxDtype from, LuxDtype to, const void* in, void* out, int64_t count) {
  Types::all(from, [&]<class From>(type_identity<From>) {
    Types::all(to, [&]<class To>(type_identity<To>) {
      hpc::elementwise::cast(as<From>(in), as<To>(out), count, queue.stream);
    });
  });
}

void unary(LuxQueue& queue, LuxUnary op, LuxDtype dtype, const void* in, void* out, int64_t count) {
  Types::numbers(dtype, [&]<class T>(type_identity<T>) {
    hpc::elementwise::unary(static_cast<Unary>(op), as<T>(in), as<T>(out), count, queue.stream);
  });
}

void binary(LuxQueue& queue, LuxBinary op, LuxDtype dtype, const void* a, const void* b, void* out,
            const LuxBroadcast* layout) {
  Types::numbers(dtype, [&]<class T>(type_identity<T>) {
    hpc::elementwise::binary(static_cast<Binary>(op), as<T>(a), as<T>(b), as<T>(out),
                             std::bit_cast<hpc::Broadcast>(*layout), queue.stream);
  });
}

void matmul(LuxQueue& queue, LuxDtype dtype, const void* a, const void* b, void* out, int64_t m, int64_t n,
            int64_t k, const LuxBroadcast* batch) {
  Types::numbers(dtype, [&]<class T>(type_identity<T>) {
    hpc::gemm::matmul(as<T>(a), as<T>(b), as<T>(out), {m, n, k}, std::bit_cast<hpc::Broadcast>(*batch),
                      queue.stream, Pool(queue));
  });
}

void reduce(LuxQueue& queue, LuxReduction op, LuxDtype from, LuxDtype to, const void* in, void* out,
            LuxAxis axis) {
  Types::numbers(from, [&]<class From>(type_identity<From>) {
    Types::numbers(to, [&]<class To>(type_identity<To>) {
      if constexpr (hpc::reduction::Reducible<From, To>) {
        hpc::reduction::reduce(static_cast<Reduction>(op), as<From>(in), as<To>(out),
                               std::bit_cast<hpc::Axis>(axis), queue.stream, Pool(queue));
      } else {
        fail(LUX_ERROR_INVALID_ARGUMENT, "dtype ", from, " does not reduce to dtype ", to);
      }
    });
  });
}

void softmax(LuxQueue& queue, bool logarithm, LuxDtype dtype, const void* in, void* out, LuxAxis axis) {
  Types::floats(dtype, [&]<class T>(type_identity<T>) {
    const auto function = logarithm ? hpc::reduction::log_softmax<T> : hpc::reduction::softmax<T>;
    function(as<T>(in), as<T>(out), std::bit_cast<hpc::Axis>(axis), queue.stream, Pool(queue));
  });
}

void norm(LuxQueue& queue, LuxNorm kind, LuxDtype dtype, const void* in, const void* gamma, const void* beta,
          void* out, int64_t rows, int64_t length, float eps) {
  Types::floats(dtype, [&]<class T>(type_identity<T>) {
    if (kind == LUX_NORM_LAYER) {
      hpc::reduction::layer_norm(as<T>(in), as<T>(gamma), as<T>(beta), as<T>(out), rows, length, eps,
                                 queue.stream, Pool(queue));
    } else {
      hpc::reduction::rms_norm(as<T>(in), as<T>(gamma), as<T>(out), rows, length, eps, queue.stream,
                               Pool(queue));
    }
  });
}

void transpose(LuxQueue& queue, size_t element_size, const void* in, void* out, const LuxShape* shape) {
  with_word(element_size, [&]<class T>(type_identity<T>) {
    hpc::elementwise::reverse_axes(as<T>(in), as<T>(out), std::bit_cast<hpc::Shape>(*shape), queue.stream);
  });
}

// Loading a kernel or cuBLASLt takes device memory from outside the pool, and can run out of it too.
template <auto Function>
struct Translated;

template <class... Args, void (*Function)(LuxQueue&, Args...)>
struct Translated<Function> {
  static void call(LuxQueue& queue, Args... args) {
    try {
      Function(queue, args...);
    } catch (const hpc::OutOfMemory& error) {
      fail(LUX_ERROR_OUT_OF_MEMORY, error.what());
    }
  }
};

template <auto Function>
constexpr auto kernel_entry = queue_entry<&Translated<Function>::call>;

}  // namespace

extern constinit const LuxTensorOps tensor_ops{
    .size = sizeof(LuxTensorOps),
    .fill = kernel_entry<fill>,
    .cast = kernel_entry<cast>,
    .unary = kernel_entry<unary>,
    .binary = kernel_entry<binary>,
    .matmul = kernel_entry<matmul>,
    .reduce = kernel_entry<reduce>,
    .softmax = kernel_entry<softmax>,
    .norm = kernel_entry<norm>,
    .transpose = kernel_entry<transpose>,
};

}  // namespace lux::cuda
