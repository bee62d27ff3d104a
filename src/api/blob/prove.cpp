// Commitments and proofs. Each is a sum of the setup's Lagrange points.
#include <lux/gpu/eth/blobs.h>

#include "api/blob/blobs.hpp"
#include "backends/blob_layout.hpp"

using namespace lux;
using namespace lux::core;
using namespace lux::eth;

namespace {

const LuxBaseTable& lagrange_table(const LuxEthSetup& setup) {
  return setup.blob_tables.get<Bases>(setup, setup.lagrange).table();
}

// One call, with the arguments that all of them have.
class Prover {
 public:
  Prover(LuxGPU* gpu, const LuxEthSetup* setup, const LuxBuffer& blobs, size_t count, LuxStream* stream)
      : steps(route_to(not_null(gpu, "gpu"), queue_of(gpu, stream), LUX_OP_BLOB), {}),
        setup_(checked_setup(setup, *steps.queue)),
        count_(count),
        blobs_(checked(blobs, blob::kBytes, "blobs")) {}

  LuxBuffer checked(const LuxBuffer& buffer, size_t item_size, const char* name) const {
    return checked_items(*steps.queue, buffer, count_, item_size, name);
  }

  // Commits to the scalars that fill(first, piece, scalars) makes of each piece. It gives the piece's faults.
  template <class Fill>
  void commit(const LuxBuffer& out, const Fill& fill) const {
    const size_t size = point_bytes(kG1, LUX_POINTS_JACOBIAN);
    std::vector<uint8_t> sums(count_ * size);
    for_each_blob_piece(blobs_, [&](size_t first, const LuxBuffer& piece) {
      const size_t count = piece.size / blob::kBytes;
      const Temporary scalars = steps.allocate(piece.size);
      refuse_faults(fill(first, piece, scalars.buffer()), "blobs", first);
      check(steps.table.msm->msm_bases(steps.handle(), &lagrange_table(setup_), 0, blob::kElements,
                                       {scalars.buffer(), LUX_SCALARS_PLAIN}, count,
                                       slice(host_array(sums), first * size, count * size)));
    });
    write_points(steps, dense_points(kG1, host_array(sums), LUX_POINTS_JACOBIAN), out);
  }

  const Steps steps;

 private:
  const LuxEthSetup& setup_;
  size_t count_;
  LuxBuffer blobs_;
};

}  // namespace

LuxError lux_eth_prepare_blobs(LuxGPU* gpu, const LuxEthSetup* setup) {
  return guard(__func__, [&] { lagrange_table(checked_setup(setup, *queue_of(gpu, nullptr))); });
}

LuxError lux_eth_blob_to_kzg_commitment(LuxGPU* gpu, const LuxEthSetup* setup, LuxBuffer blobs, size_t count,
                                        LuxBuffer commitments, LuxStream* stream) {
  return guard(__func__, [&] {
    const Prover prover(gpu, setup, blobs, count, stream);
    commitments = prover.checked(commitments, LUX_ETH_G1_BYTES, "commitments");
    prover.commit(commitments, [&](size_t, const LuxBuffer& piece, const LuxBuffer& scalars) {
      return read_elements(prover.steps, piece, blob::kElements, scalars);
    });
  });
}

LuxError lux_eth_compute_kzg_proof(LuxGPU* gpu, const LuxEthSetup* setup, LuxBuffer blobs, LuxBuffer zs,
                                   size_t count, LuxBuffer proofs, LuxBuffer ys, LuxStream* stream) {
  return guard(__func__, [&] {
    const Prover prover(gpu, setup, blobs, count, stream);
    zs = prover.checked(zs, blob::kElementBytes, "zs");
    proofs = prover.checked(proofs, LUX_ETH_G1_BYTES, "proofs");
    ys = prover.checked(ys, blob::kElementBytes, "ys");
    require(!overlap(proofs, ys), "proofs overlaps ys");

    Flags well_formed(count, 1);
    const std::vector<Scalar> points = read_scalars(prover.steps, zs, well_formed);
    for (size_t i = 0; i < count; ++i)
      require(well_formed[i] != 0, "zs[", i, "] is not below the field's modulus");
    std::vector<Scalar> values(count);
    prover.commit(proofs, [&](size_t first, const LuxBuffer& piece, const LuxBuffer& quotients) {
      return open_blobs(prover.steps, piece, &points[first], &values[first], quotients);
    });
    for (Scalar& value : values) blob::write_element(&value, value);
    transfer(prover.steps, ys, host_array(values));
  });
}

LuxError lux_eth_compute_blob_kzg_proof(LuxGPU* gpu, const LuxEthSetup* setup, LuxBuffer blobs,
                                        LuxBuffer commitments, size_t count, LuxBuffer proofs,
                                        LuxStream* stream) {
  return guard(__func__, [&] {
    const Prover prover(gpu, setup, blobs, count, stream);
    commitments = prover.checked(commitments, LUX_ETH_G1_BYTES, "commitments");
    proofs = prover.checked(proofs, LUX_ETH_G1_BYTES, "proofs");

    // Only the challenges need the commitments, so they stay on the host.
    std::vector<uint8_t> compressed(commitments.size);
    transfer(prover.steps, host_array(compressed), commitments);
    Flags well_formed(count, 1);
    read_points(host_steps(), host_array(compressed), well_formed);
    refuse_malformed_points(well_formed, "commitments");
    prover.commit(proofs, [&](size_t first, const LuxBuffer& piece, const LuxBuffer& quotients) {
      const std::vector<Scalar> zs = challenges(prover.steps, piece, &compressed[first * LUX_ETH_G1_BYTES]);
      std::vector<Scalar> ys(zs.size());
      return open_blobs(prover.steps, piece, zs.data(), ys.data(), quotients);
    });
  });
}
