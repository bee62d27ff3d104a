#include "api/blob/blobs.hpp"
#include "api/cell/extender.hpp"
#include "api/cell/verify.hpp"
#include "common/host.hpp"

using namespace lux;
using namespace lux::core;
using namespace lux::eth;
using namespace lux::eth::cell;

namespace {

// Each kind of call makes only its own tables.
class CellTables : public Tables {
 public:
  explicit CellTables(const LuxEthSetup& setup) : setup_(setup) {}

  static const CellTables& of(const LuxEthSetup& setup) { return setup.cell_tables.get<CellTables>(setup); }

  const Domain& domain() const { return domain_; }
  const Extender& extender() const { return extender_.get<Extender>(steps_of(setup_)); }
  const Recoverer& recoverer() const { return recoverer_.get<Recoverer>(steps_of(setup_)); }
  const Prover& prover() const { return prover_.get<Prover>(steps_of(setup_), setup_, domain_); }

  // For the setup's device, or else for the CPU.
  const Verifier& verifier(const Queue& queue) const {
    return queue.shares_device(*setup_.queue) ? verifier_.get<Verifier>(steps_of(setup_), setup_, domain_)
                                              : host_verifier_.get<Verifier>(host_steps(), setup_, domain_);
  }

 private:
  const LuxEthSetup& setup_;
  Domain domain_;
  TableSlot extender_, recoverer_, prover_, verifier_, host_verifier_;
};

Steps cell_steps(const Route& where) { return {where, {LUX_OP_CELL}}; }

bool is_left_out(const LuxBuffer& buffer) { return buffer.data == nullptr && buffer.size == 0; }

struct Named {
  LuxBuffer buffer;
  const char* name;
};

void require_apart(const Named& output, std::initializer_list<Named> others) {
  for (const Named& other : others)
    require(!overlap(output.buffer, other.buffer), output.name, " overlaps ", other.name);
}

// body(first, count) for pieces of about equal length: on a CPU what the caches hold, and on a GPU what fills
// it.
template <class Body>
void in_pieces(const Steps& steps, size_t blobs, const Body& body) {
  const size_t most = steps.table.backend == LUX_BACKEND_CPU ? std::max<size_t>(8, 2 * thread_count()) : 144;
  const size_t step = divide_up(blobs, divide_up(blobs, most));
  for (size_t first = 0; first < blobs; first += step) body(first, std::min(step, blobs - first));
}

}  // namespace

LuxError lux_eth_prepare_cells(LuxGPU* gpu, const LuxEthSetup* setup) {
  return guard(__func__, [&] {
    const std::shared_ptr<Queue>& queue = queue_of(gpu, nullptr);
    const CellTables& tables = CellTables::of(checked_setup(setup, *queue));
    route_to(*gpu, queue, LUX_OP_CELL);
    tables.extender();
    tables.recoverer();
    tables.prover();
    tables.verifier(*queue);
    if (gpu->binding().automatic) tables.verifier(*cpu_queue());
  });
}

LuxError lux_eth_compute_cells_and_kzg_proofs(LuxGPU* gpu, const LuxEthSetup* setup, LuxBuffer blobs,
                                              size_t count, LuxBuffer cells, LuxBuffer proofs,
                                              LuxStream* stream) {
  return guard(__func__, [&] {
    const std::shared_ptr<Queue>& queue = queue_of(gpu, stream);
    const LuxEthSetup& checked = checked_setup(setup, *queue);
    if (count == 0) return;
    blobs = checked_items(*queue, blobs, count, LUX_ETH_BLOB_BYTES, "blobs");
    require(!is_left_out(cells) || !is_left_out(proofs), "cells and proofs are both left out");
    if (!is_left_out(cells)) cells = checked_items(*queue, cells, count, kExtendedBytes, "cells");
    if (!is_left_out(proofs))
      proofs = checked_items(*queue, proofs, count * kCells, LUX_ETH_G1_BYTES, "proofs");
    require_apart({cells, "cells"}, {{blobs, "blobs"}});
    require_apart({proofs, "proofs"}, {{blobs, "blobs"}, {cells, "cells"}});

    const Steps steps = cell_steps(route_to(*gpu, queue, LUX_OP_CELL));
    const CellTables& tables = CellTables::of(checked);
    const CellOutputs out{cells, proofs, proofs.size != 0 ? &tables.prover() : nullptr};
    in_pieces(steps, count, [&](size_t first, size_t size) {
      tables.extender().extend(steps, slice(blobs, first * LUX_ETH_BLOB_BYTES, size * LUX_ETH_BLOB_BYTES),
                               first, out.of(first, size));
    });
    queue->sync();
  });
}

