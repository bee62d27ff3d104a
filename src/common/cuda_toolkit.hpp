// The CUDA toolkit's libraries that are too large to ship.
#pragma once

#include "common/shared_library.hpp"

namespace lux {

// The loader's own search comes first: it also finds a copy that the process has loaded, such as PyTorch's.
// `built_with` is the directory of the build's toolkit. Throws std::runtime_error, which says that `purpose`
// needs `product`.
inline SharedLibrary open_toolkit_library(const std::string& name,
                                          [[maybe_unused]] const std::string& built_with,
                                          const std::string& purpose, const std::string& product) {
#ifdef _WIN32
  const std::vector<std::filesystem::path> files{name};
#else
  const std::vector<std::filesystem::path> files{name, built_with + "/" + name,
                                                 "/usr/local/cuda/lib64/" + name};
#endif
  try {
    return SharedLibrary(files);
  } catch (const std::runtime_error& reasons) {
    throw std::runtime_error(purpose + " needs " + name + ": install " + product +
                             ", or add its directory to " + std::string(kLibraryPathVariable) + "; " +
                             reasons.what());
  }
}

}  // namespace lux
