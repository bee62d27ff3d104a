#include "api/blob/blobs.hpp"

#include <string_view>

#include "backends/blob_layout.hpp"
#include "common/host.hpp"

namespace lux::eth {
namespace {

using namespace core;
using namespace std::string_view_literals;

// EIP-4844's domain, and a blob's elements as 16 big-endian bytes.
constexpr std::string_view kPrefix = "FSBLOBVERIFY_V1_\0\0\0\0\0\0\0\0\0\0\0\0\0\0\x10\0"sv;
constexpr size_t kMessageBytes = kPrefix.size() + blob::kBytes + LUX_ETH_G1_BYTES;

void hash_group(const uint8_t* blobs, const uint8_t* commitments, std::span<Scalar> zs) {
  const Steps steps = host_steps();
  const Temporary room = steps.allocate(zs.size() * kMessageBytes);
  uint8_t* next = bytes_of(room.buffer());
  for (size_t i = 0; i < zs.size(); ++i) {
    next = std::copy(kPrefix.begin(), kPrefix.end(), next);
    next = std::copy_n(blobs + i * blob::kBytes, blob::kBytes, next);
    next = std::copy_n(commitments + i * LUX_ETH_G1_BYTES, LUX_ETH_G1_BYTES, next);
  }
  const LuxMessages messages{room.buffer(), {}, kMessageBytes, zs.size()};
  check(steps.table.hash->hash(steps.handle(), LUX_HASH_SHA256, &messages, host_array(zs)));
  for (Scalar& z : zs) {
    blob::read_element(&z, z);
    z = blob::Field<uint64_t>::residue(z);
  }
}

}  // namespace

std::vector<Scalar> challenges(const Steps& steps, const LuxBuffer& blobs, const uint8_t* commitments) {
  constexpr size_t kMostLanes = 16;
  const bool downloads = on_device(blobs) && steps.table.backend != LUX_BACKEND_CPU;
  const Temporary room = host_steps().allocate(downloads ? blobs.size : 0);
  if (downloads) steps.copy(describe(room.buffer().data, blobs.size, LUX_MEMORY_HOST), blobs);
  const uint8_t* const bytes = bytes_of(downloads ? room.buffer() : blobs);

  std::vector<Scalar> zs(blobs.size / blob::kBytes);
  const size_t step = std::min(divide_up(zs.size(), thread_count()), kMostLanes);
  parallel_for(divide_up(zs.size(), step), [&](size_t group) {
    const size_t first = group * step;
    hash_group(bytes + first * blob::kBytes, commitments + first * LUX_ETH_G1_BYTES,
               std::span(zs).subspan(first, std::min(step, zs.size() - first)));
  });
  return zs;
}

double challenges_seconds(size_t count) {
  const Steps steps = host_steps();
  return steps.table.hash->hash_seconds(steps.handle(), LUX_HASH_SHA256, count, count * kMessageBytes,
                                        kMessageBytes);
}

std::vector<uint32_t> open_blobs(const Steps& steps, const LuxBuffer& blobs, const Scalar* zs, Scalar* ys,
                                 const LuxBuffer& quotients) {
  std::vector<uint32_t> faults(blobs.size / blob::kBytes);
  const LuxOpenTask task{faults.size(), blobs, zs, ys, faults.data(), quotients};
  check(steps.table.blob->open(steps.handle(), &task));
  return faults;
}

}  // namespace lux::eth
