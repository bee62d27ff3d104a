#include "reduction/reduce.cuh"

#include "kernels/reduction/fold.cuh"

namespace hpc::reduction {
namespace {

using namespace detail;

// Writes results in a type that is chosen at run time, so that the output types share their kernels.
struct Results {
  enum class Type { Single, Half, Bfloat, Bits32, Bits64 };

  template <class To>
  Results(To* output, int64_t divisor)
      : data(output),
        type(std::same_as<To, float>    ? Type::Single
             : std::same_as<To, __half> ? Type::Half
             : Float16<To>              ? Type::Bfloat
             : sizeof(To) == 4          ? Type::Bits32
                                        : Type::Bits64),
        count(divisor) {}

  __device__ void operator()(int64_t index, float total) const {
    const float value = total / static_cast<float>(count);
    switch (type) {
      case Type::Half: return store<__half>(index, value);
      case Type::Bfloat: return store<__nv_bfloat16>(index, value);
      default: return store<float>(index, value);
    }
  }

  template <class Integer>
  __device__ void operator()(int64_t index, Integer total) const {
    switch (type) {
      case Type::Bits32: return store<uint32_t>(index, total);
      case Type::Bits64: return store<uint64_t>(index, total);
      default: return (*this)(index, static_cast<float>(total));
    }
  }

  template <class To, class Value>
  __device__ void store(int64_t index, Value value) const {
    static_cast<To*>(data)[index] = static_cast<To>(value);
  }

  void* data;
  Type type;
  int64_t count;  // divides a float result
};

template <class Monoid, class T>
void run(const T* input, Axis axis, Results results, cudaStream_t stream, const Allocator& allocator) {
  const Widen<typename Monoid::Value> lift;
  if (axis.inner == 1) return fold<Monoid, true>(input, axis, lift, results, stream, allocator);
  fold<Monoid, false>(input, axis, lift, results, stream, allocator);
}

}  // namespace

template <class From, class To>
  requires Reducible<From, To>
void reduce(Reduction op, const From* input, To* output, Axis axis, cudaStream_t stream,
            const Allocator& allocator) {
  const Arguments check("reduce");
  check.require(op >= Reduction::Sum && op <= Reduction::Min, "op", "is unknown");
  check.require(op != Reduction::Mean || Float<To>, "output", "must be of floats for a mean");
  check.pointer("input", input);
  check.pointer("output", output);
  check.sizes("axis", axis);
  const Results results(output, op == Reduction::Mean ? axis.length : 1);
  using Total = std::conditional_t<Float<From>, float, __int128_t>;
  switch (op) {
    case Reduction::Max: return run<Extreme<Wide<From>, true>>(input, axis, results, stream, allocator);
    case Reduction::Min: return run<Extreme<Wide<From>, false>>(input, axis, results, stream, allocator);
    default: return run<Sum<Total>>(input, axis, results, stream, allocator);
  }
}

#define HPC_REDUCE(From, To) \
  template void reduce(Reduction, const From*, To*, Axis, cudaStream_t, const Allocator&);
#define HPC_REDUCE_INTEGER(T) HPC_REDUCE(T, T) HPC_REDUCE(T, float)
#define HPC_REDUCE_FLOAT16(T) HPC_REDUCE(T, T) HPC_REDUCE(T, float) HPC_REDUCE(float, T)
HPC_REDUCE(float, float)
HPC_REDUCE_FLOAT16(__half)
HPC_REDUCE_FLOAT16(__nv_bfloat16)
HPC_EACH_INTEGER(HPC_REDUCE_INTEGER)

}  // namespace hpc::reduction
