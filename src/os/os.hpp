// What the core and the CPU backend ask of the operating system. Each system has a file here; posix.cpp has
// what Linux and macOS share. On Windows, text is UTF-8.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>

namespace lux::os {

// Empty if it is not set, and in a set-uid program.
std::string variable(const char* name);
// What parts the directories of a list in a variable.
extern const char kPathSeparator;

// Fresh bytes from the system, so a forked child repeats nothing.
void fill_random(void* bytes, size_t size);

// The file that holds the core: the shared library, or the program that it is linked into. It may be relative
// or a link, and is empty if unknown. From this call on, that file is never unloaded.
std::string pin_core_file();
// Whether the library at `path` ends too early, where loading it would kill the process instead of failing.
bool is_truncated_library(const std::string& path);

// How many the process may run on, or 0 if only the machine's count limits it.
size_t allowed_processors();
// Lets this thread run on all of those. A new thread may have its creator's mask, which may be one core.
void unpin_thread();
// Runs `start`, which must not throw. The threads that it starts take none of the application's signals.
void without_signals(const std::function<void()>& start);

struct PhysicalMemory {
  uint64_t total, available;
};
PhysicalMemory physical_memory();

// NULL if there is no memory. `alignment` is a power of two.
void* allocate_aligned(size_t size, size_t alignment);
void free_aligned(void* data);
void prefer_huge_pages(void* data, size_t size);

// Zeroed pages, or NULL.
void* map_pages(size_t size);
void unmap_pages(void* pages, size_t size);
// Keeps them from forked children and core dumps. Only Linux can, and some of its sandboxes refuse.
void conceal_pages(void* pages, size_t size);

}  // namespace lux::os
