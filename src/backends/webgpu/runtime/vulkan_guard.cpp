#include "backends/webgpu/runtime/vulkan_guard.hpp"

#include <utility>

#include "backends/webgpu/runtime/connection.hpp"

#ifdef __linux__
#include <dlfcn.h>

#include "backends/webgpu/runtime/import_override.hpp"
#include "backends/webgpu/runtime/spirv.hpp"
#endif

namespace lux::webgpu {
namespace {

thread_local GuardScope* scope = nullptr;

#ifdef __linux__

// As much of Vulkan's ABI as the guard needs.
using Result = int32_t;
using Handle = void*;
using Function = void (*)();
using Lookup = Function (*)(Handle, const char*);
constexpr Result kSuccess = 0, kDeviceLost = -4;

// The loader's own functions, which serve every device.
Lookup instance_lookup = nullptr, device_lookup = nullptr;
Handle instance = nullptr;

template <class... Args>
Result call(const char* name, Args... args) {
  return reinterpret_cast<Result (*)(Args...)>(instance_lookup(instance, name))(args...);
}

bool is_lost() { return scope != nullptr && scope->connection.is_lost(); }

// Vulkan counts the work of a lost device as done, so wgpu may free what that work used.
template <const char* Name, class... Args>
Result wait(Args... args) noexcept {
  if (is_lost()) return kSuccess;
  const Result result = call(Name, args...);
  if (result != kDeviceLost || scope == nullptr) return result;
  scope->connection.lose(concat("the driver reported it in ", Name));
  return kSuccess;
}

// A driver may also show a loss by signalling the largest value.
template <const char* Name>
Result read_counter(Handle device, uint64_t semaphore, uint64_t* value) noexcept {
  const Result result = wait<Name>(device, semaphore, value);
  if (scope != nullptr && result == kSuccess && !is_lost() && *value == UINT64_MAX)
    scope->connection.lose("the driver gave up its work");
  if (is_lost()) *value = UINT64_MAX;
  return result;
}

// Work that was refused for want of memory is gone too, but what came before it is still running.
Result submit(Handle queue, uint32_t count, const void* submissions, uint64_t fence) noexcept {
  if (is_lost()) return kSuccess;
  const Result result = call("vkQueueSubmit", queue, count, submissions, fence);
  if (result == kSuccess || scope == nullptr) return result;
  call("vkQueueWaitIdle", queue);
  scope->connection.lose(concat("vkQueueSubmit gave error ", result));
  return kSuccess;
}

struct ShaderModuleInfo {
  int32_t type;
  const void* next;
  uint32_t flags;
  size_t bytes;
  const uint32_t* code;
};

// wgpu makes one for each pipeline, with only that entry point's variables.
Result create_shader(Handle device, const ShaderModuleInfo* info, const void* allocator,
                     uint64_t* shader) noexcept {
  if (scope != nullptr) {
    const size_t used = workgroup_bytes({info->code, info->bytes / 4}),
                 most = scope->connection.most_workgroup_bytes;
    if (used > most)
      scope->refusal = concat("it has ", used, " bytes of workgroup memory, and the limit is ", most);
  }
  return call("vkCreateShaderModule", device, info, allocator, shader);
}

// Vulkan allows a null pipeline to be destroyed.
Result create_pipelines(Handle device, uint64_t cache, uint32_t count, const void* infos,
                        const void* allocator, uint64_t* pipelines) noexcept {
  if (scope == nullptr || scope->refusal.empty()) {
    const Result result = call("vkCreateComputePipelines", device, cache, count, infos, allocator, pipelines);
    if (result == kSuccess || result == kDeviceLost || scope == nullptr) return result;
    scope->refusal = concat("the driver refused it with error ", result);
  }
  std::fill_n(pipelines, count, 0);
  return kSuccess;
}

constexpr char kWaitSemaphores[] = "vkWaitSemaphores", kWaitSemaphoresKhr[] = "vkWaitSemaphoresKHR",
               kCounter[] = "vkGetSemaphoreCounterValue", kCounterKhr[] = "vkGetSemaphoreCounterValueKHR",
               kWaitFences[] = "vkWaitForFences", kFenceStatus[] = "vkGetFenceStatus";

Function find_for_device(Handle device, const char* name) {
  const auto erased = [](auto* function) { return reinterpret_cast<Function>(function); };
  const std::pair<std::string_view, Function> guards[] = {
      {"vkQueueSubmit", erased(&submit)},
      {"vkCreateShaderModule", erased(&create_shader)},
      {"vkCreateComputePipelines", erased(&create_pipelines)},
      {kWaitSemaphores, erased(&wait<kWaitSemaphores, Handle, const void*, uint64_t>)},
      {kWaitSemaphoresKhr, erased(&wait<kWaitSemaphoresKhr, Handle, const void*, uint64_t>)},
      {kCounter, erased(&read_counter<kCounter>)},
      {kCounterKhr, erased(&read_counter<kCounterKhr>)},
      {kWaitFences, erased(&wait<kWaitFences, Handle, uint32_t, const void*, uint32_t, uint64_t>)},
      {kFenceStatus, erased(&wait<kFenceStatus, Handle, uint64_t>)}};
  const Function real = device_lookup(device, name);
  for (const auto& [known, guard] : guards) {
    if (real != nullptr && known == name) return guard;
  }
  return real;
}

Function find_for_instance(Handle asked, const char* name) {
  const Function real = instance_lookup(asked, name);
  if (real == nullptr || std::string_view(name) != "vkGetDeviceProcAddr") return real;
  instance = asked;
  device_lookup = reinterpret_cast<Lookup>(real);
  return reinterpret_cast<Function>(&find_for_device);
}

// wgpu reaches all of Vulkan through this one symbol.
void* find_symbol(void* library, const char* name) {
  void* real = dlsym(library, name);
  if (real == nullptr || std::string_view(name) != "vkGetInstanceProcAddr") return real;
  instance_lookup = reinterpret_cast<Lookup>(real);
  return reinterpret_cast<void*>(&find_for_instance);
}

#endif

}  // namespace

WGPUInstance create_guarded_instance(const WGPUInstanceDescriptor& descriptor) {
#ifdef __linux__
  const ImportOverride lookup(reinterpret_cast<void*>(&wgpuCreateInstance), "dlsym",
                              reinterpret_cast<void*>(&find_symbol));
#endif
  return wgpuCreateInstance(&descriptor);
}

GuardScope::GuardScope(Connection& guarded) : connection(guarded) { scope = this; }
GuardScope::~GuardScope() { scope = nullptr; }

}  // namespace lux::webgpu
