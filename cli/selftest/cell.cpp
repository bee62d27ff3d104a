#include "bench/cell.hpp"

#include "selftest/check.hpp"

namespace lux::cli::eth {
namespace {

// On a CPU the table for proofs takes too long to make. Verification runs the same kernels.
bool extends_and_verifies(LuxGPU* gpu) {
  const ExtendedBlobs blob(1);
  Bytes cells(blob.cells.size()), recovered(cells.size()), verdicts(3);
  Bytes proofs(lux_gpu_backend(gpu) == LUX_BACKEND_CPU ? 0 : blob.proofs.size());
  check(gpu, lux_eth_compute_cells_and_kzg_proofs(gpu, setup_on(gpu), view(blob.blobs), 1, view(cells),
                                                  view(proofs), nullptr));
  check(gpu, half_of(blob).recover(gpu, view(recovered), {}));

  ChosenCells chosen;
  for (size_t i = 0; i < 2 * verdicts.size(); ++i) chosen.add(blob, 0, 25 * i);
  chosen.cells.back() ^= 1;
  check(gpu, chosen.verify(gpu, view(verdicts)));
  return cells == blob.cells && (proofs.empty() || proofs == blob.proofs) && recovered == cells &&
         verdicts == Bytes{1, 1, 0};
}

const Registered<Check> registered{
    [](std::vector<Check>& checks) { checks.push_back({"cells", extends_and_verifies}); }};

}  // namespace
}  // namespace lux::cli::eth
