// Field elements to and from scalars, and the blob family's table.
#include "backends/cpu/blob/blob.hpp"
#include "backends/entry.hpp"
#include "common/buffer.hpp"

namespace lux::cpu::LUX_LEVEL {
namespace {

using blob::kElementBytes;
using Integer = blob::Field<uint64_t>::Integer;

constexpr size_t kGrain = 16384;

void read_elements(LuxQueue*, LuxBuffer elements, size_t length, LuxBuffer scalars, uint32_t* faults) {
  const size_t size = length * kElementBytes;
  parallel_ranges(elements.size / size, divide_up(kGrain, length), [&](size_t begin, size_t end) {
    for (size_t run = begin; run < end; ++run) {
      faults[run] = read_element_run(bytes_of(elements) + run * size, length, bytes_of(scalars) + run * size);
    }
  });
}

void write_elements(LuxQueue*, LuxBuffer scalars, LuxBuffer elements) {
  parallel_ranges(scalars.size / kElementBytes, kGrain, [&](size_t begin, size_t end) {
    for (size_t at = begin * kElementBytes; at < end * kElementBytes; at += kElementBytes) {
      blob::write_element(bytes_of(elements) + at, load<Integer>(bytes_of(scalars) + at));
    }
  });
}

}  // namespace

uint32_t read_element_run(const uint8_t* elements, size_t length, uint8_t* scalars) {
  uint32_t fault = LUX_NO_FAULT;
  for (uint32_t i = 0; i < length; ++i) {
    Integer scalar;
    if (!blob::read_element(elements + i * kElementBytes, scalar)) fault = std::min(fault, i);
    store(scalars + i * kElementBytes, scalar);
  }
  return fault;
}

extern constinit const LuxBlobOps blob_ops{
    .size = sizeof(LuxBlobOps),
    .read_elements = entry<read_elements>,
    .write_elements = entry<write_elements>,
    .open = entry<open_blobs>,
    .open_seconds = open_seconds,
};

}  // namespace lux::cpu::LUX_LEVEL
