// blst, doing what our calls do: it checks the curves and the subgroups, and the pairs of a product share
// their squarings and one final exponentiation.
#include "bench/pairing.hpp"

#include <blst.h>

#include "peer.hpp"

namespace lux::cli {
namespace {

void run_blst(PairingProducts& batch, PairingShape shape) {
  for (size_t i = 0; i < shape.count; ++i) {
    const auto* p = reinterpret_cast<const blst_p1_affine*>(batch.g1.bytes.data()) + i * shape.each;
    const auto* q = reinterpret_cast<const blst_p2_affine*>(batch.g2.bytes.data()) + i * shape.each;
    for (size_t j = 0; j < shape.each; ++j) {
      if (!blst_p1_affine_on_curve(p + j) || !blst_p1_affine_in_g1(p + j) ||
          !blst_p2_affine_on_curve(q + j) || !blst_p2_affine_in_g2(q + j))
        throw std::runtime_error("blst refuses a point");
    }
    const blst_p1_affine* const ps[] = {p, nullptr};
    const blst_p2_affine* const qs[] = {q, nullptr};
    blst_fp12 value;
    blst_miller_loop_n(&value, qs, ps, shape.each);
    blst_final_exp(&value, &value);
    if (shape.values) {
      std::memcpy(&batch.out[i * sizeof value], &value, sizeof value);
    } else {
      batch.out[i] = blst_fp12_is_one(&value) ? 1 : 0;
    }
  }
}

const Registered<Peer> registered{[](std::vector<Peer>& peers) {
  for (const PairingShape shape : kPeerPairingShapes) {
    const auto prepare = [=]() -> Workload {
      const auto batch = std::make_shared<PairingProducts>(LUX_CURVE_BLS12_381, shape);
      return {[=] { run_blst(*batch, shape); }, [=] { batch->check(); }};
    };
    peers.push_back({shape.op(LUX_CURVE_BLS12_381), shape.size(), "blst " LUX_BLST_VERSION, prepare});
  }
}};

}  // namespace
}  // namespace lux::cli
