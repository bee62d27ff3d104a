#include "core/plugin_loader.hpp"

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <sstream>
#include <vector>

#include "backends/entry.hpp"
#include "common/error.hpp"
#include "common/host.hpp"
#include "common/shared_library.hpp"
#include "os/os.hpp"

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

// On Windows, a plain string would be read in another encoding.
fs::path from_utf8(std::string_view text) { return std::u8string(text.begin(), text.end()); }

// The directory of the file that holds the core: the shared library, or the program that it is linked into.
const fs::path& core_directory() {
  static const fs::path& directory = *[] {
    std::error_code ignored;
    return new fs::path(fs::canonical(from_utf8(os::pin_core_file()), ignored).parent_path());
  }();
  return directory;
}

// The library may have been loaded by a relative path, which a later chdir() would turn into another place.
[[gnu::constructor]] void resolve_at_load() { core_directory(); }

std::vector<fs::path> search_path() {
  std::vector<fs::path> directories;
  std::istringstream list(os::variable("LUX_GPU_BACKEND_PATH"));
  for (std::string entry; std::getline(list, entry, os::kPathSeparator);) {
    if (!entry.empty()) directories.push_back(fs::absolute(from_utf8(entry)));
  }
  if (const fs::path& core = core_directory(); !core.empty()) {
    directories.push_back(core);
    if (core.filename() == "bin") directories.push_back(core.parent_path() / LUX_INSTALL_LIBDIR);
  }
  // A cross-compiled prefix may lack a drive letter, and would then depend on the working directory.
  if (const fs::path installed = from_utf8(LUX_INSTALL_FULL_LIBDIR); installed.is_absolute())
    directories.push_back(installed);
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

}  // namespace

LuxBackendPlugin load_plugin(LuxBackend backend, const char* name) {
  const fs::path file = find_plugin(concat("libluxgpu_backend_", name, kLibrarySuffix));
  const std::string path = file.string();
  if (os::is_truncated_library(path)) refuse(path, " is truncated");
  const auto init = SharedLibrary({file}).find<decltype(&lux_gpu_backend_init)>("lux_gpu_backend_init");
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
  for (int each = 0; each <= LUX_OP_RINGTAIL; ++each) {
    if (table.supports(LuxOperation(each)) && !has_family(table, LuxOperation(each)))
      refuse(path, " has an incomplete table: it claims operation ", each, ", and lacks its family");
  }
  return table;
}

}  // namespace lux::core
