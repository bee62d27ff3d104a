#pragma once

#include <cuda_runtime.h>

namespace lux::test {

// Whether tools/sanitize_kernels.sh runs the tests. It names a file in LUX_SANITIZED_KERNELS.
bool sanitizing();

// If so, appends the mangled names of the graph's kernels to that file, one to a line.
void log_kernels(cudaGraph_t graph);

}  // namespace lux::test
