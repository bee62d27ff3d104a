// The WGSL functions that tools/wgsl relies on.
#pragma once

#include <string>
#include <string_view>

namespace lux::webgpu {

// The whole module for a Shader's source. Its w64 is the adapter's u64, or a pair of words.
std::string with_prelude(std::string_view source, bool has_int64);

}  // namespace lux::webgpu
