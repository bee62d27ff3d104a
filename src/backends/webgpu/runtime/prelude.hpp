// The WGSL functions that tools/wgsl relies on.
#pragma once

#include <string>

namespace lux::webgpu {

// Its w64 is the adapter's u64, or a pair of words.
std::string prelude(bool has_int64);

}  // namespace lux::webgpu
