#pragma once

#include "common/allocator.cuh"
#include "common/types.cuh"

namespace hpc::reduction {

enum class Reduction { Sum, Mean, Max, Min };

template <class From, class To>
concept Reducible = Number<From> && (OneOf<To, From, float> || (std::same_as<From, float> && Float16<To>));

// Reduces [outer, length, inner] to [outer, inner]. NaN propagates. Floats are summed pairwise, in an order
// that only the shape decides. Integers are summed exactly, and then wrapped or rounded; their mean needs a
// float output.
template <class From, class To>
  requires Reducible<From, To>
void reduce(Reduction op, const From* input, To* output, Axis axis, cudaStream_t stream = nullptr,
            const Allocator& allocator = {});

}  // namespace hpc::reduction
