#include "kernels/gemm/operands.cuh"

namespace hpc::detail {
namespace {

template <class T>
struct Packing {
  const Source<T>* matrix;
  int64_t rows, columns;
  uint8_t* packed;
  int64_t row_bytes, row_chunks;  // of a packed row. The parts of a split chunk count as one.
  int* unsplittable;
};

template <class T>
__global__ __launch_bounds__(kBlock) void pack_kernel(Packing<T> p, Divisor row_chunks) {
  constexpr int kWide = kPack<Source<T>>;
  await_stream();
  const auto [row, chunk] = row_chunks.divide(thread_index());
  if (row >= p.rows) return;
  const int64_t column = chunk * kChunkValues<T>;
  const Source<T>* first = p.matrix + row * p.columns + column;
  Pack<Source<T>> values[kChunkValues<T> / kWide];
  Pack<Source<T>>::load(
      values, [&](int v) { return first + v * kWide; },
      [&](int v) { return at_most(p.columns - column - v * kWide, kWide); });
  write_chunk<T>(RowAt{p.packed + row * p.row_bytes}, chunk, p.unsplittable,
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
  await_stream();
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
    write_chunk<T>(RowAt{p.packed + (left + column) * p.row_bytes}, chunk, p.unsplittable,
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
    enqueue(pack_transposed_kernel<T>, {grid_for(divide_up(chunks, kLineChunks) * across, 1), kBlock}, stream,
            packing, Divisor(across));
  } else {
    enqueue(pack_kernel<T>, {grid_for(rows * chunks, kBlock), kBlock}, stream, packing, Divisor(chunks));
  }
}

#define HPC_PACK(T) \
  template void pack_operand<T>(const Source<T>*, int64_t, int64_t, Layout, uint8_t*, int*, cudaStream_t);
HPC_EACH_GEMM_ELEMENT(HPC_PACK)
HPC_PACK(Thirds)
HPC_PACK(__nv_fp8_e4m3)
HPC_PACK(__nv_fp8_e5m2)

}  // namespace hpc::detail
