#include "attention/flash_attention.cuh"

#include <cmath>
#include <numbers>
#include <utility>

#include "kernels/attention/flash_kernels.cuh"
#include "kernels/common/device.cuh"

namespace hpc::attention {
namespace {

using namespace detail;

template <class T>
FlashProblem<T> checked_problem(const T* q, const T* k, const T* v, T* out, const FlashAttnConfig& config) {
  constexpr int kMostRows = 1 << 30;
  // A tile of rows from several heads takes all keys, so under the mask only short heads share tiles.
  constexpr int kLongestShared = 128;

  const int key_heads = config.num_kv_heads != 0 ? config.num_kv_heads : config.num_heads;
  const int queries = config.seq_len, keys = config.kv_len != 0 ? config.kv_len : queries;
  const int capacity = config.kv_capacity != 0 ? config.kv_capacity : keys, dim = config.head_dim;
  const Arguments check("flash_attention_forward");
  check.pointer("Q", q);
  check.pointer("K", k);
  check.pointer("V", v);
  check.pointer("O", out);
  check.size("batch_size", config.batch_size);
  check.size("num_heads", config.num_heads);
  check.size("seq_len", queries);
  check.require(dim >= 1 && dim <= kMaxHeadDim, "head_dim", "must be from 1 to 256");
  check.require(std::isfinite(config.scale), "scale", "must be finite");
  check.require(key_heads >= 1 && config.num_heads % key_heads == 0, "num_kv_heads", "must divide num_heads");
  check.require(int64_t{config.batch_size} * config.num_heads <= kMostRows / queries,
                "batch_size * num_heads * seq_len", "must be at most 2^30");
  check.require(keys >= 1 && keys <= kMostRows, "kv_len", "must be from 1 to 2^30");
  check.require(capacity >= keys, "kv_capacity", "must be at least kv_len");
  check.sizes("K", Shape{4, {config.batch_size, key_heads, capacity, dim}});

  const bool causal = config.causal && queries > 1;
  const int group = config.num_heads / key_heads, shared = !causal || queries <= kLongestShared ? group : 1;
  const int sets = config.batch_size * config.num_heads / shared, rows = shared * queries;
  const auto heads_at = [&](const T* data) {
    return Heads<T>{data, config.batch_size * key_heads, keys, dim, int64_t{capacity} * dim};
  };
  return {{sets, rows, queries, keys, dim, Divisor(group / shared), Divisor(config.num_heads / shared),
           Divisor(queries), config.kv_lens, causal, static_cast<float>(config.scale * std::numbers::log2e)},
          {q, sets, rows, dim, int64_t{rows} * dim},
          heads_at(k),
          heads_at(v),
          out};
}

template <class T>
bool needs_copy(const Heads<T>& heads) {
  return !Float16<T> || !packs_align<T>(heads.pitch, {heads.data});
}

template <class T>
int64_t copy_size(const Heads<T>& heads) {
  return needs_copy(heads) ? int64_t{heads.count} * heads.rows * copy_pitch<T>(heads.pitch) : 0;
}

// The estimates are in microseconds on an H100.
template <class T>
bool wgmma_is_faster(const FlashProblem<T>& p) {
  const FlashShape& shape = p.shape;
  const auto key_copies = static_cast<double>(copy_size(p.k) + copy_size(p.v));
  if constexpr (Float16<T>) {
    // For decoding, the other kernel starts sooner and needs no copy, and this one streams a little faster.
    constexpr int64_t kMostDecodingRows = 16, kLargeCacheElements = 1 << 25;
    return shape.rows > kMostDecodingRows ||
           (key_copies == 0 && int64_t{p.k.count} * shape.keys * shape.dim >= kLargeCacheElements);
  } else {
    constexpr double kLaunchesUs = 5, kCopiedPerUs = 8e5, kProductsPerSavedUs = 5e7;
    const double seen = shape.causal ? shape.keys - std::min(shape.queries, shape.keys) / 2.0 : shape.keys;
    const double products = 2.0 * shape.sets * shape.rows * shape.dim * seen;
    return shape.dim <= kLongestSplitHead &&
           kLaunchesUs + (key_copies + static_cast<double>(copy_size(p.q))) / kCopiedPerUs <
               products / kProductsPerSavedUs;
  }
}

// False, with the output untouched, if memory is short: a call should not fail for the sake of speed.
template <class T>
bool queue_wgmma(const FlashProblem<T>& p, cudaStream_t stream, const Allocator& allocator) try {
  const Workspace<FlashFactor<T>> copies(copy_size(p.q) + copy_size(p.k) + copy_size(p.v), stream, allocator);
  FlashFactor<T>* next = copies.data();
  const auto readable = [&](const Heads<T>& heads) {
    if constexpr (Float16<T>) {
      if (!needs_copy(heads)) return heads;
    }
    return copy_heads(heads, std::exchange(next, next + copy_size(heads)), stream);
  };
  wgmma_attention<T>({p.shape, readable(p.q), readable(p.k), readable(p.v), p.out}, stream, allocator);
  return true;
} catch (const OutOfMemory&) {
  return false;
}

}  // namespace

template <Float T>
void flash_attention_forward(const T* Q, const T* K, const T* V, T* O, const FlashAttnConfig& config,
                             cudaStream_t stream, const Allocator& allocator) {
  const FlashProblem<T> problem = checked_problem(Q, K, V, O, config);
  if constexpr (HPC_SM90A) {
    const bool possible =
        config.kv_lens == nullptr && device_attribute(cudaDevAttrComputeCapabilityMajor) == 9;
    if (possible && wgmma_is_faster(problem) && queue_wgmma(problem, stream, allocator)) return;
  }
  mma_attention(problem, stream, allocator);
}

#define HPC_FLASH(T)                                                                              \
  template void flash_attention_forward(const T*, const T*, const T*, T*, const FlashAttnConfig&, \
                                        cudaStream_t, const Allocator&);
HPC_EACH_FLOAT(HPC_FLASH)

}  // namespace hpc::attention
