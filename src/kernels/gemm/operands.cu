#include "kernels/gemm/operands.cuh"

namespace hpc::detail {
namespace {

// A thread converts the values of one chunk at a time.
template <class T>
constexpr int kChunkValues = kChunkBytes / sizeof(T);

// Below this range the low part can be subnormal, and lose bits. Above it a product of parts can overflow,
// and meet another's infinity with the opposite sign.
__device__ bool splits(float value) {
  return value == 0 || (fabsf(value) >= 0x1p-103F && fabsf(value) <= 0x1p63F);
}

// Writes value(0), value(1) and so on as the given chunk of a row.
template <class T, class Value>
__device__ void write_chunk(uint8_t* row, int64_t chunk, int* unsplittable, const Value& value) {
  const auto write = [&](int64_t place, const auto& element) {
    reinterpret_cast<uint4*>(row)[place] = std::bit_cast<uint4>(Pack<T>::of(element));
  };
  if constexpr (kSplit<T>) {
    constexpr int kHighs = kLineChunks / 2;
    const int64_t place = chunk / kHighs * kLineChunks + chunk % kHighs;
    write(place, [&](int i) { return nearest_tf32(value(i)); });
    write(place + kHighs, [&](int i) { return nearest_tf32(value(i) - nearest_tf32(value(i))); });
    if (!(splits(value(0)) && splits(value(1)) && splits(value(2)) && splits(value(3)))) *unsplittable = 1;
  } else {
    write(chunk, [&](int i) { return static_cast<T>(value(i)); });
  }
}

template <class T>
struct Packing {
  const Source<T>* matrix;
  int64_t rows, columns;
  uint8_t* packed;
  int64_t row_bytes, row_chunks;  // of a packed row. A split's two chunks count as one.
  int* unsplittable;
};

template <class T>
__global__ __launch_bounds__(kBlock) void pack_kernel(Packing<T> p, Divisor row_chunks) {
  constexpr int kWide = kPack<Source<T>>;
  const auto [row, chunk] = row_chunks.divide(thread_index());
  if (row >= p.rows) return;
  const int64_t column = chunk * kChunkValues<T>;
  const Source<T>* first = p.matrix + row * p.columns + column;
  Pack<Source<T>> values[kChunkValues<T> / kWide];
  Pack<Source<T>>::load(
      values, [&](int v) { return first + v * kWide; },
      [&](int v) { return at_most(p.columns - column - v * kWide, kWide); });
  write_chunk<T>(p.packed + row * p.row_bytes, chunk, p.unsplittable,
                 [&](int i) { return values[i / kWide][i % kWide]; });
}

// A block transposes a tile of 16 KiB, each column of which makes 8 chunks.
template <class T>
constexpr int kTileColumns = 16384 / (kLineChunks * kChunkValues<T> * sizeof(Source<T>));

template <class T>
__global__ __launch_bounds__(kBlock) void pack_transposed_kernel(Packing<T> p, Divisor across) {
  using S = Source<T>;
  constexpr int kColumns = kTileColumns<T>, kAcross = kColumns / kPack<S>, kDown = kBlock / kAcross;
  constexpr int kLoads = kLineChunks * kChunkValues<T> / kDown;
  // The rows of each chunk, padded so that the 8 chunks start in different banks.
  __shared__ __align__(16) S tile[kLineChunks][kChunkValues<T> * kColumns + kPack<S>];
  const auto [band, strip] = across.divide(blockIdx.x);
  const int64_t top = band * kLineChunks * kChunkValues<T>, left = strip * kColumns;

  const int first_row = threadIdx.x / kAcross, first_column = threadIdx.x % kAcross * kPack<S>;
  const int count = at_most(p.columns - left - first_column, kPack<S>);
  Pack<S> loaded[kLoads];
  Pack<S>::load(
      loaded,
      [&](int v) { return p.matrix + (top + first_row + v * kDown) * p.columns + left + first_column; },
      [&](int v) { return top + first_row + v * kDown < p.rows ? count : 0; });
#pragma unroll
  for (int v = 0; v < kLoads; ++v) {
    const int row = first_row + v * kDown;
    S* place = &tile[row / kChunkValues<T>][row % kChunkValues<T> * kColumns + first_column];
    *reinterpret_cast<uint4*>(place) = std::bit_cast<uint4>(loaded[v]);
  }
  __syncthreads();

  const int part = threadIdx.x % kLineChunks;
  const int64_t chunk = band * kLineChunks + part;
  if (chunk >= p.row_chunks) return;
  const int width = at_most(p.columns - left, kColumns);
#pragma unroll 1
  for (int column = threadIdx.x / kLineChunks; column < width; column += kBlock / kLineChunks) {
    write_chunk<T>(p.packed + (left + column) * p.row_bytes, chunk, p.unsplittable,
                   [&](int i) { return tile[part][i * kColumns + column]; });
  }
}

}  // namespace

template <class T>
void pack_operand(const Source<T>* matrix, int64_t rows, int64_t columns, Layout layout, uint8_t* packed,
                  int* unsplittable, cudaStream_t stream) {
  const int64_t lines = divide_up(layout == Layout::Transposed ? rows : columns, kLineValues<T>);
  const int64_t chunks = lines * kLineValues<T> / kChunkValues<T>;
  const Packing<T> packing{matrix, rows, columns, packed, lines * kLineBytes, chunks, unsplittable};
  if (layout == Layout::Transposed) {
    const int64_t across = divide_up(columns, kTileColumns<T>);
    pack_transposed_kernel<<<grid_for(divide_up(chunks, kLineChunks) * across, 1), kBlock, 0, stream>>>(
        packing, Divisor(across));
  } else {
    pack_kernel<<<grid_for(rows * chunks, kBlock), kBlock, 0, stream>>>(packing, Divisor(chunks));
  }
  CUDA_CHECK_LAST();
}

#define HPC_PACK(T) \
  template void pack_operand<T>(const Source<T>*, int64_t, int64_t, Layout, uint8_t*, int*, cudaStream_t);
HPC_EACH_GEMM_ELEMENT(HPC_PACK)
HPC_PACK(__nv_fp8_e4m3)
HPC_PACK(__nv_fp8_e5m2)

}  // namespace hpc::detail
