/**
 * @file
 * Batches of hashes, under the conventions of lux/gpu/runtime.h.
 */
#ifndef LUX_GPU_HASH_H
#define LUX_GPU_HASH_H

#include <lux/gpu/runtime.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The size of every digest. */
#define LUX_HASH_BYTES 32

typedef enum LuxHash LUX_ENUM_BASE {
  LUX_HASH_KECCAK256 = 0, /**< Ethereum's: padding 0x01, not SHA-3's. */
  LUX_HASH_BLAKE3 = 1,    /**< Unkeyed. */
  LUX_HASH_SHA256 = 2,
} LuxHash;

/**
 * Hashes `count` messages of any lengths. Message i is bytes [offsets[i], offsets[i + 1]) of `data`.
 * @param offsets `count` + 1 uint64_t that never decrease and end inside `data`; on the same side, host or
 *                device, as `data`. Checking them on a device waits for the stream.
 * @param digests Out: LUX_HASH_BYTES for each message.
 */
LUX_API LuxError lux_hash_batch(LuxGPU* gpu, LuxHash hash, LuxBuffer data, LuxBuffer offsets, size_t count,
                                LuxBuffer digests, LuxStream* stream);

/** Hashes `count` messages of `length` bytes each, which lie end to end in `data`. On device memory it only
    queues. */
LUX_API LuxError lux_hash_uniform(LuxGPU* gpu, LuxHash hash, LuxBuffer data, size_t length, size_t count,
                                  LuxBuffer digests, LuxStream* stream);

#ifdef __cplusplus
}
#endif

#endif
