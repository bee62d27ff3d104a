// Blobs with their cells and proofs, to time and check the cell family on, for the setup of known_setup.hpp.
#pragma once

#include <lux/gpu/eth/cells.h>

#include "bench/blob.hpp"

namespace lux::cli::eth {

// The values at the roots of unity of order `size`, in bit-reversed order, of polynomials of half that size.
inline Scalars extension_of(const Scalars& coefficients, size_t size) {
  Scalars values(2 * coefficients.size());
  for (size_t i = 0; i < coefficients.size(); ++i)
    values[i / (size / 2) * size + i % (size / 2)] = coefficients[i];
  LuxNttOptions options{};
  options.size = size;
  options.output_order = LUX_NTT_BIT_REVERSED;
  return transformed(values, options);
}

// Random blobs. The other arrays have a value for each cell.
struct ExtendedBlobs {
  Bytes blobs, cells, commitments, proofs;

  explicit ExtendedBlobs(size_t count) {
    constexpr size_t kCells = LUX_ETH_CELLS, kLength = LUX_ETH_CELL_ELEMENTS;
    const Scalars values = random_scalars(count * LUX_ETH_BLOB_ELEMENTS, 6);
    const Scalars coefficients = coefficients_of(values, LUX_NTT_BIT_REVERSED);
    blobs = as_elements(values);
    cells = as_elements(extension_of(coefficients, kCells * kLength));

    // With p(X) = q(X, X^64), a cell's proof opens q(tau, Y) at the cell's root, under the secret tau^64.
    Scalars folded(coefficients.size() / kLength), identities(folded.size()), at_secret(count * kCells);
    Scalar secret = kTau, offset{};
    for (size_t power = 1; power < kLength; power *= 2)
      on_cpu(lux_field_mul, kField, view(secret), plain(secret), 1, view(secret));
    const auto evaluate = [&](const Scalars& all, size_t index, const Scalar& point, const Scalar& value) {
      on_cpu(lux_polynomial_evaluate, kField, view(std::span(all).subspan(index * kLength)), kLength,
             plain(point), view(value));
    };
    for (size_t i = 0; i < folded.size(); ++i) evaluate(coefficients, i, kTau, folded[i]);

    // Openings divides by tau - z, so each z is the root plus tau - tau^64.
    on_cpu(lux_field_sub, kField, view(kTau), view(secret), 1, view(offset));
    for (size_t blob = 0; blob < count; ++blob) {
      evaluate(folded, blob, secret, at_secret[blob * kCells]);
      std::fill_n(&at_secret[blob * kCells + 1], kCells - 1, at_secret[blob * kCells]);
      identities[blob * kLength] = offset;
      identities[blob * kLength + 1] = {1};
    }
    const Openings openings(at_secret, extension_of(identities, kCells), extension_of(folded, kCells));
    commitments = openings.commitments;
    proofs = openings.proofs;
  }
};

// The inputs of verification and recovery.
struct ChosenCells {
  Bytes commitments, cells, proofs;
  std::vector<uint64_t> indices;

  void add(const ExtendedBlobs& from, size_t blob, size_t index) {
    const auto append = [&](Bytes& to, const Bytes& all, size_t size) {
      std::ranges::copy(std::span(all).subspan((blob * LUX_ETH_CELLS + index) * size, size),
                        std::back_inserter(to));
    };
    append(commitments, from.commitments, LUX_ETH_G1_BYTES);
    append(cells, from.cells, LUX_ETH_CELL_BYTES);
    append(proofs, from.proofs, LUX_ETH_G1_BYTES);
    indices.push_back(index);
  }

  // In runs of equal length.
  LuxError verify(LuxGPU* gpu, const LuxBuffer& verdicts) const {
    return lux_eth_verify_cell_kzg_proof_batch(
        gpu, setup_on(gpu), view(commitments), view(indices), view(cells), view(proofs),
        {{}, indices.size() / verdicts.size}, verdicts.size, verdicts, nullptr);
  }

  LuxError recover(LuxGPU* gpu, const LuxBuffer& all_cells, const LuxBuffer& all_proofs) const {
    const size_t count = all_cells.size / LUX_ETH_CELLS / LUX_ETH_CELL_BYTES;
    Bytes verdicts(count);
    return lux_eth_recover_cells_and_kzg_proofs(gpu, setup_on(gpu), view(indices), view(cells),
                                                {{}, indices.size() / count}, count, all_cells, all_proofs,
                                                view(verdicts), nullptr);
  }
};

// The odd cells of each blob.
inline ChosenCells half_of(const ExtendedBlobs& blobs) {
  ChosenCells half;
  for (size_t i = 1; i < blobs.cells.size() / LUX_ETH_CELL_BYTES; i += 2)
    half.add(blobs, i / LUX_ETH_CELLS, i % LUX_ETH_CELLS);
  return half;
}

}  // namespace lux::cli::eth
