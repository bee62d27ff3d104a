// Runs a compute shader through wgpu-native, on the Vulkan adapter that the loader offers.
#pragma once

#include <string>

#include "support/bytes.hpp"

namespace lux::test {

inline constexpr const char* kShaderBindings =
    "@group(0) @binding(0) var<storage, read> input: array<u32>;\n"
    "@group(0) @binding(1) var<storage, read_write> output: array<u32>;\n";
inline constexpr size_t kWorkgroupSize = 16;

bool has_adapter();

// Runs `main` with kShaderBindings, and gives the output. Throws on any error.
Bytes run_shader(const std::string& source, size_t workgroups, const Bytes& input, size_t output_size);

}  // namespace lux::test
