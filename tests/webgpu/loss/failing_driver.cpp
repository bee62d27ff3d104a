// A Vulkan driver that passes everything to lavapipe, but for one function once it is told to.
#include "failing_driver.hpp"

#include <dlfcn.h>

#include <atomic>
#include <string_view>
#include <utility>

namespace {

using Handle = void*;
using Function = void (*)();
using Lookup = Function (*)(Handle, const char*);

std::atomic<const char*> failing = "";
std::atomic<int32_t> failure = 0;
Lookup device_lookup = nullptr;
Handle the_device = nullptr;

template <class Pointer>
Pointer lavapipe(const char* name) {
  static void* const library = dlopen(LUX_LAVAPIPE, RTLD_NOW | RTLD_LOCAL);
  return reinterpret_cast<Pointer>(dlsym(library, name));
}

template <class... Args>
int32_t forward(const char* name, Args... args) {
  return reinterpret_cast<int32_t (*)(Args...)>(device_lookup(the_device, name))(args...);
}

bool fails(std::string_view name) { return name == failing.load(); }

// A lost device runs nothing any more, and lavapipe's threads must not either.
template <const char* Name, class... Args>
int32_t call(Args... args) {
  if (!fails(Name)) return forward(Name, args...);
  forward("vkDeviceWaitIdle", the_device);
  return failure;
}

constexpr char kSubmit[] = "vkQueueSubmit", kWait[] = "vkWaitSemaphores",
               kCounter[] = "vkGetSemaphoreCounterValue", kBuffer[] = "vkCreateBuffer",
               kShader[] = "vkCreateShaderModule", kPipelines[] = "vkCreateComputePipelines";

int32_t read_counter(Handle device, uint64_t semaphore, uint64_t* value) {
  if (fails(kCounter) && failure == 0) *value = UINT64_MAX;
  return call<kCounter>(device, semaphore, value);
}

Function find_for_device(Handle device, const char* name) {
  const auto erased = [](auto* function) { return reinterpret_cast<Function>(function); };
  const std::pair<std::string_view, Function> own[] = {
      {"vkGetDeviceProcAddr", erased(&find_for_device)},
      {kSubmit, erased(&call<kSubmit, Handle, uint32_t, const void*, uint64_t>)},
      {kWait, erased(&call<kWait, Handle, const void*, uint64_t>)},
      {kPipelines, erased(&call<kPipelines, Handle, uint64_t, uint32_t, const void*, const void*, void*>)},
      {kCounter, erased(&read_counter)},
      {kBuffer, erased(&call<kBuffer, Handle, const void*, const void*, void*>)},
      {kShader, erased(&call<kShader, Handle, const void*, const void*, void*>)}};
  the_device = device;
  for (const auto& [known, function] : own) {
    if (known == name) return function;
  }
  return device_lookup(device, name);
}

}  // namespace

void make_driver_fail(const char* name, int32_t result) {
  failure = result;
  failing = name;
}

// NOLINTBEGIN(readability-identifier-naming): the Vulkan loader's names.
extern "C" [[gnu::visibility("default")]] int32_t vk_icdNegotiateLoaderICDInterfaceVersion(
    uint32_t* version) {
  return lavapipe<int32_t (*)(uint32_t*)>(__func__)(version);
}

extern "C" [[gnu::visibility("default")]] Function vk_icdGetInstanceProcAddr(Handle instance,
                                                                             const char* name) {
  const Function real = lavapipe<Lookup>(__func__)(instance, name);
  if (real == nullptr || std::string_view(name) != "vkGetDeviceProcAddr") return real;
  device_lookup = reinterpret_cast<Lookup>(real);
  return reinterpret_cast<Function>(&find_for_device);
}
// NOLINTEND(readability-identifier-naming)
