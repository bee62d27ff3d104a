// A row's size is its blobs. One whose op ends in "_bad" has every cell wrong, and well formed.
#include "bench/cell.hpp"

namespace lux::cli::eth {
namespace {

// call(cells, proofs) must write those of `blobs`.
template <class Call>
Workload extending(LuxGPU* gpu, const ExtendedBlobs& blobs, bool with_proofs, const Call& call) {
  Bytes expected = blobs.cells;
  if (with_proofs) std::ranges::copy(blobs.proofs, std::back_inserter(expected));
  return expecting(gpu, expected, [=, size = blobs.cells.size()](const LuxBuffer& out) {
    return call(lux_buffer_slice(out, 0, size),
                with_proofs ? lux_buffer_slice(out, size, out.size - size) : LuxBuffer{});
  });
}

template <bool WithProofs>
Workload computing(LuxGPU* gpu, size_t count) {
  const auto blobs = std::make_shared<ExtendedBlobs>(count);
  return extending(gpu, *blobs, WithProofs, [=](const LuxBuffer& cells, const LuxBuffer& proofs) {
    return lux_eth_compute_cells_and_kzg_proofs(gpu, setup_on(gpu), view(blobs->blobs), count, cells, proofs,
                                                nullptr);
  });
}

template <bool WithProofs>
Workload recovering(LuxGPU* gpu, size_t count) {
  const ExtendedBlobs blobs(count);
  return extending(
      gpu, blobs, WithProofs,
      [=, half = std::make_shared<ChosenCells>(half_of(blobs))](
          const LuxBuffer& cells, const LuxBuffer& proofs) { return half->recover(gpu, cells, proofs); });
}

// What gets a verdict.
enum class Unit : uint8_t { kOneColumn, kColumn, kRow, kCell, kAll };

template <Unit Kind, bool Good>
Workload verifying(LuxGPU* gpu, size_t count) {
  const ExtendedBlobs blobs(count);
  const auto chosen = std::make_shared<ChosenCells>();
  const size_t cells = count * (Kind == Unit::kOneColumn ? 1 : LUX_ETH_CELLS);
  for (size_t i = 0; i < cells; ++i) {
    if (Kind == Unit::kRow) {
      chosen->add(blobs, i / LUX_ETH_CELLS, i % LUX_ETH_CELLS);
    } else {
      chosen->add(blobs, i % count, LUX_ETH_CELLS - 1 - i / count);
    }
    if (!Good) chosen->cells.back() ^= 1;
  }
  const size_t runs = Kind == Unit::kCell     ? cells
                      : Kind == Unit::kRow    ? count
                      : Kind == Unit::kColumn ? LUX_ETH_CELLS
                                              : 1;
  return expecting(gpu, Bytes(runs, Good), [=](const LuxBuffer& out) { return chosen->verify(gpu, out); });
}

Workload preparing(LuxGPU* gpu, size_t) {
  return {[=, &known = known_setup()] {
            const std::shared_ptr<LuxEthSetup> setup(known.create(gpu), lux_eth_setup_destroy);
            check(gpu, lux_eth_prepare_cells(gpu, setup.get()));
          },
          [] {}};
}

const Registered<Case> registered{[](std::vector<Case>& cases) {
  const auto add = [&](const char* name, std::initializer_list<size_t> counts,
                       Workload (*make)(LuxGPU*, size_t)) {
    for (const size_t count : counts) {
      cases.push_back({std::string("cell/") + name, count, "host", static_cast<double>(count), "items",
                       Where::kAnywhere, [=](LuxGPU* gpu) { return make(gpu, count); }});
    }
  };
  add("setup_prepared", {1}, preparing);
  add("extend", {1, 6, 64}, computing<false>);
  add("prove", {1, 6, 21, 64}, computing<true>);
  add("recover", {1, 6, 64}, recovering<true>);
  add("recover_cells", {1, 6, 64}, recovering<false>);
  add("verify_one_column", {1, 6, 64}, verifying<Unit::kOneColumn, true>);
  add("verify_columns", {6, 21, 64}, verifying<Unit::kColumn, true>);
  add("verify_columns_bad", {6, 21, 64}, verifying<Unit::kColumn, false>);
  add("verify_rows", {1, 6, 64}, verifying<Unit::kRow, true>);
  add("verify_rows_bad", {6, 64}, verifying<Unit::kRow, false>);
  add("verify_cells", {1, 6, 64}, verifying<Unit::kCell, true>);
  add("verify_cells_bad", {1, 6, 64}, verifying<Unit::kCell, false>);
  add("verify_all", {6, 64}, verifying<Unit::kAll, true>);
}};

}  // namespace
}  // namespace lux::cli::eth
