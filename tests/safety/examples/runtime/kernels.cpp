#include <lux/gpu/kernel_loader.h>
#include "safety/example.hpp"

namespace lux::test {
namespace {

bool has_kernels(Call& c) { return lux_gpu_backend(c.context()) != LUX_BACKEND_CPU; }

const LuxEmbeddedKernel& axpy(Call& c) {
  const bool is_cuda = lux_gpu_backend(c.context()) == LUX_BACKEND_CUDA;
  return *lux_kernel_registry_find(lux_kernel_registry_get(is_cuda ? "cuda" : "webgpu"), "axpy");
}

// NULL on the CPU.
LuxKernel* compiled(Call& c) {
  LuxKernelSource source{};
  source.lang = axpy(c).lang;
  source.source = axpy(c).source;
  source.entry_point = "axpy";
  return lux_kernel_compile(c.context(), &source);
}

LuxKernel* owned_kernel(Call& c) {
  return has_kernels(c) ? c.object(c.own(compiled(c), lux_kernel_destroy)) : nullptr;
}

// A cache never looks at its kernels.
LuxKernel* any_kernel(Call& c) { return reinterpret_cast<LuxKernel*>(&c); }

LuxKernelCache* filled_cache(Call& c) {
  LuxKernelCache* const cache = lux_kernel_cache_create();
  const LuxKernelVariant variant{"a name too long for a short string", 1, 2, 3};
  must(lux_kernel_cache_put(cache, &variant, any_kernel(c)));
  return cache;
}

LuxKernelCache* cache(Call& c) { return c.object(c.own(filled_cache(c), lux_kernel_cache_destroy)); }

const LuxKernelVariant* variant(Call& c) {
  return c.pointer_to(LuxKernelVariant{c.text(c.pick({"a name too long for a short string", "another"})),
                                       c.number(1U), 2, 3});
}

LUX_EXAMPLE(lux_kernel_compile, 0) {
  const LuxKernelSource source{c.fixed(LUX_KERNEL_SOURCE_EMBEDDED),
                               c.fixed(axpy(c).lang),
                               c.text(axpy(c).source),
                               c.among(axpy(c).source_len, {0, 1, SIZE_MAX}),
                               nullptr,
                               0,
                               c.text("axpy"),
                               c.text("", Expect::kSame)};
  c(lux_kernel_compile, c.gpu(), c.pointer_to(source));
  if (!has_kernels(c)) c.allow_unsupported();
}
LUX_EXAMPLE(lux_kernel_load_binary, 0) {
  const std::string ptx = ".version 7.0\n.target sm_80\n.address_size 64\n.visible .entry idle() { ret; }\n";
  c(lux_kernel_load_binary, c.gpu(), c.text(ptx), c.length(ptx.size(), 1), c.text("idle"));
  if (lux_gpu_backend(c.context()) != LUX_BACKEND_CUDA) c.allow_unsupported();
}
LUX_EXAMPLE(lux_kernel_log, 0) {
  c(lux_kernel_log);
  c.forget_result();
}
LUX_EXAMPLE(lux_kernel_destroy, 0) {
  c(lux_kernel_destroy, has_kernels(c) ? c.given(compiled(c), lux_kernel_destroy) : nullptr);
}
LUX_EXAMPLE(lux_kernel_entry_point, 0) { c(lux_kernel_entry_point, owned_kernel(c)); }
LUX_EXAMPLE(lux_kernel_buffer, 0) { c(lux_kernel_buffer, c.in(c.random(16))); }
LUX_EXAMPLE(lux_kernel_value, 0) { c(lux_kernel_value, c.read(c.random(4)), c.number<size_t>(4)); }

// The kernel has no items, since nothing can keep a caller's kernel inside its buffers.
LUX_EXAMPLE(lux_kernel_launch, 0) {
  const auto array = [&] {
    return lux_kernel_buffer(c.buffer(Role::kLayout, Bytes(256), LUX_MEMORY_DEVICE));
  };
  const auto value = [&] { return lux_kernel_value(c.layout(std::vector{0}), c.length(4, 1)); };
  const std::vector args{array(), array(), value(), value()};
  const auto extent = [&](uint32_t usual) { return c.among(usual, {0, UINT32_MAX}); };
  const LuxKernelGrid grid{{extent(1), extent(1), extent(1)}, {extent(64), 1, extent(1)}, extent(0)};
  c(lux_kernel_launch, c.gpu(), owned_kernel(c), grid, c.object(args.data()),
    c.length(args.size(), sizeof args[0]), c.stream());
  if (!has_kernels(c)) c.allow_unsupported();
}

LUX_EXAMPLE(lux_kernel_registry_get, 0) { c(lux_kernel_registry_get, c.text(c.pick({"cuda", "none"}))); }
LUX_EXAMPLE(lux_kernel_registry_find, 0) {
  c(lux_kernel_registry_find, c.object(lux_kernel_registry_get("metal")), c.text(c.pick({"axpy", "none"})));
}
LUX_EXAMPLE(lux_kernel_cache_create, 0) { c(lux_kernel_cache_create); }
LUX_EXAMPLE(lux_kernel_cache_destroy, 0) {
  c(lux_kernel_cache_destroy, c.given(filled_cache(c), lux_kernel_cache_destroy));
}
LUX_EXAMPLE(lux_kernel_cache_get, 0) {
  c(
      +[](LuxKernelCache* cache, const LuxKernelVariant* key) {
        return lux_kernel_cache_get(cache, key) != nullptr;
      },
      cache(c), variant(c));
}
LUX_EXAMPLE(lux_kernel_cache_put, 0) {
  c(lux_kernel_cache_put, cache(c), variant(c), c.object(any_kernel(c), Expect::kSame));
}
LUX_EXAMPLE(lux_kernel_cache_clear, 0) { c(lux_kernel_cache_clear, cache(c)); }
LUX_EXAMPLE(lux_kernel_cache_stats, 0) {
  c(lux_kernel_cache_stats, cache(c), c.pointer_to<size_t>(0), c.pointer_to<size_t>(0));
}

}  // namespace
}  // namespace lux::test
