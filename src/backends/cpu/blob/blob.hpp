// The entries of the blob family's table.
#pragma once

#include "backends/blob_layout.hpp"

namespace lux::cpu::LUX_LEVEL {

// Turns `length` elements into scalars, and gives their fault.
uint32_t read_element_run(const uint8_t* elements, size_t length, uint8_t* scalars);

void open_blobs(LuxQueue* queue, const LuxOpenTask* task);
double open_seconds(LuxQueue* queue, size_t count);

}  // namespace lux::cpu::LUX_LEVEL
