#pragma once

#include "elementwise/opt_level.cuh"

namespace hpc::elementwise {

// c = a + b, correctly rounded. `c` may be `a` or `b`.
template <Float T, OptLevel Level = OptLevel::Best>
void vector_add(const T* a, const T* b, T* c, size_t n, cudaStream_t stream = nullptr);

}  // namespace hpc::elementwise
