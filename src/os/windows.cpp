#include "common/windows.hpp"
// These need <windows.h> first.
#include <bcrypt.h>
#include <malloc.h>

#include <algorithm>
#include <bit>
#include <filesystem>
#include <stdexcept>

#include "os/os.hpp"

namespace lux::os {
namespace {

// The text that read(buffer, capacity) writes, in UTF-8. It returns the length, or 0 if it fails.
template <class Read>
std::string text_of(const Read& read) {
  constexpr DWORD kCapacity = 32768;  // No path or variable is longer.
  std::wstring text(kCapacity, L'\0');
  const DWORD length = read(text.data(), kCapacity);
  const int used = length < kCapacity ? static_cast<int>(length) : 0;
  std::string utf8(3 * size_t{length}, '\0');
  utf8.resize(WideCharToMultiByte(CP_UTF8, 0, text.data(), used, utf8.data(), 3 * used, nullptr, nullptr));
  return utf8;
}

}  // namespace

const char kPathSeparator = ';';

std::string variable(const char* name) {
  const std::filesystem::path wide(name);
  return text_of(
      [&](wchar_t* text, DWORD capacity) { return GetEnvironmentVariableW(wide.c_str(), text, capacity); });
}

void fill_random(void* bytes, size_t size) {
  for (size_t done = 0; done < size;) {
    const auto part = static_cast<ULONG>(std::min<size_t>(size - done, MAXLONG));
    if (BCryptGenRandom(nullptr, static_cast<UCHAR*>(bytes) + done, part, BCRYPT_USE_SYSTEM_PREFERRED_RNG) !=
        0) {
      throw std::runtime_error("BCryptGenRandom failed");
    }
    done += part;
  }
}

std::string pin_core_file() {
  HMODULE module = nullptr;
  constexpr DWORD kFlags = GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN;
  if (GetModuleHandleExW(kFlags, reinterpret_cast<LPCWSTR>(&pin_core_file), &module) == 0) return "";
  return text_of([&](wchar_t* text, DWORD capacity) { return GetModuleFileNameW(module, text, capacity); });
}

bool is_truncated_library(const std::string&) { return false; }  // The loader checks the length.

// The mask is empty for a process that spans several groups of processors.
size_t allowed_processors() {
  DWORD_PTR process = 0, machine = 0;
  return GetProcessAffinityMask(GetCurrentProcess(), &process, &machine) != 0 ? std::popcount(process) : 0;
}

// A thread inherits neither its creator's processors nor any signals.
void unpin_thread() {}
void without_signals(const std::function<void()>& start) { start(); }

PhysicalMemory physical_memory() {
  MEMORYSTATUSEX status{};
  status.dwLength = sizeof status;
  GlobalMemoryStatusEx(&status);
  return {status.ullTotalPhys, status.ullAvailPhys};
}

void* allocate_aligned(size_t size, size_t alignment) { return _aligned_malloc(size, alignment); }
void free_aligned(void* data) { _aligned_free(data); }
void prefer_huge_pages(void*, size_t) {}  // They need a privilege.

void* map_pages(size_t size) { return VirtualAlloc(nullptr, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE); }
void unmap_pages(void* pages, size_t) { VirtualFree(pages, 0, MEM_RELEASE); }
void conceal_pages(void*, size_t) {}

}  // namespace lux::os
