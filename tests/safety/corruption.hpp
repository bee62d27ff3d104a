#pragma once

#include "support/bytes.hpp"

namespace lux::test {

// Changes one place in `bytes`: a bit, a run, a copy from elsewhere in them, or a number next to a modulus.
void corrupt(Bytes& bytes, size_t items, Random& random);

}  // namespace lux::test
