// What proving and verifying both do with blobs.
#pragma once

#include "api/blob/encodings.hpp"

namespace lux::eth {

// The argument `name`, cut to `count` items of `size` bytes.
inline LuxBuffer checked_items(const core::Queue& queue, const LuxBuffer& buffer, size_t count, size_t size,
                               const char* name) {
  return core::checked_buffer(queue, buffer, core::byte_size(count, size, "count"), name);
}

// body(first, piece) for pieces of the blobs that keep working memory bounded.
template <class Body>
void for_each_blob_piece(const LuxBuffer& blobs, const Body& body) {
  constexpr size_t kMostBytes = size_t{256} * LUX_ETH_BLOB_BYTES;
  for (size_t at = 0; at < blobs.size; at += kMostBytes) {
    body(at / LUX_ETH_BLOB_BYTES, slice(blobs, at, std::min(kMostBytes, blobs.size - at)));
  }
}

// The z of each blob's proof, below r. `commitments` are in host memory. One blob's SHA-256 is serial, so the
// host does this.
std::vector<Scalar> challenges(const core::Steps& steps, const LuxBuffer& blobs, const uint8_t* commitments);
double challenges_seconds(size_t count);

// As LuxBlobOps::open, and gives the faults.
std::vector<uint32_t> open_blobs(const core::Steps& steps, const LuxBuffer& blobs, const Scalar* zs,
                                 Scalar* ys, const LuxBuffer& quotients);

}  // namespace lux::eth
