// blst's Pippenger, on points in its own layout, which it does not check.
#include <blst.h>

#include <cstring>

#include "bench/msm_terms.hpp"
#include "peer.hpp"

namespace lux::cli {
namespace {

template <class Jacobian, class Affine, auto ScratchSize, auto Multiply, auto ToAffine>
Workload pippenger(LuxGroup group, size_t count) {
  const auto terms = std::make_shared<MsmTerms>(group, count, 1, Witness::kRandom);
  const auto points = std::make_shared<std::vector<Affine>>(count);
  for (size_t i = 0; i < count; ++i) {
    std::memcpy(&(*points)[i], &terms->points[i * (terms->points.size() / count)], sizeof(Affine));
  }
  const auto scratch = std::make_shared<std::vector<limb_t>>(ScratchSize(count) / sizeof(limb_t));
  const auto result = std::make_shared<Affine>();
  return {[=] {
            const Affine* const point_arrays[] = {points->data(), nullptr};
            const byte* const scalar_arrays[] = {reinterpret_cast<const byte*>(terms->scalars.data()),
                                                 nullptr};
            Jacobian sum;
            Multiply(&sum, point_arrays, count, scalar_arrays, 255, scratch->data());
            ToAffine(result.get(), &sum);
          },
          [=] {
            if (std::memcmp(result.get(), terms->expected.data(), sizeof(Affine)) != 0) {
              throw std::runtime_error("a sum is wrong");
            }
            *result = {};
          }};
}

const Registered<Peer> registered{[](std::vector<Peer>& peers) {
  const auto add = [&](LuxGroup group, size_t count, Workload (*prepare)(LuxGroup, size_t)) {
    peers.push_back(
        {"msm/" + group_name(group), count, "blst " LUX_BLST_VERSION, [=] { return prepare(group, count); }});
  };
  for (const size_t count : kPeerMsmCounts) {
    add(LUX_GROUP_BLS12_381_G1, count,
        pippenger<blst_p1, blst_p1_affine, blst_p1s_mult_pippenger_scratch_sizeof, blst_p1s_mult_pippenger,
                  blst_p1_to_affine>);
  }
  add(LUX_GROUP_BLS12_381_G2, 4096,
      pippenger<blst_p2, blst_p2_affine, blst_p2s_mult_pippenger_scratch_sizeof, blst_p2s_mult_pippenger,
                blst_p2_to_affine>);
}};

}  // namespace
}  // namespace lux::cli
