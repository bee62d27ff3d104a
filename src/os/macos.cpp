#include <dlfcn.h>
#include <sys/sysctl.h>
#include <unistd.h>

#include <cstdlib>

#include "os/os.hpp"

namespace lux::os {
namespace {

// 0 if the system lacks it.
template <class T>
T kernel_value(const char* name) {
  T value = 0;
  size_t size = sizeof value;
  return sysctlbyname(name, &value, &size, nullptr, 0) == 0 ? value : 0;
}

}  // namespace

std::string variable(const char* name) {
  const char* value = issetugid() == 0 ? std::getenv(name) : nullptr;
  return value != nullptr ? value : "";
}

// The system reseeds it in a forked child.
void fill_random(void* bytes, size_t size) { arc4random_buf(bytes, size); }

std::string pin_core_file() {
  Dl_info info{};
  if (dladdr(reinterpret_cast<void*>(&pin_core_file), &info) == 0) return "";
  dlopen(info.dli_fname, RTLD_LAZY | RTLD_LOCAL | RTLD_NOLOAD | RTLD_NODELETE);
  return info.dli_fname;
}

bool is_truncated_library(const std::string&) { return false; }  // dyld checks the length.

// No thread is bound to a core.
size_t allowed_processors() { return 0; }
void unpin_thread() {}

PhysicalMemory physical_memory() {
  return {kernel_value<uint64_t>("hw.memsize"),
          uint64_t{kernel_value<uint32_t>("vm.page_free_count")} * getpagesize()};
}

void prefer_huge_pages(void*, size_t) {}
void conceal_pages(void*, size_t) {}

}  // namespace lux::os
