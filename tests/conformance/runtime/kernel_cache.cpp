// The parts of the kernel loader that need no device.
#include <gtest/gtest.h>
#include <lux/gpu/kernel_loader.h>

#include <array>
#include <memory>
#include <thread>

namespace {

TEST(KernelRegistry, HasTheSameKernelsForEveryGpuBackend) {
  for (const std::string backend : {"cuda", "webgpu", "metal"}) {
    const LuxKernelRegistry* registry = lux_kernel_registry_get(backend.c_str());
    ASSERT_NE(registry, nullptr);
    EXPECT_EQ(registry->backend, backend);
    EXPECT_EQ(registry->count, 3);
    for (const char* name : {"axpy", "gather_rows", "histogram"}) {
      const LuxEmbeddedKernel* kernel = lux_kernel_registry_find(registry, name);
      ASSERT_NE(kernel, nullptr);
      EXPECT_STREQ(kernel->name, name);
      EXPECT_EQ(kernel->lang, backend == "cuda" ? LUX_KERNEL_LANG_CUDA : LUX_KERNEL_LANG_WGSL);
      EXPECT_EQ(kernel->source_len, std::string(kernel->source).size());
    }
    EXPECT_EQ(lux_kernel_registry_find(registry, "axp"), nullptr);
    EXPECT_EQ(lux_kernel_registry_find(registry, nullptr), nullptr);
  }
  EXPECT_EQ(lux_kernel_registry_get("cpu")->count, 0);
  EXPECT_EQ(lux_kernel_registry_find(lux_kernel_registry_get("cpu"), "axpy"), nullptr);
  EXPECT_EQ(lux_kernel_registry_get("opencl"), nullptr);
  EXPECT_EQ(lux_kernel_registry_get(nullptr), nullptr);
  EXPECT_EQ(lux_kernel_registry_find(nullptr, "axpy"), nullptr);
}

class KernelCache : public testing::Test {
 protected:
  // Following or freeing one would crash.
  static LuxKernel* fake(uintptr_t number) {
    return reinterpret_cast<LuxKernel*>(number + 1);  // NOLINT(performance-no-int-to-ptr)
  }
  LuxKernel* get(const LuxKernelVariant& variant) { return lux_kernel_cache_get(cache, &variant); }
  LuxError put(const LuxKernelVariant& variant, LuxKernel* kernel) {
    return lux_kernel_cache_put(cache, &variant, kernel);
  }
  std::pair<size_t, size_t> stats() {
    std::pair<size_t, size_t> both{1, 1};
    lux_kernel_cache_stats(cache, &both.first, &both.second);
    return both;
  }
  void TearDown() override { lux_kernel_cache_destroy(cache); }

  LuxKernelCache* cache = lux_kernel_cache_create();
};

TEST_F(KernelCache, ComparesEveryFieldOfACopiedKey) {
  const LuxKernelVariant variants[] = {
      {"a", 0, 0, 0}, {"b", 0, 0, 0}, {"a", 1, 0, 0}, {"a", 0, 1, 0}, {"a", 0, 0, 1}};
  for (size_t i = 0; i < std::size(variants); ++i) {
    EXPECT_EQ(get(variants[i]), nullptr);
    std::string name = variants[i].name;
    LuxKernelVariant copy = variants[i];
    copy.name = name.c_str();
    ASSERT_EQ(put(copy, fake(i)), LUX_OK);
    name[0] = 'z';
  }
  for (size_t i = 0; i < std::size(variants); ++i) EXPECT_EQ(get(variants[i]), fake(i));
}

TEST_F(KernelCache, ReplacesRemovesAndClears) {
  put({"a", 0, 0, 0}, fake(1));
  const auto one = stats();
  EXPECT_EQ(one.first, 1);
  EXPECT_GT(one.second, 0);
  put({"a", 0, 0, 0}, fake(2));
  EXPECT_EQ(get({"a", 0, 0, 0}), fake(2));
  put({"b", 0, 0, 0}, fake(3));
  EXPECT_EQ(stats(), std::pair(size_t{2}, 2 * one.second));
  put({"b", 0, 0, 0}, nullptr);
  EXPECT_EQ(stats(), one);
  lux_kernel_cache_clear(cache);
  EXPECT_EQ(stats(), std::pair(size_t{0}, size_t{0}));
}

TEST_F(KernelCache, TakesNullEverywhere) {
  const LuxKernelVariant variant{"a", 0, 0, 0};
  EXPECT_EQ(put({}, fake(1)), LUX_ERROR_INVALID_ARGUMENT);
  EXPECT_STREQ(lux_last_message(), "lux_kernel_cache_put: variant.name is NULL");
  EXPECT_EQ(lux_kernel_cache_put(cache, nullptr, fake(1)), LUX_ERROR_INVALID_ARGUMENT);
  EXPECT_EQ(lux_kernel_cache_put(nullptr, &variant, fake(1)), LUX_ERROR_INVALID_ARGUMENT);
  EXPECT_EQ(get({}), nullptr);
  EXPECT_EQ(lux_kernel_cache_get(cache, nullptr), nullptr);
  EXPECT_EQ(lux_kernel_cache_get(nullptr, &variant), nullptr);
  lux_kernel_cache_stats(cache, nullptr, nullptr);
  lux_kernel_cache_clear(nullptr);
  lux_kernel_cache_destroy(nullptr);
  size_t count = 1;
  lux_kernel_cache_stats(nullptr, &count, nullptr);
  EXPECT_EQ(count, 0);
}

TEST_F(KernelCache, ServesManyThreads) {
  constexpr uint32_t kThreads = 8, kEach = 2000;
  const auto on_threads = [](const auto& body) {
    std::array<std::jthread, kThreads> threads;
    for (uint32_t t = 0; t < kThreads; ++t) threads[t] = std::jthread(body, t);
  };
  on_threads([&](uint32_t t) {
    for (uint32_t i = 0; i < kEach; ++i) {
      put({"own", t, i, 0}, fake(i));
      put({"shared", 0, i, 0}, fake(i));
      EXPECT_EQ(get({"own", t, i, 0}), fake(i));
      EXPECT_EQ(get({"shared", 0, i, 0}), fake(i));
    }
  });
  EXPECT_EQ(stats().first, (kThreads + 1) * kEach);
  on_threads([&](uint32_t t) {
    for (uint32_t i = 0; i < kEach; ++i) {
      put({"own", t, i, 0}, fake(i));
      const LuxKernel* found = get({"own", t, i, 0});
      EXPECT_TRUE(found == fake(i) || found == nullptr);
      if (i % 64 == 0 && stats().first != 0) lux_kernel_cache_clear(cache);
    }
  });
}

}  // namespace
