#include <lux/gpu/zk/poseidon.h>

#include <algorithm>
#include <cstring>
#include <span>

#include "common/host.hpp"
#include "common/merkle_levels.hpp"
#include "core/route.hpp"
#include "math/curve/bn254.hpp"

using namespace lux;
using namespace lux::core;

namespace {

// The names of a call's arguments, for its messages.
struct Names {
  const char* count;
  const char* out;
  std::array<const char*, LUX_POSEIDON2_MAX_COLUMNS> arrays;
};

// Each array holds `row` elements for each chain.
LuxChains checked_chains(LuxGPU* gpu, std::span<const LuxBuffer> arrays, size_t row, size_t count,
                         const LuxBuffer& out, LuxStream* stream, const Names& names) {
  const Queue& queue = *queue_of(gpu, stream);
  require(row != 0, "rate is 0");
  const size_t size = byte_size(count, byte_size(row, kElementBytes, "rate"), names.count);
  LuxChains chains{};
  chains.count = count;
  chains.rate = std::max<size_t>(arrays.size() * row, 2);
  chains.array_count = arrays.size();
  chains.row = row;
  chains.out = checked_buffer(queue, out, count * kElementBytes, names.out);
  for (size_t i = 0; i < arrays.size(); ++i) {
    const LuxBuffer& array = chains.arrays[i] = checked_buffer(queue, arrays[i], size, names.arrays[i]);
    require(!overlap(chains.out, array) || (row == 1 && array.data == out.data), names.out, " overlaps ",
            names.arrays[i]);
  }
  return chains;
}

void hash(LuxGPU* gpu, const LuxChains& chains, LuxStream* stream) {
  if (chains.count == 0) return;
  const LuxBuffer* resident = std::ranges::find_if(chains.arrays, on_device);
  const LuxBuffer input = resident != std::end(chains.arrays) ? *resident : chains.arrays[0];
  const Route where = route(gpu, stream, LUX_OP_POSEIDON, {input, chains.out}, [&](const Route& candidate) {
    return candidate.table.poseidon->seconds(candidate.handle(), chains.count, chains.rate - 1);
  });
  check(where.table.poseidon->hash(where.handle(), &chains));
}

LuxBuffer unsized(const void* data) { return lux_host_buffer(data, SIZE_MAX); }

void require_below_order(const LuxBuffer& values, const char* name) {
  using Integer = math::Limbs<uint64_t, 4>;
  constexpr Integer kOrder = math::Bn254::Scalar::kModulus.digits<4>(64);
  const size_t count = values.size / kElementBytes;
  const auto is_bad = [&](size_t i) {
    Integer value;
    std::memcpy(&value, bytes_of(values) + i * kElementBytes, sizeof value);
    return math::is_below(value, kOrder) == 0;
  };
  std::atomic<bool> any_bad{false};
  parallel_ranges(count, size_t{1} << 16, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      if (is_bad(i)) any_bad = true;
    }
  });
  for (size_t i = 0; any_bad && i < count; ++i) require(!is_bad(i), name, "[", i, "] is not below r");
}

}  // namespace

LuxError lux_poseidon2_rows(LuxGPU* gpu, LuxBuffer inputs, size_t rate, size_t count, LuxBuffer out,
                            LuxStream* stream) {
  return guard(__func__, [&] {
    hash(gpu, checked_chains(gpu, {&inputs, 1}, rate, count, out, stream, {"count", "out", {"inputs"}}),
         stream);
  });
}

LuxError lux_poseidon2_columns(LuxGPU* gpu, const LuxBuffer* columns, size_t rate, size_t count,
                               LuxBuffer out, LuxStream* stream) {
  return guard(__func__, [&] {
    static constexpr Names kNames{"count",
                                  "out",
                                  {"columns[0]", "columns[1]", "columns[2]", "columns[3]", "columns[4]",
                                   "columns[5]", "columns[6]", "columns[7]"}};
    require(rate >= 1 && rate <= LUX_POSEIDON2_MAX_COLUMNS, "rate ", rate, " is not from 1 to ",
            LUX_POSEIDON2_MAX_COLUMNS);
    require(columns != nullptr || count == 0, "columns is NULL");
    hash(gpu, checked_chains(gpu, {columns, count != 0 ? rate : 0}, 1, count, out, stream, kNames), stream);
  });
}

LuxError lux_poseidon2_hash(LuxGPU* gpu, const uint64_t* inputs, uint64_t* outputs, size_t rate,
                            size_t num_hashes) {
  return guard(__func__, [&] {
    const Names names{"num_hashes", "outputs", {"inputs"}};
    const LuxBuffer rows[] = {unsized(inputs)};
    hash(gpu, checked_chains(gpu, rows, rate, num_hashes, unsized(outputs), nullptr, names), nullptr);
  });
}

LuxError lux_gpu_poseidon2(LuxGPU* gpu, LuxFr256* out, const LuxFr256* left, const LuxFr256* right,
                           size_t n) {
  return guard(__func__, [&] {
    const Names names{"n", "out", {"left", "right"}};
    const LuxBuffer columns[] = {unsized(left), unsized(right)};
    hash(gpu, checked_chains(gpu, columns, 1, n, unsized(out), nullptr, names), nullptr);
  });
}

LuxError lux_gpu_commitment(LuxGPU* gpu, LuxFr256* out, const LuxFr256* values, const LuxFr256* blindings,
                            const LuxFr256* salts, size_t n) {
  return guard(__func__, [&] {
    const Names names{"n", "out", {"values", "blindings", "salts"}};
    const LuxBuffer columns[] = {unsized(values), unsized(blindings), unsized(salts)};
    const LuxChains chains = checked_chains(gpu, columns, 1, n, unsized(out), nullptr, names);
    require_below_order(chains.arrays[0], "values");
    hash(gpu, chains, nullptr);
  });
}

LuxError lux_gpu_nullifier(LuxGPU* gpu, LuxFr256* out, const LuxFr256* keys, const LuxFr256* commitments,
                           const LuxFr256* indices, size_t n) {
  return guard(__func__, [&] {
    const Names names{"n", "out", {"keys", "commitments", "indices"}};
    const LuxBuffer columns[] = {unsized(keys), unsized(commitments), unsized(indices)};
    hash(gpu, checked_chains(gpu, columns, 1, n, unsized(out), nullptr, names), nullptr);
  });
}
