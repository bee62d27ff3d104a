#include "attention/flash_attention.cuh"

#include <cmath>
#include <numbers>
#include <optional>

#include "kernels/attention/flash_kernels.cuh"
#include "kernels/common/device.cuh"
#include "kernels/gemm/operands.cuh"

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

// Runs the Hopper kernel, on copies of the arrays whose rows do not suit TMA. False, with nothing queued, if
// the other kernel is the better one, or the copies do not fit.
template <Float16 T>
bool queue_on_hopper(FlashProblem<T> p, cudaStream_t stream, const Allocator& allocator) {
  if (p.shape.lengths != nullptr) return false;
  if (device_attribute(cudaDevAttrComputeCapabilityMajor) != 9) return false;

  const int dim = p.shape.dim, pitch = static_cast<int>(divide_up(dim, kLineValues<T>) * kLineValues<T>);
  const auto copied_rows = [&](const Heads<T>& heads) {
    return rows_aligned(heads.data, dim) ? 0 : int64_t{heads.count} * heads.rows;
  };
  const int64_t key_rows = copied_rows(p.k) + copied_rows(p.v);
  if (key_rows > 0 && p.k.stride != int64_t{p.k.rows} * dim) return false;
  // For decoding, the other kernel starts sooner and needs no copy, and this one streams a little faster.
  constexpr int64_t kMostDecodingRows = 16, kLargeCacheElements = 1 << 25;
  const bool streams = key_rows == 0 && int64_t{p.k.count} * p.k.rows * dim >= kLargeCacheElements;
  if (p.shape.rows <= kMostDecodingRows && !streams) return false;

  std::optional<Workspace<T>> copies;
  try {
    copies.emplace((copied_rows(p.q) + key_rows) * pitch, stream, allocator);
  } catch (const OutOfMemory&) {
    return false;
  }
  T* next = copies->data();
  for (Heads<T>* heads : {&p.q, &p.k, &p.v}) {
    const int64_t rows = copied_rows(*heads);
    if (rows == 0) continue;
    pack_operand<T>(heads->data, rows, dim, Layout::AsGiven, reinterpret_cast<uint8_t*>(next), nullptr,
                    stream);
    *heads = {next, heads->count, heads->rows, pitch, int64_t{heads->rows} * pitch};
    next += rows * pitch;
  }
  wgmma_attention(p, stream, allocator);
  return true;
}

}  // namespace

template <Float T>
void flash_attention_forward(const T* Q, const T* K, const T* V, T* O, const FlashAttnConfig& config,
                             cudaStream_t stream, const Allocator& allocator) {
  const FlashProblem<T> problem = checked_problem(Q, K, V, O, config);
  if constexpr (HPC_SM90A && Float16<T>) {
    if (queue_on_hopper(problem, stream, allocator)) return;
  }
  mma_attention(problem, stream, allocator);
}

#define HPC_FLASH(T)                                                                              \
  template void flash_attention_forward(const T*, const T*, const T*, T*, const FlashAttnConfig&, \
                                        cudaStream_t, const Allocator&);
HPC_EACH_FLOAT(HPC_FLASH)

}  // namespace hpc::attention
