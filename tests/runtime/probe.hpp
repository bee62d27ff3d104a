#pragma once

#include <filesystem>
#include <string>

#include "support/process.hpp"

namespace lux::test {

// The directory above bin/ and lib/.
inline std::filesystem::path build_root() {
  return std::filesystem::canonical("/proc/self/exe").parent_path().parent_path();
}

inline std::string quoted(const std::filesystem::path& path) { return "'" + path.string() + "'"; }

// The lines that probe.c prints. `prefix` is the shell's text before the program.
inline Lines probe(const std::string& prefix, LuxBackend backend, const std::string& steps = "",
                   const std::filesystem::path& root = build_root()) {
  const Outcome outcome =
      run("unset LUX_GPU_BACKEND LUX_GPU_BACKEND_PATH; " + prefix + " " + quoted(root / "bin/runtime_probe") +
          " " + std::to_string(backend) + " " + steps);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.err, "");
  return split_lines(outcome.out);
}

}  // namespace lux::test
