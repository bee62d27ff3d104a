// The hash kernels. Every address here is in device memory, and all but survey_offsets() only queue.
#pragma once

#include "backends/cuda/runtime/device.hpp"
#include "backends/hash_batch.hpp"

namespace lux::cuda {

using hashing::ByteRange;  // No kernel reads outside it.
using hashing::DeviceBatch;

// Waits for the stream.
OffsetSurvey survey_offsets(Device& device, cudaStream_t stream, const uint64_t* offsets, size_t count);

// One thread to a message. For BLAKE3 it leaves out those of more than one chunk.
void hash_messages(cudaStream_t stream, LuxHash hash, const DeviceBatch& batch);

// The BLAKE3 messages of more than one chunk, with one thread to a chunk.
void hash_trees(Device& device, cudaStream_t stream, const DeviceBatch& batch);

// Joins the values of a BLAKE3 message's `count` subtrees, at least two, and overwrites them.
void join_subtrees(cudaStream_t stream, uint8_t* values, size_t count, uint8_t* digest);

// Room for the state of any hash.
inline constexpr size_t kStateBytes = 200;

// Takes a Keccak or SHA-256 message of `length` bytes on through `part`, which starts at its byte `offset`.
// All parts but the last are whole blocks, and the last writes the digest.
void hash_part(cudaStream_t stream, LuxHash hash, ByteRange part, uint64_t offset, uint64_t length,
               uint8_t* state, uint8_t* digest);

}  // namespace lux::cuda
