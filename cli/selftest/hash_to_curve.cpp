#include <lux/gpu/pairing/hash_to_curve.h>
#include <lux/gpu/zk/curve.h>

#include "group_name.hpp"
#include "selftest/check.hpp"
#include "selftest/sample.hpp"

namespace lux::cli {
namespace {

// The fingerprint of the points of whole vectors of messages, and one more. With device memory, AUTO does not
// move so small a batch to the CPU.
uint64_t hash_samples(LuxGPU* gpu, LuxGroup group) {
  constexpr size_t kCount = 9, kLength = 32;
  const Buffer messages = upload(gpu, sample_bytes(kCount * kLength).data(), kCount * kLength);
  std::vector<uint8_t> points(kCount * lux_point_bytes(group, LUX_POINTS_ZCASH_COMPRESSED));
  check(gpu, lux_hash_to_curve(
                 gpu, group, "selftest", 8, {*messages, {{}, kLength}}, kCount,
                 {lux_host_buffer(points.data(), points.size()), LUX_POINTS_ZCASH_COMPRESSED, 0}, nullptr));
  return fingerprint(points);
}

// The answers are py_ecc's.
const Registered<Check> registered{[](std::vector<Check>& checks) {
  const auto add = [&](LuxGroup group, uint64_t answer) {
    checks.push_back(
        {"hash to " + group_name(group), [=](LuxGPU* gpu) { return hash_samples(gpu, group) == answer; }});
  };
  add(LUX_GROUP_BLS12_381_G1, 0x77E3F8D520D26B74);
  add(LUX_GROUP_BLS12_381_G2, 0xDE1EB9314D95B059);
}};

}  // namespace
}  // namespace lux::cli
