#include <lux/gpu/kernel_loader.h>

#include <map>
#include <mutex>
#include <string>
#include <tuple>

#include "core/messages.hpp"

using namespace lux::core;

struct LuxKernelCache {
  using Key = std::tuple<std::string, uint32_t, uint32_t, uint32_t>;

  std::mutex mutex;
  std::map<Key, LuxKernel*> entries;
};

namespace {

LuxKernelCache::Key key_of(const LuxKernelVariant* variant) {
  not_null(not_null(variant, "variant").name, "variant.name");
  return {variant->name, variant->dtype, variant->size_hint, variant->flags};
}

}  // namespace

LuxKernelCache* lux_kernel_cache_create(void) {
  return guard_value<LuxKernelCache*>(__func__, nullptr, [] { return new LuxKernelCache; });
}

void lux_kernel_cache_destroy(LuxKernelCache* cache) { delete cache; }

LuxKernel* lux_kernel_cache_get(LuxKernelCache* cache, const LuxKernelVariant* variant) {
  LuxKernel* kernel = nullptr;
  guard_contextless(__func__, [&] {
    const LuxKernelCache::Key key = key_of(variant);
    const std::scoped_lock lock(not_null(cache, "cache").mutex);
    if (const auto entry = cache->entries.find(key); entry != cache->entries.end()) kernel = entry->second;
  });
  return kernel;
}

LuxError lux_kernel_cache_put(LuxKernelCache* cache, const LuxKernelVariant* variant, LuxKernel* kernel) {
  return guard_contextless(__func__, [&] {
    LuxKernelCache::Key key = key_of(variant);
    const std::scoped_lock lock(not_null(cache, "cache").mutex);
    if (kernel != nullptr) {
      cache->entries.insert_or_assign(std::move(key), kernel);
    } else {
      cache->entries.erase(key);
    }
  });
}

void lux_kernel_cache_clear(LuxKernelCache* cache) {
  if (cache == nullptr) return;
  const std::scoped_lock lock(cache->mutex);
  cache->entries.clear();
}

void lux_kernel_cache_stats(LuxKernelCache* cache, size_t* count, size_t* bytes) {
  size_t entries = 0, total = 0;
  if (cache != nullptr) {
    const std::scoped_lock lock(cache->mutex);
    entries = cache->entries.size();
    for (const auto& entry : cache->entries)
      total += sizeof entry + std::get<std::string>(entry.first).size();
  }
  if (count != nullptr) *count = entries;
  if (bytes != nullptr) *bytes = total;
}
