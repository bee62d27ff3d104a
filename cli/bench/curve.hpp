// Points to time and check the curve family on, for this library and its peer.
#pragma once

#include <lux/gpu/zk/curve.h>

#include <algorithm>
#include <cstring>
#include <random>
#include <vector>

#include "group_name.hpp"
#include "handles.hpp"

namespace lux::cli {

inline constexpr size_t kPeerPointCounts[] = {1, 1024};

enum class PointCall : uint8_t { kAdd, kMul, kMulFixed, kDecompress, kCheck };

inline std::string op_name(PointCall call, LuxGroup group) {
  const std::array names{"add", "mul", "mul_fixed", "decompress", "subgroup"};
  return std::string("curve/") + names.at(static_cast<size_t>(call)) + "/" + group_name(group);
}

struct PointArray {
  LuxPointFormat format;
  std::vector<uint8_t> bytes;

  PointArray(LuxGroup group, LuxPointFormat its_format, size_t count)
      : format(its_format), bytes(count * lux_point_bytes(group, format)) {}
  LuxPoints points() const { return {lux_host_buffer(bytes.data(), bytes.size()), format, 0}; }
};

// The group's standard generator, in its shortest encoding.
inline PointArray generator(LuxGroup group) {
  const std::array<std::pair<LuxPointFormat, std::string>, 6> generators{{
      {LUX_POINTS_ZCASH_COMPRESSED,
       "97f1d3a73197d7942695638c4fa9ac0fc3688c4f9774b905a14e3a3f171bac586c55e83ff97a1aeffb3af00adb22c6bb"},
      {LUX_POINTS_EIP196, std::string(63, '0') + "1" + std::string(63, '0') + "2"},
      {LUX_POINTS_SEC1_COMPRESSED, "0279be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f81798"},
      {LUX_POINTS_AFFINE, "58" + std::string(62, '6')},
      {LUX_POINTS_ZCASH_COMPRESSED,
       "93e02b6052719f607dacd3a088274f65596bd0d09920b61ab5da61bbdc7f5049334cf11213945d57e5ac7d055d042b7e"
       "024aa2b2f08f0a91260805272dc51051c6e47ad4fa403b02b4510b647ae3d1770bac0326a805bbefd48056c8c121bdb8"},
      {LUX_POINTS_EIP196,
       "198e9393920d483a7260bfb731fb5d25f1aa493335a9e71297e485b7aef312c2"
       "1800deef121f1e76426a00665e5c4479674322d4f75edadd46debd5cd992f6ed"
       "090689d0585ff075ec9e99ad690c3395bc4b313370b38ef355acdadcd122975b"
       "12c85ea5db8c6deb4aab71808dcb408fe3d1e7690c43d37b4ce6cc0166fa7daa"},
  }};
  const auto& [format, digits] = generators.at(group);
  PointArray point(group, format, 1);
  for (size_t i = 0; i < point.bytes.size(); ++i)
    point.bytes[i] = std::stoi(digits.substr(2 * i, 2), nullptr, 16);
  return point;
}

// The arrays of one call, wherever they lie.
struct PointOperands {
  LuxPoints points, addends;
  LuxScalars scalars;
  LuxPoints out;  // or the verdicts

  LuxError run(LuxGPU* gpu, PointCall call, LuxGroup group, size_t count) const {
    switch (call) {
      case PointCall::kAdd: return lux_points_add(gpu, group, points, addends, count, out, nullptr);
      case PointCall::kMul: return lux_points_mul(gpu, group, points, scalars, count, out, nullptr);
      case PointCall::kMulFixed:
        return lux_points_mul_fixed(gpu, group, points, scalars, count, out, nullptr);
      case PointCall::kDecompress:
        return lux_points_convert(gpu, group, points, count, LUX_POINTS_ANY_SUBGROUP, out, {}, nullptr);
      default: return lux_points_check(gpu, group, points, count, out.data, nullptr);
    }
  }
};

// Random points of the subgroup and scalars of 254 bits, which repeat after kDistinct. Sums and multiples are
// Jacobian, as in lux/gpu.h; a check reads LUX_POINTS_XY, and decompression writes it. The expected results
// come from the CPU, one item to a call, which uses no lanes and no table.
class PointBatch {
 public:
  static constexpr size_t kDistinct = 1021;

  PointBatch(PointCall call, LuxGroup group, size_t count)
      : points(group,
               format(call == PointCall::kDecompress ? generator(group).format
                      : call == PointCall::kCheck    ? LUX_POINTS_XY
                                                     : LUX_POINTS_JACOBIAN,
                      group),
               std::min(count, kDistinct)),
        addends(points),
        out(group, format(call == PointCall::kDecompress ? LUX_POINTS_XY : LUX_POINTS_JACOBIAN, group), 1) {
    const std::shared_ptr<LuxGPU> cpu(lux_gpu_create_with_backend(LUX_BACKEND_CPU), lux_gpu_destroy);
    const size_t distinct = std::min(count, kDistinct);
    std::mt19937_64 random(count);
    const auto draw_scalars = [&] {
      scalars.resize(distinct * LUX_SCALAR_BYTES);
      for (size_t i = 0; i < scalars.size(); ++i) scalars[i] = random() % (i % 32 == 31 ? 0x40 : 0x100);
    };
    for (const PointArray* array : {&points, &addends}) {
      draw_scalars();
      cli::check(cpu.get(), lux_points_mul_fixed(cpu.get(), group, generator(group).points(),
                                                 operands().scalars, distinct, array->points(), nullptr));
    }
    draw_scalars();

    if (call == PointCall::kCheck) out.bytes.resize(1);
    for (size_t i = 0; i < distinct; ++i) {
      PointOperands one = operands();
      for (LuxBuffer* all : {&one.points.data, &one.addends.data, &one.scalars.data}) {
        if (call == PointCall::kMulFixed && all == &one.points.data) continue;
        *all = lux_buffer_slice(*all, all->size / distinct * i, all->size / distinct);
      }
      cli::check(cpu.get(), one.run(cpu.get(), call, group, 1));
      expected_.insert(expected_.end(), out.bytes.begin(), out.bytes.end());
    }
    for (std::vector<uint8_t>* bytes : {&points.bytes, &addends.bytes, &scalars, &expected_}) {
      const size_t period = bytes->size();
      bytes->resize(period / distinct * count);
      for (size_t at = period; at < bytes->size(); at += period)
        std::copy_n(bytes->data(), std::min(period, bytes->size() - at), &(*bytes)[at]);
    }
    out.bytes.assign(expected_.size(), 0);
  }

  PointOperands operands() const {
    return {points.points(),
            addends.points(),
            {lux_host_buffer(scalars.data(), scalars.size()), LUX_SCALARS_PLAIN},
            out.points()};
  }

  // That `out` is right. Then it spoils it.
  void check() {
    if (out.bytes != expected_) throw std::runtime_error("a point is wrong");
    std::ranges::fill(out.bytes, 0);
  }

  PointArray points, addends, out;
  std::vector<uint8_t> scalars;

 private:
  static LuxPointFormat format(LuxPointFormat wanted, LuxGroup group) {
    return group == LUX_GROUP_ED25519 ? LUX_POINTS_AFFINE : wanted;
  }

  std::vector<uint8_t> expected_;
};

}  // namespace lux::cli
