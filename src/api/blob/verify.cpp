// The four verifying calls. A blob's proof is a claim at the blob's challenge.
#include <lux/gpu/eth/blobs.h>

#include <cmath>
#include <optional>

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

class ReadClaims {
 public:
  ReadClaims(const Steps& steps, const Inputs& in) : well_formed_(in.count, 1) {
    // One step reads both arrays, which halves its latency.
    std::vector<uint8_t> compressed(2 * in.proofs.size);
    transfer(steps, slice(host_array(compressed), 0, in.proofs.size), in.commitments);
    transfer(steps, slice(host_array(compressed), in.proofs.size, in.proofs.size), in.proofs);
    points_ = read_points(steps, host_array(compressed), well_formed_);
    if (in.subject == Subject::kBlobs) {
      evaluate(steps, in.blobs, compressed.data());
    } else {
      zs_ = read_scalars(steps, in.zs, well_formed_);
      ys_ = read_scalars(steps, in.ys, well_formed_);
    }
  }

  static double seconds(const Route& where, const Inputs& in) {
    const double points = Steps::convert_seconds(
        where, LUX_STEP_SUBGROUP, kG1, dense_points(kG1, {}, LUX_POINTS_ZCASH_COMPRESSED), 2 * in.count);
    if (in.subject == Subject::kPoints) return points;
    return points + challenges_seconds(in.count) + where.table.blob->open_seconds(where.handle(), in.count);
  }

  Claims claims() const {
    return {well_formed_, std::span(points_).first(zs_.size()), std::span(points_).last(zs_.size()), zs_,
            ys_};
  }

 private:
  void evaluate(const Steps& steps, const LuxBuffer& blobs, const uint8_t* commitments) {
    ys_.resize(well_formed_.size());
    for_each_blob_piece(blobs, [&](size_t first, const LuxBuffer& piece) {
      const std::vector<Scalar> zs = challenges(steps, piece, commitments + first * LUX_ETH_G1_BYTES);
      zs_.insert(zs_.end(), zs.begin(), zs.end());
      const std::vector<uint32_t> faults = open_blobs(steps, piece, zs.data(), &ys_[first], {});
      for (size_t i = 0; i < faults.size(); ++i) {
        if (faults[i] != LUX_NO_FAULT) well_formed_[first + i] = 0;
      }
    });
  }

  Flags well_formed_;
  std::vector<G1> points_;  // the commitments, and then the proofs
  std::vector<Scalar> zs_, ys_;
};

// Of a good batch. A GPU's estimates take a while, so they stop once they pass `limit`.
double expected_seconds(const Route& where, const Inputs& in, Verdicts kind, double limit) {
  const double reading = ReadClaims::seconds(where, in);
  if (reading > limit) return reading;
  return reading + (kind == Verdicts::kForAll ? together_seconds : each_seconds)(where, in.count);
}

Route route_claims(LuxGPU* gpu, LuxStream* stream, const Inputs& in, Verdicts kind, const LuxBuffer& out) {
  std::optional<double> on_cpu;
  return route(gpu, stream, LUX_OP_BLOB, {in.commitments, in.proofs, in.blobs, in.zs, in.ys, out},
               [&](const Route& candidate) {
                 if (!on_cpu) on_cpu = expected_seconds(host_steps(), in, kind, HUGE_VAL);
                 return candidate.table.backend == LUX_BACKEND_CPU
                            ? *on_cpu
                            : expected_seconds(candidate, in, kind, *on_cpu);
               });
}

Flags judge(const Steps& steps, const LuxEthSetup& setup, const Inputs& in, Verdicts kind) {
  const ReadClaims read(steps, in);
  const Claims claims = read.claims();
  if (kind == Verdicts::kForEach) return hold_each(steps, setup, claims);
  const bool holds = std::ranges::count(claims.well_formed, 0) == 0 && hold_together(steps, setup, claims);
  return {static_cast<uint8_t>(holds)};
}

LuxError verify(const char* function, LuxGPU* gpu, const LuxEthSetup* given_setup, const Inputs& given,
                Verdicts kind, const LuxBuffer& verdicts, LuxStream* stream) {
  const size_t verdict_count = kind == Verdicts::kForAll ? 1 : given.count;
  return guard_verdicts(function, gpu, stream, verdicts, verdict_count, [&] {
    const Queue& queue = *queue_of(gpu, stream);
    const LuxEthSetup& setup = checked_setup(given_setup, queue);
    const Inputs in = checked_inputs(queue, given);
    const LuxBuffer out =
        checked_buffer(queue, verdicts, verdict_count, kind == Verdicts::kForAll ? "verdict" : "verdicts");
    if (in.count == 0) {
      const Steps steps({queue.backend().table(), queue_of(gpu, stream)}, {LUX_OP_BLOB});
      return transfer(steps, out, host_array(Flags(verdict_count, 1)));
    }
    if (in.count == 1) kind = Verdicts::kForAll;
    const Steps steps(route_claims(gpu, stream, in, kind, out), {});
    transfer(steps, out, host_array(judge(steps, setup, in, kind)));
  });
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
