// The four verifying calls. A blob's proof is a claim at the blob's challenge.
#include <lux/gpu/eth/blobs.h>

#include "api/blob/blobs.hpp"
#include "api/blob/claims.hpp"

using namespace lux;
using namespace lux::core;
using namespace lux::eth;

namespace {

enum class Subject : uint8_t { kPoints, kBlobs };
enum class Verdicts : uint8_t { kForEach, kForAll };

// Either `blobs`, or `zs` and `ys`.
struct Inputs {
  Subject subject;
  size_t count;
  LuxBuffer commitments, proofs, blobs, zs, ys;
};

Inputs checked_inputs(const Queue& queue, Inputs in) {
  const auto check_items = [&](LuxBuffer& buffer, size_t size, const char* name) {
    buffer = checked_items(queue, buffer, in.count, size, name);
  };
  if (in.subject == Subject::kBlobs) {
    check_items(in.blobs, LUX_ETH_BLOB_BYTES, "blobs");
  } else {
    check_items(in.zs, LUX_ETH_ELEMENT_BYTES, "zs");
    check_items(in.ys, LUX_ETH_ELEMENT_BYTES, "ys");
  }
  check_items(in.commitments, LUX_ETH_G1_BYTES, "commitments");
  check_items(in.proofs, LUX_ETH_G1_BYTES, "proofs");
  return in;
}

Claims read_claims(const Steps& steps, const Inputs& in) {
  // One step reads both arrays, which halves its latency.
  std::vector<uint8_t> compressed(2 * in.proofs.size);
  transfer(steps, slice(host_array(compressed), 0, in.proofs.size), in.commitments);
  transfer(steps, slice(host_array(compressed), in.proofs.size, in.proofs.size), in.proofs);
  Claims claims;
  claims.well_formed.assign(in.count, 1);
  claims.points = read_points(steps, host_array(compressed), claims.well_formed);
  if (in.subject == Subject::kPoints) {
    claims.zs = read_scalars(steps, in.zs, claims.well_formed);
    claims.ys = read_scalars(steps, in.ys, claims.well_formed);
    return claims;
  }

  claims.ys.resize(in.count);
  for_each_piece(in.blobs, [&](size_t first, const LuxBuffer& piece) {
    const std::vector<Scalar> zs = challenges(steps, piece, &compressed[first * LUX_ETH_G1_BYTES]);
    claims.zs.insert(claims.zs.end(), zs.begin(), zs.end());
    const std::vector<uint32_t> faults = open_blobs(steps, piece, zs.data(), &claims.ys[first], {});
    for (size_t i = 0; i < faults.size(); ++i) {
      if (faults[i] != LUX_NO_FAULT) claims.well_formed[first + i] = 0;
    }
  });
  return claims;
}

CheckCosts costs_of(const Route& where, const Inputs& in) {
  double reading = Steps::convert_seconds(where, LUX_STEP_SUBGROUP, kG1,
                                          dense_points(kG1, {}, LUX_POINTS_ZCASH_COMPRESSED), 2 * in.count);
  if (in.subject == Subject::kBlobs) {
    reading += challenges_seconds(in.count) + where.table.blob->open_seconds(where.handle(), in.count);
  }
  return {reading, together_seconds(where, in.count), apart_seconds(where, in.count)};
}

// `kind` is kForAll for a single item.
Flags judge(const Steps& steps, const LuxEthSetup& setup, const Inputs& in, Verdicts kind) {
  const Claims claims = read_claims(steps, in);
  const auto candidates = static_cast<size_t>(std::ranges::count(claims.well_formed, 1));
  if (kind == Verdicts::kForAll) {
    return {static_cast<uint8_t>(candidates == in.count && hold_together(steps, setup, claims))};
  }
  if (candidates == 0 || (costs_of(steps, in).together_first() && hold_together(steps, setup, claims))) {
    return claims.well_formed;
  }
  return hold_apart(steps, setup, claims);
}

LuxError verify(const char* function, LuxGPU* gpu, const LuxEthSetup* given_setup, const Inputs& given,
                Verdicts kind, const LuxBuffer& verdicts, LuxStream* stream) {
  const size_t verdict_count = kind == Verdicts::kForAll ? 1 : given.count;
  const LuxError status = guard(function, [&] {
    const Queue& queue = *queue_of(gpu, stream);
    const LuxEthSetup& setup = checked_setup(given_setup, queue);
    const Inputs in = checked_inputs(queue, given);
    const LuxBuffer out =
        checked_buffer(queue, verdicts, verdict_count, kind == Verdicts::kForAll ? "verdict" : "verdicts");
    if (in.count == 0)
      return transfer(Steps({queue.backend().table(), queue_of(gpu, stream)}, {}), out,
                      host_array(Flags(verdict_count, 1)));
    if (in.count == 1) kind = Verdicts::kForAll;

    const auto seconds = [&](const Route& candidate) {
      const CheckCosts costs = costs_of(candidate, in);
      return kind == Verdicts::kForAll ? costs.reading + costs.together : costs.of_good_batch();
    };
    const Steps steps(
        route(gpu, stream, LUX_OP_BLOB, {in.commitments, in.proofs, in.blobs, in.zs, in.ys, out}, seconds),
        {});
    transfer(steps, out, host_array(judge(steps, setup, in, kind)));
  });
  if (status != LUX_OK) clear_verdicts(gpu, stream, verdicts, verdict_count, 1);
  return status;
}

}  // namespace

LuxError lux_eth_verify_kzg_proof(LuxGPU* gpu, const LuxEthSetup* setup, LuxBuffer commitments, LuxBuffer zs,
                                  LuxBuffer ys, LuxBuffer proofs, size_t count, LuxBuffer verdicts,
                                  LuxStream* stream) {
  return verify(__func__, gpu, setup, {Subject::kPoints, count, commitments, proofs, {}, zs, ys},
                Verdicts::kForEach, verdicts, stream);
}

LuxError lux_eth_verify_kzg_proof_batch(LuxGPU* gpu, const LuxEthSetup* setup, LuxBuffer commitments,
                                        LuxBuffer zs, LuxBuffer ys, LuxBuffer proofs, size_t count,
                                        LuxBuffer verdict, LuxStream* stream) {
  return verify(__func__, gpu, setup, {Subject::kPoints, count, commitments, proofs, {}, zs, ys},
                Verdicts::kForAll, verdict, stream);
}

LuxError lux_eth_verify_blob_kzg_proof(LuxGPU* gpu, const LuxEthSetup* setup, LuxBuffer blobs,
                                       LuxBuffer commitments, LuxBuffer proofs, size_t count,
                                       LuxBuffer verdicts, LuxStream* stream) {
  return verify(__func__, gpu, setup, {Subject::kBlobs, count, commitments, proofs, blobs, {}, {}},
                Verdicts::kForEach, verdicts, stream);
}

LuxError lux_eth_verify_blob_kzg_proof_batch(LuxGPU* gpu, const LuxEthSetup* setup, LuxBuffer blobs,
                                             LuxBuffer commitments, LuxBuffer proofs, size_t count,
                                             LuxBuffer verdict, LuxStream* stream) {
  return verify(__func__, gpu, setup, {Subject::kBlobs, count, commitments, proofs, blobs, {}, {}},
                Verdicts::kForAll, verdict, stream);
}
