// blst, doing what our calls do: it checks the curve, and normalises a batch with one inversion. Its
// multiples take constant time, and assume the subgroup.
#include "bench/curve.hpp"

#include <blst.h>

#include "peer.hpp"

namespace lux::cli {
namespace {

template <class Jacobian, class Affine>
struct Blst {
  LuxGroup group;
  bool (*on_curve)(const Jacobian*);
  void (*add)(Jacobian*, const Jacobian*, const Jacobian*);
  void (*multiply)(Jacobian*, const Jacobian*, const byte*, size_t);
  void (*to_affine)(Affine*, const Jacobian* const*, size_t);
  void (*from_affine)(Jacobian*, const Affine*);
  BLST_ERROR (*uncompress)(Affine*, const byte*);
  bool (*affine_on_curve)(const Affine*);
  bool (*in_group)(const Affine*);

  void run(PointCall call, PointBatch& batch, std::vector<Affine>& affine) const {
    const size_t count = affine.size();
    uint8_t* out = batch.out.bytes.data();
    const auto* a = reinterpret_cast<const Jacobian*>(batch.points.bytes.data());
    const auto* b = reinterpret_cast<const Jacobian*>(batch.addends.bytes.data());
    auto* results = reinterpret_cast<Jacobian*>(out);
    for (size_t i = 0; i < count; ++i) {
      if (call == PointCall::kDecompress) {
        uncompress(reinterpret_cast<Affine*>(out) + i, &batch.points.bytes[i * sizeof(Affine) / 2]);
      } else if (call == PointCall::kCheck) {
        const Affine* point = reinterpret_cast<const Affine*>(a) + i;
        out[i] = affine_on_curve(point) && in_group(point);
      } else if (call == PointCall::kAdd) {
        if (on_curve(a + i) && on_curve(b + i)) add(results + i, a + i, b + i);
      } else if (on_curve(a + i)) {
        multiply(results + i, a + i, &batch.scalars[i * LUX_SCALAR_BYTES], 255);
      }
    }
    if (call != PointCall::kAdd && call != PointCall::kMul) return;
    const Jacobian* const arrays[] = {results, nullptr};
    to_affine(affine.data(), arrays, count);
    for (size_t i = 0; i < count; ++i) from_affine(results + i, &affine[i]);
  }

  void offer(std::vector<Peer>& peers) const {
    for (const PointCall call :
         {PointCall::kAdd, PointCall::kMul, PointCall::kDecompress, PointCall::kCheck}) {
      for (const size_t count : kPeerPointCounts) {
        const auto prepare = [=, *this]() -> Workload {
          const auto batch = std::make_shared<PointBatch>(call, group, count);
          const auto affine = std::make_shared<std::vector<Affine>>(count);
          return {[=, *this] { run(call, *batch, *affine); }, [=] { batch->check(); }};
        };
        peers.push_back({op_name(call, group), count, "blst " LUX_BLST_VERSION, prepare});
      }
    }
  }
};

const Registered<Peer> registered{[](std::vector<Peer>& peers) {
  Blst<blst_p1, blst_p1_affine>{LUX_GROUP_BLS12_381_G1, blst_p1_on_curve,        blst_p1_add_or_double,
                                blst_p1_mult,           blst_p1s_to_affine,      blst_p1_from_affine,
                                blst_p1_uncompress,     blst_p1_affine_on_curve, blst_p1_affine_in_g1}
      .offer(peers);
  Blst<blst_p2, blst_p2_affine>{LUX_GROUP_BLS12_381_G2, blst_p2_on_curve,        blst_p2_add_or_double,
                                blst_p2_mult,           blst_p2s_to_affine,      blst_p2_from_affine,
                                blst_p2_uncompress,     blst_p2_affine_on_curve, blst_p2_affine_in_g2}
      .offer(peers);
}};

}  // namespace
}  // namespace lux::cli
