// Between c-kzg's bytes, in host or device memory, and the points and scalars of the steps.
#pragma once

#include <lux/gpu/plugin/blob.h>

#include "api/blob/setup.hpp"

namespace lux::eth {

// A byte for each item. The functions that take one clear those of malformed items, and leave the rest.
using Flags = std::vector<uint8_t>;

// Steps::copy, which waits for the stream too, but spares a GPU the copy if both are in host memory.
void transfer(const core::Steps& steps, const LuxBuffer& destination, const LuxBuffer& source);

// Decompresses `compressed` and checks the subgroup. A malformed point becomes infinity. Point i belongs to
// item i mod well_formed.size(), so several arrays may lie end to end.
std::vector<G1> read_points(const core::Steps& steps, const LuxBuffer& compressed, Flags& well_formed);

// Field elements, one for each item, on the host. A malformed one becomes 0.
std::vector<Scalar> read_scalars(const core::Steps& steps, const LuxBuffer& elements, Flags& well_formed);

// As LuxBlobOps::read_elements, and gives the faults.
std::vector<uint32_t> read_elements(const core::Steps& steps, const LuxBuffer& elements, size_t length,
                                    const LuxBuffer& scalars);

// Makes the call invalid at the first fault. The runs are items `first` onwards of the argument `name`.
void refuse_faults(std::span<const uint32_t> faults, const char* name, size_t first);

// The same for points, of which read_points() gave `well_formed`.
void refuse_malformed_points(const Flags& well_formed, const char* name);

// Compresses `points` of G1 on the host, and writes them to `out`.
void write_points(const core::Steps& steps, const LuxPoints& points, const LuxBuffer& out);

}  // namespace lux::eth
