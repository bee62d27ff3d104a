// Messages to time and check hashing to a curve on, for this library and its peer.
#pragma once

#include <lux/gpu/pairing/hash_to_curve.h>
#include <lux/gpu/zk/curve.h>

#include <algorithm>
#include <random>
#include <string_view>
#include <vector>

#include "group_name.hpp"
#include "handles.hpp"

namespace lux::cli {

// Random messages, which repeat after kDistinct, and their points in LUX_POINTS_XY. The expected ones come
// from the CPU, one to a call.
class CurveHashBatch {
 public:
  static constexpr LuxGroup kGroups[] = {LUX_GROUP_BLS12_381_G1, LUX_GROUP_BLS12_381_G2};
  static constexpr size_t kDistinct = 509, kLength = 32;
  static constexpr std::string_view kTag = "BLS_SIG_BLS12381G2_XMD:SHA-256_SSWU_RO_POP_";

  static std::string op(LuxGroup group) { return "hash_to_curve/" + group_name(group); }

  static void run(LuxGPU* gpu, LuxGroup group, const LuxBuffer& data, const LuxBuffer& out) {
    cli::check(gpu, lux_hash_to_curve(gpu, group, kTag.data(), kTag.size(), {data, {{}, kLength}},
                                      data.size / kLength, {out, LUX_POINTS_XY, 0}, nullptr));
  }

  CurveHashBatch(LuxGroup group, size_t count)
      : messages(count * kLength), points(count * lux_point_bytes(group, LUX_POINTS_XY)), expected_(points) {
    const std::shared_ptr<LuxGPU> cpu(lux_gpu_create_with_backend(LUX_BACKEND_CPU), lux_gpu_destroy);
    const size_t size = points.size() / count;
    std::mt19937_64 random(count);
    for (size_t i = 0; i < count; ++i) {
      uint8_t *message = &messages[i * kLength], *point = &expected_[i * size];
      if (i < kDistinct) {
        std::generate_n(message, kLength, std::ref(random));
        run(cpu.get(), group, lux_host_buffer(message, kLength), lux_host_buffer(point, size));
      } else {
        std::copy_n(message - kDistinct * kLength, kLength, message);
        std::copy_n(point - kDistinct * size, size, point);
      }
    }
  }

  // That `points` is right. Then it spoils it.
  void check() {
    if (points != expected_) throw std::runtime_error("a point is wrong");
    std::ranges::fill(points, 0);
  }

  std::vector<uint8_t> messages, points;

 private:
  std::vector<uint8_t> expected_;
};

}  // namespace lux::cli
