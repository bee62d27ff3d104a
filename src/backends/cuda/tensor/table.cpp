// The CUDA plugin's tensor table: each entry picks a type and calls the hpc:: kernels.
#include <bit>

#include "attention/flash_attention.cuh"
#include "attention/rope.cuh"
#include "attention/topk.cuh"
#include "backends/cuda/runtime/memory.hpp"
#include "backends/cuda/runtime/queue.hpp"
#include "backends/dtype.hpp"
#include "convolution/conv_implicit_gemm.cuh"
#include "elementwise/binary.cuh"
#include "elementwise/cast.cuh"
#include "elementwise/fill.cuh"
#include "elementwise/fused.cuh"
#include "elementwise/transpose.cuh"
#include "elementwise/unary.cuh"
#include "gemm/matmul.cuh"
#include "quantization/int8_quant.cuh"
#include "reduction/norm.cuh"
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
    try {
      return cuda::allocate(device_, stream, bytes);
    } catch (const Error& error) {
      if (error.code() == LUX_ERROR_OUT_OF_MEMORY) throw hpc::OutOfMemory(error.what());
      throw;
    }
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
    auto function = hpc::reduction::log_softmax<T>;
    if (!logarithm) function = hpc::reduction::softmax<T>;
    function(as<T>(in), as<T>(out), std::bit_cast<hpc::Axis>(axis), queue.stream, Pool(queue));
  });
}

void norm(LuxQueue& queue, LuxNorm kind, LuxDtype dtype, const void* in, const void* gamma, const void* beta,
          void* out, int64_t rows, int64_t length, float eps) {
  Types::floats(dtype, [&]<class T>(type_identity<T>) {
    hpc::reduction::normalize<T>({kind == LUX_NORM_LAYER, as<T>(gamma), as<T>(beta), eps}, as<T>(in),
                                 as<T>(out), rows, length, queue.stream, Pool(queue));
  });
}

void transpose(LuxQueue& queue, size_t element_size, const void* in, void* out, const LuxShape* shape) {
  with_word(element_size, [&]<class T>(type_identity<T>) {
    hpc::elementwise::reverse_axes(as<T>(in), as<T>(out), std::bit_cast<hpc::Shape>(*shape), queue.stream);
  });
}

void topk(LuxQueue& queue, LuxDtype dtype, const void* in, void* values, int32_t* indices, int64_t rows,
          int64_t length, int64_t k) {
  Types::floats(dtype, [&]<class T>(type_identity<T>) {
    hpc::attention::topk(as<T>(in), as<T>(values), indices, rows, length, k, queue.stream, Pool(queue));
  });
}

void rope(LuxQueue& queue, LuxDtype dtype, const void* in, const float* cos, const float* sin, void* out,
          LuxAxis heads) {
  Types::floats(dtype, [&]<class T>(type_identity<T>) {
    hpc::attention::rope(as<T>(in), as<T>(out), 1, heads.outer, heads.length, heads.inner, cos, sin,
                         queue.stream);
  });
}

void quantize_int8(LuxQueue& queue, LuxDtype dtype, const void* in, int8_t* out, float* scale, int64_t rows,
                   int64_t length) {
  Types::floats(dtype, [&]<class T>(type_identity<T>) {
    hpc::quantization::quantize_int8(as<T>(in), out, scale, rows, length, queue.stream, Pool(queue));
  });
}

void dequantize_int8(LuxQueue& queue, LuxDtype dtype, const int8_t* in, const float* scale, void* out,
                     int64_t rows, int64_t length) {
  Types::floats(dtype, [&]<class T>(type_identity<T>) {
    hpc::quantization::dequantize_int8(in, scale, as<T>(out), rows, length, queue.stream);
  });
}

void add_rms_norm(LuxQueue& queue, LuxDtype dtype, const void* in, const void* residual, const void* gamma,
                  void* sum, void* out, int64_t rows, int64_t length, float eps) {
  Types::floats(dtype, [&]<class T>(type_identity<T>) {
    hpc::reduction::add_rms_norm(as<T>(in), as<T>(residual), as<T>(gamma), as<T>(sum), as<T>(out), rows,
                                 length, eps, queue.stream, Pool(queue));
  });
}

void swiglu(LuxQueue& queue, LuxDtype dtype, const void* gate, const void* up, void* out, int64_t count) {
  Types::floats(dtype, [&]<class T>(type_identity<T>) {
    hpc::elementwise::swiglu(as<T>(gate), as<T>(up), as<T>(out), count, queue.stream);
  });
}

void bias_gelu(LuxQueue& queue, LuxDtype dtype, const void* in, const void* bias, void* out, int64_t rows,
               int64_t length) {
  Types::floats(dtype, [&]<class T>(type_identity<T>) {
    hpc::elementwise::bias_gelu(as<T>(in), as<T>(bias), as<T>(out), rows, length, queue.stream);
  });
}

void conv2d(LuxQueue& queue, LuxDtype dtype, const void* input, const void* weight, void* out,
            const LuxConvolution* shape) {
  const auto params = [](auto... values) {
    return hpc::convolution::ConvParams{static_cast<int>(values)...};
  };
  const auto& [batch, in_channels, out_channels, y, x] = *shape;
  const auto p = params(batch, in_channels, out_channels, y.in, x.in, y.kernel, x.kernel, y.stride, x.stride,
                        y.padding, x.padding, y.dilation, x.dilation);
  Types::floats(dtype, [&]<class T>(type_identity<T>) {
    hpc::convolution::conv2d_implicit_gemm(as<T>(input), as<T>(weight), as<T>(out), p, queue.stream,
                                           Pool(queue));
  });
}

void attention(LuxQueue& queue, LuxDtype dtype, const void* q, const void* k, const void* v, void* out,
               const LuxAttention* shape) {
  const hpc::attention::FlashAttnConfig config{.batch_size = static_cast<int>(shape->batch),
                                               .num_heads = static_cast<int>(shape->heads),
                                               .seq_len = static_cast<int>(shape->queries),
                                               .head_dim = static_cast<int>(shape->dim),
                                               .scale = shape->scale,
                                               .causal = shape->causal,
                                               .num_kv_heads = static_cast<int>(shape->key_heads),
                                               .kv_len = static_cast<int>(shape->keys)};
  Types::floats(dtype, [&]<class T>(type_identity<T>) {
    hpc::attention::flash_attention_forward(as<T>(q), as<T>(k), as<T>(v), as<T>(out), config, queue.stream,
                                            Pool(queue));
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
    .topk = kernel_entry<topk>,
    .rope = kernel_entry<rope>,
    .quantize_int8 = kernel_entry<quantize_int8>,
    .dequantize_int8 = kernel_entry<dequantize_int8>,
    .add_rms_norm = kernel_entry<add_rms_norm>,
    .swiglu = kernel_entry<swiglu>,
    .bias_gelu = kernel_entry<bias_gelu>,
    .conv2d = kernel_entry<conv2d>,
    .attention = kernel_entry<attention>,
};

}  // namespace lux::cuda
