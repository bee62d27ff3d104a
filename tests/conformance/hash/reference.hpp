// Hashes that share no code with the library's.
#pragma once

#include <lux/gpu/hash.h>

#include "support/bytes.hpp"

namespace lux::test {

Bytes reference_hash(LuxHash hash, std::span<const uint8_t> message);

}  // namespace lux::test
