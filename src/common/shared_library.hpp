// Opens a shared library at run time, for the core and the plugins.
#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#ifdef _WIN32
#include "common/windows.hpp"
#else
#include <dlfcn.h>
#endif

namespace lux {

#if defined(_WIN32)
inline constexpr std::string_view kLibrarySuffix = ".dll";
inline constexpr std::string_view kLibraryPathVariable = "PATH";
#elif defined(__APPLE__)
inline constexpr std::string_view kLibrarySuffix = ".dylib";
inline constexpr std::string_view kLibraryPathVariable = "DYLD_LIBRARY_PATH";
#else
inline constexpr std::string_view kLibrarySuffix = ".so";
inline constexpr std::string_view kLibraryPathVariable = "LD_LIBRARY_PATH";
#endif

// A library stays loaded until the process ends.
class SharedLibrary {
 public:
  // Opens the first of `files` that loads. A bare file name goes through the system's own search, which also
  // finds a copy that the process has loaded. Throws std::runtime_error with the reason for each.
  explicit SharedLibrary(const std::vector<std::filesystem::path>& files) {
    std::string reasons;
    for (const std::filesystem::path& file : files) {
      std::string reason;
      handle_ = open(file, reason);
      if (handle_ != nullptr) return;
      reasons.append(reasons.empty() ? "" : "; ").append(reason);
    }
    throw std::runtime_error(reasons);
  }

  // NULL if the library does not export `name`.
  template <class Pointer = void*>
  Pointer find(const char* name) const {
    return reinterpret_cast<Pointer>(address_of(name));
  }

 private:
#ifdef _WIN32
  // A library that is named by its whole path may have its dependencies beside it. No dialog box opens.
  static void* open(std::filesystem::path file, std::string& reason) {
    DWORD callers_mode = 0;
    SetThreadErrorMode(SEM_FAILCRITICALERRORS, &callers_mode);
    const DWORD search = file.is_absolute() ? LOAD_WITH_ALTERED_SEARCH_PATH : 0;
    void* handle = LoadLibraryExW(file.make_preferred().c_str(), nullptr, search);
    const DWORD error = GetLastError();
    SetThreadErrorMode(callers_mode, nullptr);
    if (handle != nullptr) return handle;
    char text[256] = "";
    FormatMessageA(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK,
                   nullptr, error, 0, text, sizeof text, nullptr);
    reason = file.string() + ": " + text + "(error " + std::to_string(error) + ")";
    return nullptr;
  }
  void* address_of(const char* name) const {
    return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(handle_), name));
  }
#else
  static void* open(const std::filesystem::path& file, std::string& reason) {
    void* handle = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (handle == nullptr) reason = dlerror();
    return handle;
  }
  void* address_of(const char* name) const { return dlsym(handle_, name); }
#endif

  void* handle_ = nullptr;
};

}  // namespace lux
