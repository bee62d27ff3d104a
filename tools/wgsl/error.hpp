#pragma once

#include <llvm/IR/Value.h>
#include <llvm/Support/raw_ostream.h>

#include <stdexcept>
#include <string>

namespace lux::wgsl {

// The parts may be LLVM's values and types.
template <class... Parts>
std::string text(const Parts&... parts) {
  std::string joined;
  llvm::raw_string_ostream out(joined);
  (out << ... << parts);
  return joined;
}

// Stops the build, for something that a shader cannot do.
template <class... Parts>
[[noreturn]] void refuse(const Parts&... parts) {
  throw std::runtime_error(text(parts...));
}

}  // namespace lux::wgsl
