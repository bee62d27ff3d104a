#pragma once

#include <cerrno>
#include <cstdio>
#include <system_error>

namespace lux::cli {

// Throws if anything that was printed to standard output could not be written.
inline void flush_output() {
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
  }
}

}  // namespace lux::cli
