// Kernels are C++. The build compiles each source twice: for the host, and with LUX_WGSL for tools/wgsl.
//
// A Task is a trivially copyable struct in a named namespace, launched from one source only. Its members are
// the kernel's parameters, with the same layout in both compilations, and it has:
//
//   static constexpr uint32_t kThreads      The threads of a group, at most 256; 64 if it is left out.
//   void operator()(uint32_t item) const    For for_each(); for_groups() passes a group and a thread instead.
//
// - Each pointer among the members is a device address or NULL, and becomes a binding: the kernel may use
//   eight, and reach forward from each as far as window() allows. Pointers from different members never
//   compare equal, and a thread does not see through one what it wrote through another. Buffers hold no
//   pointers.
// - A buffer moves 8 or 16 bytes at once if the accesses are aligned for that. One store of part of a word,
//   or at an unknown alignment, makes all accesses to that buffer atomic.
// - There is no double, recursion, function pointer, exception or library call. Constant tables fit 64 KiB.
// - All is inlined, except `noinline` functions, and Flow::call() in a source that defines LUX_SMALL_CODE.
//   All threads of a group make the same such calls before a barrier.
// - A function named wgsl_x is WGSL's or the prelude's function x.
#pragma once

#include <type_traits>

#include "backends/webgpu/runtime/device.hpp"
#include "backends/webgpu/runtime/shader.hpp"
#include "math/portability.hpp"

// NOLINTBEGIN(readability-identifier-naming): these are WGSL's names.
extern "C" {
void wgsl_kernel(const lux::webgpu::Shader* shader, const void* parameters, uint32_t threads) noexcept;
[[gnu::const]] uint32_t wgsl_group() noexcept;
[[gnu::const]] uint32_t wgsl_thread() noexcept;
void wgsl_workgroupBarrier() noexcept;
void wgsl_storageBarrier() noexcept;
}
// NOLINTEND(readability-identifier-naming)

namespace lux::webgpu {

// Waits for the group, whose writes to workgroup memory are then visible to it.
LUX_INLINE void barrier() { wgsl_workgroupBarrier(); }
// The same for its writes to buffers.
LUX_INLINE void storage_barrier() { wgsl_storageBarrier(); }

// The atomic operations are __atomic_fetch_add() and its like, on uint32_t.
LUX_INLINE uint32_t atomic_add(uint32_t* to, uint32_t value) {  // NOLINT(readability-non-const-parameter)
  return __atomic_fetch_add(to, value, __ATOMIC_RELAXED);
}

#ifdef LUX_WGSL
LUX_INLINE uint32_t atomic_max(uint32_t* to, uint32_t value) {
  return __atomic_fetch_max(to, value, __ATOMIC_RELAXED);
}
#else
uint32_t atomic_max(uint32_t* to, uint32_t value);  // Only clang has it, and only a shader calls it.
#endif

template <size_t Bytes, int Tag>
alignas(16) extern unsigned char wgsl_workgroup[Bytes];

// The group's one T with this tag, which starts undefined. A kernel has 16 KiB in all.
template <class T, int Tag = 0>
LUX_INLINE T& workgroup() {
  return *reinterpret_cast<T*>(wgsl_workgroup<sizeof(T), Tag>);
}

template <class Task>
inline constexpr uint32_t kThreadsOf = [] {
  if constexpr (requires { Task::kThreads; }) {
    return Task::kThreads;
  } else {
    return 64;
  }
}();

template <class Task>
struct Parameters {
  Grid grid;
  Task task;
};

template <class Task>
extern const Shader shader_of;

#ifdef LUX_WGSL
template <class Task>
alignas(16) extern const Parameters<Task> parameters_of;

template <class Task>
[[gnu::used]] void kernel_of() {
  wgsl_kernel(&shader_of<Task>, &parameters_of<Task>, kThreadsOf<Task>);
  const auto& [grid, task] = parameters_of<Task>;
  const uint32_t group = grid.first_group + wgsl_group(), thread = wgsl_thread();
  __builtin_assume(thread < kThreadsOf<Task>);
  if constexpr (std::is_invocable_v<const Task&, uint32_t, uint32_t>) {
    task(group, thread);
  } else if (const uint32_t item = group * kThreadsOf<Task> + thread; item < grid.items) {
    task(item);
  }
}
#endif

// The host's half of a launch. `parameters` start with a Grid.
void launch(Device& device, const Shader& shader, std::span<const std::byte> parameters, size_t groups,
            double group_cost);

// Queues `groups` groups. `cost` is roughly the instructions that one thread runs: long work is submitted in
// pieces, which no driver's watchdog stops.
template <class Task>
void for_groups(Device& device, size_t groups, const Task& task, double cost, uint32_t items = 0) {
  static_assert(std::is_trivially_copyable_v<Task>);
#ifdef LUX_WGSL
  static_cast<void>(&kernel_of<Task>);
#endif
  const Parameters<Task> parameters{{0, items}, task};
  launch(device, shader_of<Task>, std::as_bytes(std::span(&parameters, 1)), groups, cost * kThreadsOf<Task>);
}

// Queues a thread for each item below `count`.
template <class Task>
void for_each(Device& device, size_t count, const Task& task, double cost) {
  if (count > INT32_MAX) fail(LUX_ERROR_KERNEL_FAILED, "a launch has ", count, " items");
  for_groups(device, divide_up(count, kThreadsOf<Task>), task, cost, static_cast<uint32_t>(count));
}

}  // namespace lux::webgpu