LuxError lux_eth_verify_cell_kzg_proof_batch(LuxGPU* gpu, const LuxEthSetup* setup, LuxBuffer commitments,
                                             LuxBuffer cell_indices, LuxBuffer cells, LuxBuffer proofs,
                                             LuxRuns runs, size_t count, LuxBuffer verdicts,
                                             LuxStream* stream) {
  return guard_verdicts(__func__, gpu, stream, verdicts, count, [&] {
    const Queue& queue = *queue_of(gpu, stream);
    const LuxEthSetup& checked = checked_setup(setup, queue);
    const LuxBuffer out = checked_items(queue, verdicts, count, 1, "verdicts");
    const Runs cut = checked_runs(queue, runs, count, "runs");
    const CellArrays arrays{checked_items(queue, commitments, cut.end(), LUX_ETH_G1_BYTES, "commitments"),
                            checked_items(queue, cell_indices, cut.end(), sizeof(uint64_t), "cell_indices"),
                            checked_items(queue, cells, cut.end(), LUX_ETH_CELL_BYTES, "cells"),
                            checked_items(queue, proofs, cut.end(), LUX_ETH_G1_BYTES, "proofs")};
    if (count == 0) return;

    const Steps steps =
        cell_steps(route(gpu, stream, LUX_OP_CELL,
                         {arrays.commitments, arrays.indices, arrays.cells, arrays.proofs, runs.offsets, out},
                         [&](const Route& where) { return verify_seconds(where, cut); }));
    transfer(
        steps, out,
        host_array(verify_runs(steps, checked, CellTables::of(checked).verifier(*steps.queue), arrays, cut)));
  });
}

LuxError lux_eth_recover_cells_and_kzg_proofs(LuxGPU* gpu, const LuxEthSetup* setup, LuxBuffer cell_indices,
                                              LuxBuffer cells, LuxRuns runs, size_t count,
                                              LuxBuffer recovered_cells, LuxBuffer recovered_proofs,
                                              LuxBuffer verdicts, LuxStream* stream) {
  return guard_verdicts(__func__, gpu, stream, verdicts, count, [&] {
    const std::shared_ptr<Queue>& queue = queue_of(gpu, stream);
    const LuxEthSetup& checked = checked_setup(setup, *queue);
    const LuxBuffer flags = checked_items(*queue, verdicts, count, 1, "verdicts");
    recovered_cells = checked_items(*queue, recovered_cells, count, kExtendedBytes, "recovered_cells");
    if (!is_left_out(recovered_proofs)) {
      recovered_proofs =
          checked_items(*queue, recovered_proofs, count * kCells, LUX_ETH_G1_BYTES, "recovered_proofs");
    }
    const Runs cut = checked_runs(*queue, runs, count, "runs");
    cell_indices = checked_items(*queue, cell_indices, cut.end(), sizeof(uint64_t), "cell_indices");
    cells = checked_items(*queue, cells, cut.end(), LUX_ETH_CELL_BYTES, "cells");
    bool in_place = same_range(cells, recovered_cells);
    for (size_t i = 0; i < count; ++i) in_place = in_place && cut.length(i) == kCells;
    if (!in_place) require_apart({recovered_cells, "recovered_cells"}, {{cells, "cells"}});
    require_apart({recovered_proofs, "recovered_proofs"},
                  {{cells, "cells"}, {recovered_cells, "recovered_cells"}});
    require_apart({flags, "verdicts"},
                  {{recovered_cells, "recovered_cells"}, {recovered_proofs, "recovered_proofs"}});
    if (count == 0) return;

    const Steps steps = cell_steps(route_to(*gpu, queue, LUX_OP_CELL));
    const CellTables& tables = CellTables::of(checked);
    const CellOutputs out{recovered_cells, recovered_proofs,
                          recovered_proofs.size != 0 ? &tables.prover() : nullptr};
    const std::vector<uint64_t> indices = on_host<uint64_t>(steps, cell_indices);
    Flags good;
    in_pieces(steps, count, [&](size_t first, size_t size) {
      std::vector<Recoverer::Given> blobs;
      for (size_t i = first; i < first + size; ++i) {
        blobs.push_back({cut.start(i), std::span(indices).subspan(cut.start(i), cut.length(i))});
      }
      std::ranges::copy(tables.recoverer().recover(steps, tables.domain(), blobs, cells, out.of(first, size)),
                        std::back_inserter(good));
    });
    transfer(steps, flags, host_array(good));
  });
}
