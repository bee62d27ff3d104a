// Rows that stay in registers between the steps of a kernel, and so are read once. A long row is held by a
// cluster of blocks. For a longer one the kernel runs twice, and the first run only finds the row's total.
#pragma once

#include "kernels/common/device.cuh"
#include "kernels/common/enqueue.cuh"
#include "kernels/reduction/fold.cuh"
#include "kernels/reduction/row_merge.cuh"

namespace hpc::detail {

inline constexpr int kWidestGroup = 1024;
inline constexpr int kRowRegisters = 64;  // the most that a thread of the widest group can have
inline constexpr int kFewValues = 8;

template <class T, int Values, bool Aligned>
class ResidentRows : public RowTiling<T, Values, kWidestGroup, Aligned> {
  using Tiling = RowTiling<T, Values, kWidestGroup, Aligned>;

 public:
  using Part = typename Tiling::Part;
  static constexpr int kValues = Values;
  static constexpr bool kAligned = Aligned;

  // Small blocks share a multiprocessor, where one's accesses overlap another's arithmetic.
  explicit ResidentRows(Axis axis) : Tiling(axis) {
    const int64_t threads = divide_up(axis.length, Values);
    if (threads <= kBlock) return;
    const int most = largest_cluster();
    if (threads > most * kWidestGroup) return;
    const int64_t block =
        divide_up(threads, std::min<int64_t>(divide_up(threads, kBlock), most) * kWarp) * kWarp;
    cluster_ = static_cast<unsigned>(divide_up(threads, block));
    this->cut(cluster_, block);
  }

  // The kernel's first steps are begin() and Part::load(). It calls look_ahead() once its loads have arrived.
  template <class Monoid, class... Parameters>
  void launch(void (*kernel)(ResidentRows, RowMerge<Monoid>, Parameters...), cudaStream_t stream,
              const Allocator& allocator, std::type_identity_t<Parameters>... arguments) const {
    using Value = typename Monoid::Value;
    const Grid grid{this->grid(), this->block(), cluster_};
    if (this->segments() == cluster_) return enqueue(kernel, grid, stream, *this, {}, arguments...);

    const Axis segments{this->rows(), this->segments(), 1};
    const Workspace<Value> memory(segments.outer * (1 + segments.length), stream, allocator);
    Value *const of_row = memory.data(), *const of_segment = of_row + segments.outer;
    enqueue(kernel, grid, stream, *this, {.of_segment = of_segment}, arguments...);
    fold<Monoid, true>(of_segment, segments, Widen<Value>{}, StoreAt<Value>{of_row}, stream, allocator);
    enqueue(kernel, grid, stream, *this,
            {.of_row = of_row, .segments = static_cast<unsigned>(segments.length)}, arguments...);
  }

  // While earlier kernels end, it prefetches the block's part of `input`.
  template <class Monoid>
  __device__ Part begin(const RowMerge<Monoid>& merge, const T* input) const {
    const Part part = this->of_block(merge.block());
    merge.prepare();
    if (prefetches()) prefetch_range(input + part.offset, part.left);
    await_stream();
    return part;
  }

  // Prefetches for the block that will take this one's place, so that memory stays busy while this one
  // merges. With two inputs, that only pays in a cluster.
  template <class Monoid, class... Inputs>
  __device__ void look_ahead(const Part& part, const RowMerge<Monoid>& merge, const Inputs*... inputs) const {
    if (sizeof...(Inputs) > 1 && cluster_ == 1) return;
    const int64_t first = part.offset + (merge.backwards() ? -ahead_ : ahead_) / int{sizeof...(Inputs)};
    if (prefetches() && first >= 0 && first + part.left <= this->elements())
      (prefetch_range(inputs + first, part.left), ...);
  }

  // For a vector that all rows share, or null.
  __device__ static void prefetch_shared(const Part& part, const T* vector) {
    if (prefetches() && part.row == 0 && vector != nullptr) prefetch_range(vector + part.column, part.left);
  }

 private:
  __device__ static bool prefetches() { return Values > kFewValues && threadIdx.x == 0; }

  unsigned cluster_ = 1;
  // In elements. Much further ahead, a line would be evicted before its turn.
  int ahead_ = device_attribute(cudaDevAttrL2CacheSize) / 7 / sizeof(T);
};

// Calls body(tiling) for a kernel that accesses `arrays`. Short rows take few values a thread, so that a
// warp's accesses stay together.
template <class T, int Many = 32, class Body>
void with_resident_rows(Axis axis, std::initializer_list<const void*> arrays, const Body& body) {
  if (axis.length <= kFewValues * kWarp) return body(ResidentRows<T, kFewValues, false>(axis));
  if (packs_align<T>(axis.length, arrays)) return body(ResidentRows<T, Many, true>(axis));
  body(ResidentRows<T, Many, false>(axis));
}

}  // namespace hpc::detail
