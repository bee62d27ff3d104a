// blst, which also normalises a batch with one inversion. It takes constant time.
#include "bench/hash_to_curve.hpp"

#include <blst.h>

#include "peer.hpp"

namespace lux::cli {
namespace {

template <class Jacobian, class Affine>
void offer(std::vector<Peer>& peers, LuxGroup group,
           void (*hash)(Jacobian*, const byte*, size_t, const byte*, size_t, const byte*, size_t),
           void (*to_affine)(Affine*, const Jacobian* const*, size_t)) {
  using Batch = CurveHashBatch;
  for (const size_t count : {1, 1024}) {
    const auto prepare = [=]() -> Workload {
      const auto batch = std::make_shared<Batch>(group, count);
      const auto points = std::make_shared<std::vector<Jacobian>>(count);
      const auto run = [=] {
        for (size_t i = 0; i < count; ++i) {
          hash(&(*points)[i], &batch->messages[i * Batch::kLength], Batch::kLength,
               reinterpret_cast<const byte*>(Batch::kTag.data()), Batch::kTag.size(), nullptr, 0);
        }
        const Jacobian* const arrays[] = {points->data(), nullptr};
        to_affine(reinterpret_cast<Affine*>(batch->points.data()), arrays, count);
      };
      return {run, [=] { batch->check(); }};
    };
    peers.push_back({Batch::op(group), count, "blst " LUX_BLST_VERSION, prepare});
  }
}

const Registered<Peer> registered{[](std::vector<Peer>& peers) {
  offer(peers, LUX_GROUP_BLS12_381_G1, blst_hash_to_g1, blst_p1s_to_affine);
  offer(peers, LUX_GROUP_BLS12_381_G2, blst_hash_to_g2, blst_p2s_to_affine);
}};

}  // namespace
}  // namespace lux::cli
