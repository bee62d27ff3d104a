// The hash kernels. Every address here is a window of device memory, and digests are 16-byte aligned.
#pragma once

#include <numeric>
#include <optional>

#include "backends/hash_batch.hpp"
#include "backends/hash_thread.hpp"
#include "backends/unaligned.hpp"
#include "backends/webgpu/runtime/memory.hpp"
#include "math/hash/keccak.hpp"

namespace lux::webgpu::hashes {

using namespace hashing;

// The instructions for one byte, by LuxHash.
inline constexpr double kByteCost[] = {40, 15, 30};

// A binding starts and ends with whole vectors.
struct Reader {
  template <class T>
  using Word = T;

  static LUX_INLINE Vector vector(const uint8_t* address) { return load_aligned<Vector>(address); }

  template <size_t Vectors>
  static LUX_INLINE auto covering(const uint8_t* first, unsigned span) {
    return words_of<Vectors>([&](size_t i) { return 16 * i < span ? vector(first + 16 * i) : Vector{}; });
  }
};

// Waits for the device. Gives nothing if the offsets decrease or have a gap of 2^32 - 1 or more.
std::optional<OffsetSurvey> survey_offsets(Device& device, const uint64_t* offsets, size_t count);

// The messages in an order in which neighbouring threads finish together; empty where that gains nothing.
Scratch<uint32_t> order_by_size(Device& device, const MessageLayout& layout);

// A launch takes each Keccak or SHA-256 message this much further.
inline constexpr size_t kSliceBytes = 256 * std::lcm(math::Keccak256::kBlockBytes, math::Sha256::kBlockBytes);

// Room for the state of either.
using SavedState = math::keccak::State<uint64_t>;

// One thread to a message. `states` has room for one for each slice of the bytes, or is NULL if no message
// is longer than a slice. A batch of one may hold only the bytes from `skipped` on: whole slices, or the
// rest.
void hash_messages(Device& device, LuxHash hash, const DeviceBatch& batch, SavedState* states,
                   uint64_t skipped = 0);

// BLAKE3, with one thread to a chunk.
void hash_trees(Device& device, const DeviceBatch& batch);

// Joins the values of a BLAKE3 message's `count` subtrees, at least two, and overwrites them.
void join_subtrees(Device& device, uint8_t* values, size_t count, uint8_t* digest);

}  // namespace lux::webgpu::hashes
