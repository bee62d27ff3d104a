/**
 * @file
 * Buffers, the caller's own CUDA objects, CPU settings, and what ran where.
 *
 * The headers beside this one hold the *general calls*, of which the batch calls of lux/gpu.h are special
 * cases. They follow the rules of lux/gpu.h, and these:
 * - The context comes first and a stream last; a NULL stream is the context's own.
 * - Data is flat, and every array is a LuxBuffer in host or device memory. One call may mix the two. A buffer
 *   may be larger than needed; one that is too small is a bad argument.
 * - With all its buffers in device memory a call queues on the stream and returns, unless it can reject data:
 *   then it waits for that check. The buffers must stay alive and unchanged until the stream has run it.
 * - With any buffer in host memory a call waits for the stream, and returns with its results written.
 * - Device memory and streams belong to one device of one backend, and are refused by any other. AUTO never
 *   moves a call that has device memory or a stream to the CPU.
 */
#ifndef LUX_GPU_RUNTIME_H
#define LUX_GPU_RUNTIME_H

#include <lux/gpu.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum LuxMemory LUX_ENUM_BASE {
  LUX_MEMORY_HOST = 0,   /**< Any host memory. */
  LUX_MEMORY_PINNED = 1, /**< Page-locked host memory, which a GPU reads and writes with no staging copy. */
  LUX_MEMORY_DEVICE = 2, /**< The device's memory; on the CPU backend, host memory from lux_buffer_alloc(). */
} LuxMemory;

/** A range of memory, passed by value. A zeroed LuxBuffer is empty, and stands for an optional one left out.
 */
typedef struct LuxBuffer {
  void* data;
  size_t size; /**< Bytes. */
  LuxMemory memory;
  bool owns_allocation;             /**< Set by lux_buffer_alloc(), and clear in a slice. */
  struct LuxAllocation* allocation; /**< NULL for the caller's own memory. */
} LuxBuffer;

/** @name Buffers
 * @{ */

/** Describes the caller's host memory. A call writes only to the buffers that it names as outputs. */
LUX_API LuxBuffer lux_host_buffer(const void* data, size_t size);
/** Describes the caller's own CUDA memory, which must belong to the device that it is used on. */
LUX_API LuxBuffer lux_device_buffer(const void* data, size_t size);
/** `size` bytes of `buffer` from `offset`. A range past the end gives a buffer that every call refuses. */
LUX_API LuxBuffer lux_buffer_slice(LuxBuffer buffer, size_t offset, size_t size);
/** Allocates uninitialised memory, ready for use on any stream of the context's device. */
LUX_API LuxError lux_buffer_alloc(LuxGPU* gpu, LuxMemory memory, size_t size, LuxBuffer* buffer);
/** Waits for the work of the context that allocated `buffer`, frees the allocation and zeroes `*buffer`. It
    may follow lux_gpu_destroy(). NULL, a slice and the caller's own memory are left alone. */
LUX_API void lux_buffer_free(LuxBuffer* buffer);
/** Copies all of `source` to the start of `destination`. They may not overlap in part. */
LUX_API LuxError lux_buffer_copy(LuxGPU* gpu, LuxBuffer destination, LuxBuffer source, LuxStream* stream);

/** @}
 * @name The memory pool
 * Tensors, device buffers and scratch come from one pool per device, which all contexts share.
 * @{ */

typedef struct LuxMemoryUsage {
  uint64_t in_use;      /**< Bytes of live allocations. */
  uint64_t cached;      /**< Freed bytes that are kept for reuse. */
  uint64_t cache_limit; /**< A free that takes `cached` past this waits, and gives back the excess. */
} LuxMemoryUsage;

/** Reports on the pool of the context's device. */
LUX_API LuxError lux_gpu_memory_usage(LuxGPU* gpu, LuxMemoryUsage* usage);
/** Sets the pool's cache limit and releases the excess. The default is an eighth of a GPU's memory, and on
    the CPU a sixteenth of the host's, at most 1 GiB. */
LUX_API LuxError lux_gpu_set_cache_limit(LuxGPU* gpu, uint64_t bytes);

/** @}
 * @name The caller's CUDA streams
 * @{ */

/** Wraps a cudaStream_t of the context's device; NULL is CUDA's default stream. Destroy the wrapper before
   the stream. A call that only queues may be captured into a CUDA graph. NULL on other backends. */
LUX_API LuxStream* lux_stream_wrap(LuxGPU* gpu, void* native_stream);
/** The cudaStream_t behind `stream`, or behind the context's own if `stream` is NULL. NULL on other backends.
 */
LUX_API void* lux_stream_native(LuxGPU* gpu, LuxStream* stream);

/** @}
 * @name What runs where
 * @{ */

/** The name of the compute call with this index, such as "lux_tensor_add"; NULL past the last. */
LUX_API const char* lux_call_name(size_t index);
/** Whether `backend` is available and runs the compute call named `call` itself. */
LUX_API bool lux_backend_supports(LuxBackend backend, const char* call);
/** The backend that ran the calling thread's last compute call, if that was on `gpu`; otherwise the one that
    ran the context's last. LUX_BACKEND_AUTO before the first. */
LUX_API LuxBackend lux_gpu_last_backend(LuxGPU* gpu);
/** The library's version, as "major.minor.patch". */
LUX_API const char* lux_gpu_version(void);

/** @}
 * @name CPU settings
 * They hold for the whole process, from the next call on, and replace those of the environment.
 * @{ */

typedef enum LuxCpuLevel LUX_ENUM_BASE {
  LUX_CPU_PORTABLE = 0, /**< The architecture's baseline. */
  LUX_CPU_AVX2 = 1,     /**< AVX2, FMA, F16C, BMI2 and ADX. */
  LUX_CPU_AVX512 = 2,   /**< Those, and AVX-512 F, CD, BW, DQ, VL and IFMA. */
} LuxCpuLevel;

/** The level in use: the best that the processor has, within the cap. */
LUX_API LuxCpuLevel lux_cpu_level(void);
/** "portable", "avx2" or "avx512", as LUX_GPU_CPU_LEVEL spells them; "unknown" for any other value. */
LUX_API const char* lux_cpu_level_name(LuxCpuLevel level);
/** Caps the level, as LUX_GPU_CPU_LEVEL does. */
LUX_API LuxError lux_cpu_set_max_level(LuxCpuLevel level);
/** The most threads that one call uses, the caller's included. */
LUX_API int lux_cpu_threads(void);
/** Caps the threads, as LUX_GPU_THREADS does. 0 means as many as the process may run on. */
LUX_API LuxError lux_cpu_set_max_threads(int threads);

/** @} */

#ifdef __cplusplus
}
#endif

#endif
