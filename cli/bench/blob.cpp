// A row whose op ends in "_bad" has every proof wrong, and well formed.
#include "bench/blob.hpp"

namespace lux::cli::eth {
namespace {

Workload committing(LuxGPU* gpu, size_t count) {
  const auto blobs = std::make_shared<Blobs>(count);
  return expecting(gpu, blobs->openings.commitments, [=, setup = setup_on(gpu)](const LuxBuffer& out) {
    return lux_eth_blob_to_kzg_commitment(gpu, setup, view(blobs->bytes), count, out, nullptr);
  });
}

Workload proving_points(LuxGPU* gpu, size_t count) {
  const auto blobs = std::make_shared<Blobs>(count);
  Bytes expected = blobs->openings.ys;
  const size_t y_bytes = expected.size();
  expected.insert(expected.end(), blobs->openings.proofs.begin(), blobs->openings.proofs.end());
  return expecting(gpu, expected, [=, setup = setup_on(gpu)](const LuxBuffer& out) {
    return lux_eth_compute_kzg_proof(gpu, setup, view(blobs->bytes), view(blobs->openings.zs), count,
                                     lux_buffer_slice(out, y_bytes, out.size - y_bytes), out, nullptr);
  });
}

struct ProvedBlobs : Blobs {
  Bytes proofs;

  ProvedBlobs(LuxGPU* gpu, size_t count) : Blobs(count), proofs(count * LUX_ETH_G1_BYTES) {
    Bytes verdict(1);
    check(gpu, prove(gpu, view(proofs)));
    check(gpu,
          lux_eth_verify_blob_kzg_proof_batch(gpu, setup_on(gpu), view(bytes), view(openings.commitments),
                                              view(proofs), count, view(verdict), nullptr));
    if (verdict[0] != 1) throw std::runtime_error("a proof is wrong");
  }

  LuxError prove(LuxGPU* gpu, const LuxBuffer& out) const {
    return lux_eth_compute_blob_kzg_proof(gpu, setup_on(gpu), view(bytes), view(openings.commitments),
                                          bytes.size() / LUX_ETH_BLOB_BYTES, out, nullptr);
  }
};

Workload proving_blobs(LuxGPU* gpu, size_t count) {
  const auto blobs = std::make_shared<ProvedBlobs>(gpu, count);
  return expecting(gpu, blobs->proofs, [=](const LuxBuffer& out) { return blobs->prove(gpu, out); });
}

enum class Batch : uint8_t { kGood, kBad, kOneVerdict };

Bytes verdicts_of(Batch batch, size_t count) {
  Bytes verdicts(batch == Batch::kOneVerdict ? 1 : count, batch == Batch::kBad ? 0 : 1);
  return verdicts;
}

template <Batch Kind>
Workload verifying_blobs(LuxGPU* gpu, size_t count) {
  const auto blobs = std::make_shared<ProvedBlobs>(gpu, count);
  return expecting(gpu, verdicts_of(Kind, count), [=, setup = setup_on(gpu)](const LuxBuffer& out) {
    return (Kind == Batch::kOneVerdict ? lux_eth_verify_blob_kzg_proof_batch : lux_eth_verify_blob_kzg_proof)(
        gpu, setup, view(blobs->bytes), view(blobs->openings.commitments),
        view(Kind == Batch::kBad ? blobs->openings.proofs : blobs->proofs), count, out, nullptr);
  });
}

template <Batch Kind>
Workload verifying_points(LuxGPU* gpu, size_t count) {
  const auto claims = std::make_shared<Openings>(count);
  return expecting(gpu, verdicts_of(Kind, count), [=, setup = setup_on(gpu)](const LuxBuffer& out) {
    return (Kind == Batch::kOneVerdict ? lux_eth_verify_kzg_proof_batch : lux_eth_verify_kzg_proof)(
        gpu, setup, view(claims->commitments), view(claims->zs),
        view(Kind == Batch::kBad ? claims->zs : claims->ys), view(claims->proofs), count, out, nullptr);
  });
}

// A setup that is wrongly read is refused.
template <bool Prepares>
Workload loading(LuxGPU* gpu, size_t) {
  return {[=, &known = known_setup()] {
            const std::shared_ptr<LuxEthSetup> setup(known.create(gpu), lux_eth_setup_destroy);
            if (Prepares) check(gpu, lux_eth_prepare_blobs(gpu, setup.get()));
          },
          [] {}};
}

const Registered<Case> registered{[](std::vector<Case>& cases) {
  const auto add = [&](const char* name, std::initializer_list<size_t> counts,
                       Workload (*make)(LuxGPU*, size_t)) {
    for (const size_t count : counts) {
      cases.push_back({std::string("blob/") + name, count, "host", static_cast<double>(count), "items",
                       count > 1024 ? Where::kGpu : Where::kAnywhere,
                       [=](LuxGPU* gpu) { return make(gpu, count); }});
    }
  };
  add("setup", {1}, loading<false>);
  add("setup_prepared", {1}, loading<true>);
  add("commit", {1, 6, 64}, committing);
  add("prove", {1, 6, 64}, proving_blobs);
  add("prove_point", {1, 6, 64}, proving_points);
  add("verify", {1, 6, 64}, verifying_blobs<Batch::kGood>);
  add("verify_bad", {6, 64}, verifying_blobs<Batch::kBad>);
  add("verify_batch", {6, 64}, verifying_blobs<Batch::kOneVerdict>);
  add("verify_point", {1, 16, 1024, 65'536}, verifying_points<Batch::kGood>);
  add("verify_point_bad", {16, 1024, 65'536}, verifying_points<Batch::kBad>);
  add("verify_point_batch", {1024, 65'536}, verifying_points<Batch::kOneVerdict>);
}};

}  // namespace
}  // namespace lux::cli::eth
