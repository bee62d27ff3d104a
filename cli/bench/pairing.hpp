// Products of pairings to time and check, for this library and its peer.
#pragma once

#include <lux/gpu/pairing/products.h>

#include "bench/curve.hpp"

namespace lux::cli {

inline LuxGroup g1_of(LuxCurve curve) { return static_cast<LuxGroup>(curve); }
inline LuxGroup g2_of(LuxCurve curve) {
  return curve == LUX_CURVE_BN254 ? LUX_GROUP_BN254_G2 : LUX_GROUP_BLS12_381_G2;
}
inline std::string curve_name(LuxCurve curve) { return curve == LUX_CURVE_BN254 ? "bn254" : "bls12_381"; }

// Whether each of `count` products of `each` pairs is 1, or with `values` the products themselves.
struct PairingShape {
  size_t count, each;
  bool values;

  // A row's size is its number of products, or of pairs if the one product's value is wanted.
  size_t size() const { return values ? each : count; }
  std::string op(LuxCurve curve) const {
    return "pairing/" + (values ? "product" : "check" + std::to_string(each)) + "/" + curve_name(curve);
  }
};

inline constexpr PairingShape kPeerPairingShapes[] = {{1, 1, true},   {1, 1024, true},  {1, 2, false},
                                                      {16, 2, false}, {1024, 2, false}, {1, 4, false}};

// Pairs come in twos, (a P, Q) and (P, -a Q), whose product is 1; the first product of every three has a pair
// of the next two in place of its last. The points repeat after kDistinct twos. An expected value is that of
// the last two pairs alone, or of the only one, from the CPU.
class PairingProducts {
 public:
  static constexpr size_t kDistinct = 509;

  PairingProducts(LuxCurve curve, PairingShape shape)
      : g1(g1_of(curve), LUX_POINTS_XY, shape.count * shape.each),
        g2(g2_of(curve), LUX_POINTS_XY, shape.count * shape.each),
        curve_(curve),
        shape_(shape) {
    const std::shared_ptr<LuxGPU> cpu(lux_gpu_create_with_backend(LUX_BACKEND_CPU), lux_gpu_destroy);
    const size_t pairs = shape.count * shape.each, distinct = std::min(pairs / 2 + 2, kDistinct);
    const auto [ps, qs] = cancelling_pairs(cpu.get(), distinct);
    const size_t p_bytes = g1.bytes.size() / pairs, q_bytes = g2.bytes.size() / pairs;
    for (size_t i = 0; i < pairs; ++i) {
      const bool spoils = i / shape.each % 3 == 0 && i % shape.each == shape.each - 1;
      const size_t source = (i + (spoils ? 2 : 0)) % (2 * distinct);
      std::copy_n(&ps.bytes[source * p_bytes], p_bytes, &g1.bytes[i * p_bytes]);
      std::copy_n(&qs.bytes[source * q_bytes], q_bytes, &g2.bytes[i * q_bytes]);
    }
    if (shape.values) {
      expected_.resize(6 * p_bytes);
      const uint64_t last[] = {pairs - std::min<size_t>(pairs, 2), pairs};
      cli::check(cpu.get(), lux_pairing(cpu.get(), curve, g1.points(), g2.points(),
                                        {lux_host_buffer(last, sizeof last), 0}, 1,
                                        lux_host_buffer(expected_.data(), expected_.size()), nullptr));
    } else {
      for (size_t i = 0; i < shape.count; ++i) expected_.push_back(i % 3 == 0 ? 0 : 1);
    }
    out.assign(expected_.size(), kUnwritten);
  }

  // On these points, wherever they lie.
  LuxError run(LuxGPU* gpu, const LuxPoints& p, const LuxPoints& q, LuxStream* stream = nullptr) {
    return (shape_.values ? lux_pairing : lux_pairing_check)(
        gpu, curve_, p, q, {{}, shape_.each}, shape_.count, lux_host_buffer(out.data(), out.size()), stream);
  }

  bool is_right() const { return out == expected_; }

  // That `out` is right. Then it spoils it.
  void check() {
    if (!is_right()) throw std::runtime_error("a product of pairings is wrong");
    std::ranges::fill(out, kUnwritten);
  }

  PointArray g1, g2;
  std::vector<uint8_t> out;

 private:
  static constexpr uint8_t kUnwritten = 2;

  // (a b G1, c G2) and (b G1, -a c G2) for random a, b and c of 31 bits, so that r - a c borrows nothing.
  std::pair<PointArray, PointArray> cancelling_pairs(LuxGPU* cpu, size_t twos) const {
    using Scalar = std::array<uint64_t, 4>;
    constexpr Scalar kBls12381Order{0xFFFFFFFF00000001, 0x53BDA402FFFE5BFE, 0x3339D80809A1D805,
                                    0x73EDA753299D7D48},
        kBn254Order{0x43E1F593F0000001, 0x2833E84879B97091, 0xB85045B68181585D, 0x30644E72E131A029};
    std::mt19937_64 random(twos);
    std::vector<Scalar> in_g1, in_g2;
    for (size_t i = 0; i < twos; ++i) {
      const uint64_t a = random() >> 33, b = random() >> 33, c = random() >> 33;
      in_g1.insert(in_g1.end(), {Scalar{a * b}, Scalar{b}});
      in_g2.insert(in_g2.end(), {Scalar{c}, curve_ == LUX_CURVE_BN254 ? kBn254Order : kBls12381Order});
      in_g2.back()[0] -= a * c;
    }
    const auto multiples = [&](LuxGroup group, const std::vector<Scalar>& scalars) {
      PointArray points(group, LUX_POINTS_XY, scalars.size());
      cli::check(cpu, lux_points_mul_fixed(cpu, group, generator(group).points(),
                                           {lux_host_buffer(scalars.data(), scalars.size() * sizeof(Scalar)),
                                            LUX_SCALARS_PLAIN},
                                           scalars.size(), points.points(), nullptr));
      return points;
    };
    return {multiples(g1_of(curve_), in_g1), multiples(g2_of(curve_), in_g2)};
  }

  LuxCurve curve_;
  PairingShape shape_;
  std::vector<uint8_t> expected_;
};

}  // namespace lux::cli
