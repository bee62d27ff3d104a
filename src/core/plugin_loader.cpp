#include "core/plugin_loader.hpp"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <vector>

#include "common/error.hpp"
#include "common/host.hpp"
#include "core/settings.hpp"

namespace lux::core {
namespace {

namespace fs = std::filesystem;

// The entries that every plugin of this ABI has. One appended later is there only if the table's size covers
// it.
constexpr size_t kLeastRuntimeSize =
    offsetof(LuxRuntimeOps, marker_elapsed) + sizeof(LuxRuntimeOps::marker_elapsed);

template <class... Parts>
[[noreturn]] void refuse(const Parts&... parts) {
  fail(LUX_ERROR_BACKEND_NOT_AVAILABLE, parts...);
}

// The directory of the file that holds the core: the shared library, or the program that it is linked into.
const fs::path& core_directory() {
  static const fs::path& directory = *[] {
    Dl_info info{};
    link_map* map = nullptr;
    dladdr1(reinterpret_cast<void*>(&core_directory), &info, reinterpret_cast<void**>(&map), RTLD_DL_LINKMAP);
    std::error_code ignored;
    const char* file = map != nullptr && *map->l_name != '\0' ? map->l_name : "/proc/self/exe";
    return new fs::path(fs::canonical(file, ignored).parent_path());
  }();
  return directory;
}

// The library may have been loaded by a relative path, which a later chdir() would turn into another place.
[[gnu::constructor]] void resolve_at_load() { core_directory(); }

std::vector<fs::path> search_path() {
  std::vector<fs::path> directories;
  std::istringstream list(std::string(environment("LUX_GPU_BACKEND_PATH").value_or("")));
  for (std::string entry; std::getline(list, entry, ':');) {
    if (!entry.empty()) directories.push_back(fs::absolute(entry));
  }
  if (const fs::path& core = core_directory(); !core.empty()) {
    directories.push_back(core);
    if (core.filename() == "bin") directories.push_back(core.parent_path() / LUX_INSTALL_LIBDIR);
  }
  directories.emplace_back(LUX_INSTALL_FULL_LIBDIR);
  return directories;
}

fs::path find_plugin(const std::string& file) {
  std::string searched;
  for (const fs::path& directory : search_path()) {
    std::error_code ignored;
    if (fs::exists(directory / file, ignored)) return directory / file;
    searched += (searched.empty() ? "" : ", ") + directory.string();
  }
  refuse(file, " is in none of ", searched);
}

// dlopen() maps segments without checking the file's length, and the process then dies of SIGBUS.
bool is_truncated(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  ElfW(Ehdr) header{};
  file.read(reinterpret_cast<char*>(&header), sizeof header);
  if (std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0) return false;
  const uintmax_t size = fs::file_size(path);
  file.seekg(static_cast<std::streamoff>(header.e_phoff));
  for (int i = 0; i < header.e_phnum; ++i) {
    ElfW(Phdr) segment{};
    file.read(reinterpret_cast<char*>(&segment), sizeof segment);
    if (segment.p_offset + segment.p_filesz > size) return true;
  }
  return !file;
}

}  // namespace

LuxBackendPlugin load_plugin(LuxBackend backend, const char* name) {
  const std::string path = find_plugin(concat("libluxgpu_backend_", name, ".so"));
  if (is_truncated(path)) refuse(path, " is truncated");
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) refuse(dlerror());
  const auto init = reinterpret_cast<decltype(&lux_gpu_backend_init)>(dlsym(library, "lux_gpu_backend_init"));
  if (init == nullptr) refuse(path, " does not export lux_gpu_backend_init");

  const LuxBackendPlugin* offered = init(&host());
  if (offered == nullptr) refuse(path, " gave no table");
  if (offered->abi != LUX_BACKEND_ABI) {
    refuse(path, " has plugin ABI ", offered->abi, ", and this library needs ABI ", LUX_BACKEND_ABI);
  }
  LuxBackendPlugin table{};
  std::memcpy(&table, offered, std::min(offered->size, sizeof table));
  if (table.backend != backend) refuse(path, " is the plugin of another backend");
  if (table.supports == nullptr || table.runtime == nullptr || table.runtime->size < kLeastRuntimeSize) {
    refuse(path, " has an incomplete table");
  }
  return table;
}

}  // namespace lux::core
