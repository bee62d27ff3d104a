// The kernels that come as source. Each strides over its items, so any number of groups along x does them
// all.
#include <lux/gpu/kernel_loader.h>

#include <algorithm>
#include <span>
#include <string_view>

namespace {

constexpr std::string_view kCudaAxpy = R"(
extern "C" __global__ void axpy(float* y, const float* x, float a, unsigned count) {
  const size_t stride = size_t(gridDim.x) * blockDim.x;
  for (size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x; i < count; i += stride) y[i] += a * x[i];
}
)";

constexpr std::string_view kWgslAxpy = R"(
@group(0) @binding(0) var<storage, read_write> y: array<f32>;
@group(0) @binding(1) var<storage, read> x: array<f32>;
@group(0) @binding(2) var<uniform> a: f32;
@group(0) @binding(3) var<uniform> count: u32;

@compute @workgroup_size(256)
fn axpy(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var i = id.x; i < count; i += groups.x * 256) { y[i] += a * x[i]; }
}
)";

constexpr std::string_view kCudaGather = R"(
extern "C" __global__ void gather_rows(unsigned* out, const unsigned* table, const unsigned* indices,
                                       unsigned rows, unsigned width, unsigned count) {
  const size_t stride = size_t(gridDim.x) * blockDim.x;
  for (size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x; i < size_t(count) * width; i += stride) {
    const size_t row = indices[i / width];
    out[i] = row < rows ? table[row * width + i % width] : 0;
  }
}
)";

constexpr std::string_view kWgslGather = R"(
@group(0) @binding(0) var<storage, read_write> out: array<u32>;
@group(0) @binding(1) var<storage, read> table: array<u32>;
@group(0) @binding(2) var<storage, read> indices: array<u32>;
@group(0) @binding(3) var<uniform> rows: u32;
@group(0) @binding(4) var<uniform> width: u32;
@group(0) @binding(5) var<uniform> count: u32;

@compute @workgroup_size(256)
fn gather_rows(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var i = id.x; i < count * width; i += groups.x * 256) {
    let row = indices[i / width];
    var word = 0u;
    if (row < rows) { word = table[row * width + i % width]; }
    out[i] = word;
  }
}
)";

constexpr std::string_view kCudaHistogram = R"(
extern "C" __global__ void histogram(unsigned* totals, const unsigned* keys, unsigned bins, unsigned count) {
  const size_t stride = size_t(gridDim.x) * blockDim.x;
  for (size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x; i < count; i += stride) {
    if (keys[i] < bins) atomicAdd(&totals[keys[i]], 1u);
  }
}
)";

constexpr std::string_view kWgslHistogram = R"(
@group(0) @binding(0) var<storage, read_write> totals: array<atomic<u32>>;
@group(0) @binding(1) var<storage, read> keys: array<u32>;
@group(0) @binding(2) var<uniform> bins: u32;
@group(0) @binding(3) var<uniform> count: u32;

@compute @workgroup_size(256)
fn histogram(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var i = id.x; i < count; i += groups.x * 256) {
    if (keys[i] < bins) { atomicAdd(&totals[keys[i]], 1u); }
  }
}
)";

constexpr LuxEmbeddedKernel embedded(const char* name, LuxKernelLanguage lang, std::string_view source) {
  return {name, name, lang, source.data(), source.size(), nullptr, 0};
}

constexpr LuxEmbeddedKernel kCuda[] = {embedded("axpy", LUX_KERNEL_LANG_CUDA, kCudaAxpy),
                                       embedded("gather_rows", LUX_KERNEL_LANG_CUDA, kCudaGather),
                                       embedded("histogram", LUX_KERNEL_LANG_CUDA, kCudaHistogram)};
constexpr LuxEmbeddedKernel kWgsl[] = {embedded("axpy", LUX_KERNEL_LANG_WGSL, kWgslAxpy),
                                       embedded("gather_rows", LUX_KERNEL_LANG_WGSL, kWgslGather),
                                       embedded("histogram", LUX_KERNEL_LANG_WGSL, kWgslHistogram)};

constexpr LuxKernelRegistry kRegistries[] = {{"cpu", nullptr, 0},
                                             {"cuda", kCuda, std::size(kCuda)},
                                             {"webgpu", kWgsl, std::size(kWgsl)},
                                             {"metal", kWgsl, std::size(kWgsl)}};

template <class T>
const T* find_named(std::span<const T> all, const char* T::* field, const char* name) {
  if (name == nullptr) return nullptr;
  const auto match = std::ranges::find(all, std::string_view(name), field);
  return match != all.end() ? &*match : nullptr;
}

}  // namespace

const LuxKernelRegistry* lux_kernel_registry_get(const char* backend) {
  return find_named<LuxKernelRegistry>(kRegistries, &LuxKernelRegistry::backend, backend);
}

const LuxEmbeddedKernel* lux_kernel_registry_find(const LuxKernelRegistry* registry, const char* name) {
  if (registry == nullptr) return nullptr;
  return find_named<LuxEmbeddedKernel>({registry->kernels, registry->count}, &LuxEmbeddedKernel::name, name);
}
