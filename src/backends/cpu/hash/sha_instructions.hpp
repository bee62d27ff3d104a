// SHA-256 kernels of width 1 and 2 on x86's SHA extensions, which not every processor of a level has. The
// portable level has neither.
#pragma once

#include "backends/cpu/hash/job.hpp"

namespace lux::cpu::LUX_LEVEL {

void sha256_one(const Job* jobs, const uint8_t* limit);
void sha256_two(const Job* jobs, const uint8_t* limit);

}  // namespace lux::cpu::LUX_LEVEL
