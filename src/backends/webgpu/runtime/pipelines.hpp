// A kernel is compiled at its first use, and kept.
#pragma once

#include <map>

#include "backends/webgpu/runtime/commands.hpp"
#include "backends/webgpu/runtime/shader.hpp"

namespace lux::webgpu {

// Throws `code` with the compiler's text.
Pipeline compile(Connection& connection, std::string_view source, const char* entry_point, LuxError code);

struct Compiled {
  Pipeline pipeline;
  Buffer tables;  // or NULL
};

class Pipelines {
 public:
  explicit Pipelines(Connection& connection) : connection_(connection) {}

  // Different kernels may be compiled at once.
  const Compiled& get(const Shader& shader);

 private:
  struct Entry {
    std::mutex mutex;
    Compiled compiled;
  };

  Connection& connection_;
  std::mutex mutex_;
  std::map<const Shader*, Entry> entries_;
};

}  // namespace lux::webgpu
