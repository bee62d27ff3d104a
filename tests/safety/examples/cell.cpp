#include <numeric>
#include "safety/examples/setup.hpp"

namespace lux::test {
namespace {

constexpr size_t kCellsBytes = LUX_ETH_CELLS * LUX_ETH_CELL_BYTES,
                 kProofsBytes = LUX_ETH_CELLS * LUX_ETH_G1_BYTES;

struct Extended : Blob {
  Extended() {
    must(lux_eth_compute_cells_and_kzg_proofs(cpu_context(), setup_on(cpu_context()), view(elements), 1,
                                              view(cells), view(proofs), nullptr));
  }

  Bytes cells = Bytes(kCellsBytes), proofs = Bytes(kProofsBytes);
};

const Extended& blob() {
  static const Extended made;
  return made;
}

// For each of the call's items, the first `count` cells, or their proofs or indices.
LuxBuffer first(Call& c, const Bytes& all, size_t count) {
  return copies(c, bytes_in(std::span(all).first(all.size() / LUX_ETH_CELLS * count)));
}

LuxBuffer indices(Call& c, size_t count) {
  std::vector<uint64_t> all(LUX_ETH_CELLS);
  std::iota(all.begin(), all.end(), 0);
  all[0] = c.number(all[0]);
  return first(c, bytes_in(all), count);
}

LUX_EXAMPLE(lux_eth_prepare_cells, kSlow) { c(lux_eth_prepare_cells, c.gpu(), setup(c)); }
LUX_EXAMPLE(lux_eth_compute_cells_and_kzg_proofs, kSlow) {
  c(lux_eth_compute_cells_and_kzg_proofs, c.gpu(), setup(c), copies(c, blob().elements), c.count(),
    c.out(c.n * kCellsBytes, Role::kScratch), c.out(c.n * kProofsBytes, Role::kScratch), c.stream());
}
LUX_EXAMPLE(lux_eth_verify_cell_kzg_proof_batch, 12) {
  constexpr size_t kRun = 3;
  c(lux_eth_verify_cell_kzg_proof_batch, c.gpu(), setup(c),
    copies(c, Call::tiled(blob().commitment, LUX_ETH_G1_BYTES, kRun)), indices(c, kRun),
    first(c, blob().cells, kRun), first(c, blob().proofs, kRun), c.runs(kRun, c.n), c.count(), c.verdicts(),
    c.stream());
}
LUX_EXAMPLE(lux_eth_recover_cells_and_kzg_proofs, kSlow) {
  constexpr size_t kRun = 70;
  c(lux_eth_recover_cells_and_kzg_proofs, c.gpu(), setup(c), indices(c, kRun), first(c, blob().cells, kRun),
    c.runs(kRun, c.n), c.count(), c.out(c.n * kCellsBytes), c.out(c.n * kProofsBytes), c.verdicts(),
    c.stream());
}

}  // namespace
}  // namespace lux::test
