// The entries of LuxRingOps.
#pragma once

#include <lux/gpu/plugin/ring.h>

#include "backends/cuda/runtime/queue.hpp"
#include "backends/ring_tables.hpp"

namespace lux::cuda {

using namespace lux::ring;

// Queues the transform of `count` elements in device memory, which take at most 256 MiB or are one.
void queue_transform(Device& device, cudaStream_t stream, const LuxRingTransform& transform, bool natural,
                     const uint64_t* input, uint64_t* output, size_t count);

void fill_ring(LuxQueue& queue, const LuxRingTransform* transform);
void multiply_values(LuxQueue& queue, const LuxRingTransform* transform, const LuxRingSum* sum);
void split_words(LuxQueue& queue, const LuxRingTransform* transform, uint64_t modulus, LuxBuffer words,
                 LuxBuffer elements);
void join_words(LuxQueue& queue, const LuxRingTransform* transform, uint64_t modulus, bool accumulate,
                LuxBuffer elements, LuxBuffer words);

}  // namespace lux::cuda
