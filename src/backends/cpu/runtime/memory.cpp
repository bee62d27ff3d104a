#include "backends/cpu/runtime/memory.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <mutex>
#include <vector>

#include "backends/cpu/runtime/processor.hpp"
#include "common/error.hpp"
#include "common/host.hpp"
#include "common/per_process.hpp"
#include "os/os.hpp"

namespace lux::cpu {
namespace {

constexpr size_t kCacheLine = 64;
constexpr size_t kPage = 4096, kHugePage = size_t{2} << 20;
constexpr size_t kSmallestCached = size_t{64} << 10;  // malloc keeps smaller blocks well enough
constexpr size_t kMostCachedBlocks = 256;
constexpr uint64_t kUnset = UINT64_MAX;

// These outlive a fork, unlike the cache.
std::atomic<uint64_t> bytes_in_use{0};
std::atomic<uint64_t> chosen_limit{kUnset};

// Eight sizes to each power of two, so that similar requests share blocks.
size_t block_size(size_t size) {
  return round_up(std::max(size, size_t{1}), size < kSmallestCached ? kCacheLine : std::bit_floor(size) / 8);
}

class Cache {
 public:
  Cache() { blocks_.reserve(kMostCachedBlocks + 1); }

  void* take(size_t size) {
    const std::scoped_lock lock(mutex_);
    const auto newest =
        std::find_if(blocks_.rbegin(), blocks_.rend(), [&](Block b) { return b.size == size; });
    if (newest == blocks_.rend()) return nullptr;
    void* data = newest->data;
    blocks_.erase(std::next(newest).base());
    bytes_ -= size;
    return data;
  }

  void put(void* data, size_t size) {
    if (size > limit()) return os::free_aligned(data);
    const std::scoped_lock lock(mutex_);
    blocks_.push_back({data, size});
    bytes_ += size;
    evict(limit());
  }

  void trim(uint64_t bytes) {
    const std::scoped_lock lock(mutex_);
    evict(bytes);
  }

  uint64_t bytes() const { return bytes_; }
  uint64_t limit() const { return chosen_limit != kUnset ? chosen_limit.load() : default_limit_; }

 private:
  struct Block {
    void* data;
    size_t size;
  };

  void evict(uint64_t bytes) {
    while (bytes_ > bytes || blocks_.size() > kMostCachedBlocks) {
      os::free_aligned(blocks_.front().data);
      bytes_ -= blocks_.front().size;
      blocks_.erase(blocks_.begin());
    }
  }

  uint64_t default_limit_ = std::min(describe_processor().memory_total / 16, uint64_t{1} << 30);
  std::mutex mutex_;
  std::vector<Block> blocks_;  // oldest first
  std::atomic<uint64_t> bytes_{0};
};

void* fresh_block(size_t size) {
  const bool huge = size >= 2 * kHugePage;
  // A load waits for an earlier store to the same place in another page. That cannot happen between an
  // operand and a result that both start on a page.
  const size_t alignment = huge ? kHugePage : size >= kSmallestCached ? kPage : kCacheLine;
  void* data = os::allocate_aligned(size, alignment);
  if (data != nullptr && huge) os::prefer_huge_pages(data, size);
  return data;
}

}  // namespace

void* allocate(size_t size) {
  const size_t block = block_size(size);
  Cache& cache = per_process<Cache>();
  void* data = block >= kSmallestCached ? cache.take(block) : nullptr;
  if (data == nullptr) data = fresh_block(block);
  if (data == nullptr) {
    cache.trim(0);
    data = fresh_block(block);
  }
  if (data == nullptr) fail(LUX_ERROR_OUT_OF_MEMORY, "out of host memory for ", size, " bytes");
  bytes_in_use += block;
  return data;
}

void release(void* data, size_t size) noexcept {
  const size_t block = block_size(size);
  bytes_in_use -= block;
  if (block < kSmallestCached) return os::free_aligned(data);
  try {
    per_process<Cache>().put(data, block);
  } catch (const std::bad_alloc&) {  // A forked child could not make its cache.
    os::free_aligned(data);
  }
}

LuxMemoryUsage memory_usage() {
  const Cache& cache = per_process<Cache>();
  return {bytes_in_use, cache.bytes(), cache.limit()};
}

void set_cache_limit(uint64_t bytes) {
  chosen_limit = std::min(bytes, kUnset - 1);
  per_process<Cache>().trim(bytes);
}

}  // namespace lux::cpu
