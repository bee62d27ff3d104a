/**
 * @file
 * The caller's own kernels, on the library's buffers and streams. CUDA takes CUDA source, PTX, cubins and
 * fatbins. WebGPU and Metal take WGSL. Anything else, and the CPU backend, gives LUX_ERROR_NOT_SUPPORTED.
 *
 * After a NULL result, lux/gpu/errors.h gives the code and the message.
 */
#ifndef LUX_GPU_KERNEL_LOADER_H
#define LUX_GPU_KERNEL_LOADER_H

#include <lux/gpu/errors.h>
#include <lux/gpu/runtime.h>

#ifdef __cplusplus
extern "C" {
#endif

/** One entry point, compiled for one device. It serves every context on that device, from any thread. */
typedef struct LuxKernel LuxKernel;

typedef enum LuxKernelSourceType LUX_ENUM_BASE {
  LUX_KERNEL_SOURCE_EMBEDDED = 0, /**< `source` is the text. */
  LUX_KERNEL_SOURCE_FILE = 1,     /**< `source` is the path of a file that holds the text. */
  LUX_KERNEL_SOURCE_BINARY = 2,   /**< `binary` is what lux_kernel_load_binary() takes; `lang` is not read. */
} LuxKernelSourceType;

typedef enum LuxKernelLanguage LUX_ENUM_BASE {
  LUX_KERNEL_LANG_METAL = 0, /**< No backend takes it. */
  LUX_KERNEL_LANG_CUDA = 1,
  LUX_KERNEL_LANG_PTX = 2,
  LUX_KERNEL_LANG_WGSL = 3,
  LUX_KERNEL_LANG_SPIRV = 4, /**< No backend takes it. */
} LuxKernelLanguage;

typedef struct LuxKernelSource {
  LuxKernelSourceType type;
  LuxKernelLanguage lang;
  const char* source;
  size_t source_len; /**< 0 for a C string. */
  const void* binary;
  size_t binary_len;
  /** In CUDA source a C++ name, such as "scale<float>". In PTX and binaries the symbol. */
  const char* entry_point;
  /** NVRTC's options, with spaces between them. NULL or empty for all but CUDA source. */
  const char* compile_opts;
} LuxKernelSource;

/** @name Kernels
 * @{ */

/** Compiles for the device of the LuxGPU `gpu`. Code that does not compile is a bad argument, and the message
    starts the compiler's text. CUDA source needs NVRTC to be installed. */
LUX_API LuxKernel* lux_kernel_compile(void* gpu, const LuxKernelSource* source);
/** Loads a cubin, a fatbin or PTX. The bytes are not needed afterwards. */
LUX_API LuxKernel* lux_kernel_load_binary(void* gpu, const void* binary, size_t binary_len,
                                          const char* entry_point);
/** All that the compiler wrote in the calling thread's last compile or load, warnings too, or "". The text is
    valid until the thread's next one. */
LUX_API const char* lux_kernel_log(void);
/** Waits for the kernel's launches, and frees it. It may follow lux_gpu_destroy(). NULL is left alone. */
LUX_API void lux_kernel_destroy(LuxKernel* kernel);
/** The entry point as it was given, for as long as the kernel lives; NULL for NULL. */
LUX_API const char* lux_kernel_entry_point(LuxKernel* kernel);

/** @}
 * @name Launches
 * @{ */

/** No count may be 0. WGSL states its own threads and shared memory, so there only `groups` is read. */
typedef struct LuxKernelGrid {
  uint32_t groups[3];    /**< Blocks, or workgroups. */
  uint32_t threads[3];   /**< Of each block. */
  uint32_t shared_bytes; /**< The size of each block's `extern __shared__` array. */
} LuxKernelGrid;

/** Argument i is parameter i in CUDA, and `@group(0) @binding(i)` in WGSL. It is a buffer or a value. */
typedef struct LuxKernelArg {
  /** Device memory, not empty: a pointer aligned to 16 bytes in CUDA, a `var<storage>` aligned to 256 in
   * WGSL. */
  LuxBuffer buffer;
  /** Host bytes, which the launch copies: a parameter of that size in CUDA, a `var<uniform>` in WGSL. */
  const void* value;
  size_t value_size;
} LuxKernelArg;

LUX_API LuxKernelArg lux_kernel_buffer(LuxBuffer buffer);
LUX_API LuxKernelArg lux_kernel_value(const void* value, size_t size);

/** Queues the kernel on the stream. A launch that is refused has run nothing, and disturbs no other work. */
LUX_API LuxError lux_kernel_launch(LuxGPU* gpu, LuxKernel* kernel, LuxKernelGrid grid,
                                   const LuxKernelArg* args, size_t arg_count, LuxStream* stream);

/** @}
 * @name The registry
 * Kernels that come with the library, as sources to compile. Each has the same arguments on every backend.
 * @{ */

typedef struct LuxEmbeddedKernel {
  const char* name;
  const char* entry_point;
  LuxKernelLanguage lang;
  const char* source;
  size_t source_len;
  const void* binary; /**< NULL where there is only source. */
  size_t binary_len;
} LuxEmbeddedKernel;

typedef struct LuxKernelRegistry {
  const char* backend;
  const LuxEmbeddedKernel* kernels;
  size_t count;
} LuxKernelRegistry;

/** The kernels for "cuda", "webgpu" or "metal", available or not, and none for "cpu". Otherwise NULL. */
LUX_API const LuxKernelRegistry* lux_kernel_registry_get(const char* backend);
/** NULL if there is no kernel of that name. */
LUX_API const LuxEmbeddedKernel* lux_kernel_registry_find(const LuxKernelRegistry* registry,
                                                          const char* name);

/** @}
 * @name The cache
 * A map from variants to kernels, for many threads at once. It copies its keys, and never dereferences or
 * frees a kernel.
 * @{ */

typedef struct LuxKernelCache LuxKernelCache;

/** A key. All four fields are compared, and their meaning is the caller's. */
typedef struct LuxKernelVariant {
  const char* name;
  uint32_t dtype;
  uint32_t size_hint;
  uint32_t flags;
} LuxKernelVariant;

LUX_API LuxKernelCache* lux_kernel_cache_create(void);
LUX_API void lux_kernel_cache_destroy(LuxKernelCache* cache);
/** NULL if the cache has no such variant. */
LUX_API LuxKernel* lux_kernel_cache_get(LuxKernelCache* cache, const LuxKernelVariant* variant);
/** Adds or replaces the variant's entry. A NULL kernel removes it. */
LUX_API LuxError lux_kernel_cache_put(LuxKernelCache* cache, const LuxKernelVariant* variant,
                                      LuxKernel* kernel);
LUX_API void lux_kernel_cache_clear(LuxKernelCache* cache);
/** The entries, and the bytes of their keys and pointers; zeros for a NULL cache. Either output may be NULL.
 */
LUX_API void lux_kernel_cache_stats(LuxKernelCache* cache, size_t* count, size_t* bytes);

/** @} */

#ifdef __cplusplus
}
#endif

#endif
