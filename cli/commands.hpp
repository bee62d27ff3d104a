// The subcommands. Each returns its exit status, and throws if it cannot do its job.
#pragma once

#include <lux/gpu.h>

#include <optional>
#include <string>
#include <vector>

namespace lux::cli {

inline constexpr int kSuccess = 0;
inline constexpr int kWrongData = 1;  // an invalid transaction, or a wrong answer
inline constexpr int kTrouble = 2;    // bad usage, or a failure of input, output or the library

// The value of --backend, if it was given.
using BackendOption = std::optional<LuxBackend>;

int info(BackendOption backend);
int selftest(BackendOption backend, const std::vector<std::string>& skipped);
int bench(BackendOption backend, const std::string& filter, bool json);
int recover(BackendOption backend, const std::string& path, bool stats);

}  // namespace lux::cli
