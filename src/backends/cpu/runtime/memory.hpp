// The CPU's memory pool. Fresh pages cost more than most tensor operations, so freed blocks are kept for
// reuse.
#pragma once

#include <lux/gpu/runtime.h>

#include <cstddef>
#include <type_traits>

namespace lux::cpu {

// Uninitialised and 64-byte aligned. Throws LUX_ERROR_OUT_OF_MEMORY.
void* allocate(size_t size);
// `size` is the one that was allocated.
void release(void* data, size_t size) noexcept;

LuxMemoryUsage memory_usage();
void set_cache_limit(uint64_t bytes);

// Uninitialised working memory from the pool.
template <class T>
class Scratch {
  static_assert(std::is_trivially_copyable_v<T> && alignof(T) <= 64);

 public:
  explicit Scratch(size_t count) : count_(count), data_(static_cast<T*>(allocate(count * sizeof(T)))) {}
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { release(data_, count_ * sizeof(T)); }

  T* data() const { return data_; }
  size_t size() const { return count_; }
  T& operator[](size_t index) const { return data_[index]; }

 private:
  size_t count_;
  T* data_;
};

}  // namespace lux::cpu
