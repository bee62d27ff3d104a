// The kernels that give each message one thread.
#include <cub/block/block_scan.cuh>

#include "backends/cuda/hash/piece.cuh"
#include "backends/cuda/runtime/check.hpp"
#include "common/host.hpp"
#include "math/hash/blake3.hpp"
#include "math/hash/keccak.hpp"

namespace lux::cuda {
namespace {

using math::Blake3, math::Keccak256, math::Sha256;

constexpr unsigned kSortThreads = 256;

// A warp takes as long as its longest message, so a block deals its messages out in order of size. Gives the
// thread whose message this one takes.
__device__ unsigned sort_by_size(uint64_t blocks) {
  using Scan = cub::BlockScan<unsigned, kSortThreads, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Scan::TempStorage scan;
  __shared__ unsigned places[kSortThreads], owners[kSortThreads];
  const unsigned size_class = hashing::size_class(static_cast<float>(blocks), kSortThreads);
  places[threadIdx.x] = 0;
  __syncthreads();
  const unsigned rank = atomicAdd(&places[size_class], 1);
  __syncthreads();
  Scan(scan).ExclusiveSum(places[threadIdx.x], places[threadIdx.x]);
  __syncthreads();
  owners[places[size_class] + rank] = threadIdx.x;
  __syncthreads();
  // Blocks start at different warps, so that no one scheduler gets all the long ones.
  return owners[(threadIdx.x + warpSize * blockIdx.x) % kSortThreads];
}

template <class H>
__global__ void __launch_bounds__(kSortThreads) hash_each(const DeviceBatch batch) {
  constexpr bool kTree = std::is_same_v<H, Blake3>;
  const MessageLayout& layout = batch.layout;
  const auto wanted = [&](size_t i) {
    return i < layout.count && (!kTree || layout.length(i) <= math::blake3::kChunkBytes);
  };
  size_t i = thread_index();
  if (layout.offsets != nullptr)
    i = i - threadIdx.x + sort_by_size(wanted(i) ? H::blocks(layout.length(i)) : 1);
  if (!wanted(i)) return;
  hash_piece<H, std::conditional_t<kTree, int32_t, int64_t>>(
      batch.message(i), batch.bytes, {layout.length(i), batch.first_chunk, false, batch.root},
      batch.digest(i));
}

// Keccak-256 of hashes, pairs of them and public keys: aligned, and of a length known at compile time.
template <size_t Bytes>
__global__ void __launch_bounds__(kThreads) keccak_fixed(const DeviceBatch batch) {
  const size_t i = thread_index();
  if (i >= batch.layout.count) return;
  const uint8_t* address = batch.bytes.data + i * Bytes;
  const auto words =
      hashing::words_of<Bytes / 16>([&](unsigned vector) { return Reader::vector(address + 16 * vector); });
  std::array<Word64, Bytes / 8> message;
  memcpy(&message, &words, Bytes);
  write_digest(batch.digest(i), math::keccak::hash_words(message));
}

template <class H>
__global__ void resume(ByteRange part, uint64_t offset, uint64_t length, StateOf<H>* saved, uint8_t* digest) {
  static_assert(sizeof *saved <= kStateBytes);
  StateOf<H> state = offset == 0 ? H::template initial<hashing::WordOf<H, Reader>>() : *saved;
  const bool last = offset + part.size == length;
  hashing::absorb_blocks<H, int64_t>(Reader{part}, state, part.data, math::message(length),
                                     offset / H::kBlockBytes,
                                     last ? H::blocks(length) : (offset + part.size) / H::kBlockBytes);
  *saved = state;
  if (last) write_digest(digest, H::digest(state));
}

auto kernel_for(LuxHash hash, const DeviceBatch& batch) {
  if (hash != LUX_HASH_KECCAK256) return hash == LUX_HASH_BLAKE3 ? hash_each<Blake3> : hash_each<Sha256>;
  if (batch.layout.offsets == nullptr && reinterpret_cast<uintptr_t>(batch.bytes.data) % 16 == 0) {
    if (batch.layout.longest == 32) return keccak_fixed<32>;
    if (batch.layout.longest == 64) return keccak_fixed<64>;
  }
  return hash_each<Keccak256>;
}

}  // namespace

void hash_messages(cudaStream_t stream, LuxHash hash, const DeviceBatch& batch) {
  const unsigned threads = batch.layout.offsets != nullptr ? kSortThreads : kThreads;
  kernel_for(hash, batch)<<<divide_up(batch.layout.count, threads), threads, 0, stream>>>(batch);
  check_launch();
}

void hash_part(cudaStream_t stream, LuxHash hash, ByteRange part, uint64_t offset, uint64_t length,
               uint8_t* state, uint8_t* digest) {
  const auto launch = [&]<class H>(H) {
    resume<H><<<1, 1, 0, stream>>>(part, offset, length, reinterpret_cast<StateOf<H>*>(state), digest);
  };
  hash == LUX_HASH_KECCAK256 ? launch(Keccak256{}) : launch(Sha256{});
  check_launch();
}

}  // namespace lux::cuda
