#include <dlfcn.h>
#include <link.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <system_error>

#include "os/os.hpp"

namespace lux::os {
namespace {

// The main thread's mask. It is empty on a machine with more processors than the type holds.
cpu_set_t process_mask() {
  cpu_set_t mask{};
  sched_getaffinity(getpid(), sizeof mask, &mask);
  return mask;
}

}  // namespace

std::string variable(const char* name) {
  const char* value = secure_getenv(name);
  return value != nullptr ? value : "";
}

void fill_random(void* bytes, size_t size) {
  for (size_t done = 0; done < size;) {
    const ssize_t got = getrandom(static_cast<uint8_t*>(bytes) + done, size - done, 0);
    if (got < 0 && errno != EINTR) throw std::system_error(errno, std::generic_category(), "getrandom");
    if (got > 0) done += got;
  }
}

// The linker's -z nodelete does the pinning.
std::string pin_core_file() {
  Dl_info info{};
  link_map* map = nullptr;
  dladdr1(reinterpret_cast<void*>(&pin_core_file), &info, reinterpret_cast<void**>(&map), RTLD_DL_LINKMAP);
  return map != nullptr && *map->l_name != '\0' ? map->l_name : "/proc/self/exe";
}

// dlopen() maps segments without checking the file's length, and the process then dies of SIGBUS.
bool is_truncated_library(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  ElfW(Ehdr) header{};
  file.read(reinterpret_cast<char*>(&header), sizeof header);
  if (std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0) return false;
  const uintmax_t size = std::filesystem::file_size(path);
  file.seekg(static_cast<std::streamoff>(header.e_phoff));
  for (int i = 0; i < header.e_phnum; ++i) {
    ElfW(Phdr) segment{};
    file.read(reinterpret_cast<char*>(&segment), sizeof segment);
    if (segment.p_offset + segment.p_filesz > size) return true;
  }
  return !file;
}

size_t allowed_processors() {
  const cpu_set_t mask = process_mask();
  return CPU_COUNT(&mask);
}

void unpin_thread() {
  const cpu_set_t mask = process_mask();
  sched_setaffinity(0, sizeof mask, &mask);
}

PhysicalMemory physical_memory() {
  const auto bytes = [](int pages) { return static_cast<uint64_t>(sysconf(pages)) * sysconf(_SC_PAGESIZE); };
  return {bytes(_SC_PHYS_PAGES), bytes(_SC_AVPHYS_PAGES)};
}

void prefer_huge_pages(void* data, size_t size) { madvise(data, size, MADV_HUGEPAGE); }

void conceal_pages(void* pages, size_t size) {
  madvise(pages, size, MADV_WIPEONFORK);
  madvise(pages, size, MADV_DONTDUMP);
}

}  // namespace lux::os
