#include "api/cell/scalars.hpp"

namespace lux::eth::cell {

using namespace core;

Temporary RowSums::run(const Steps& steps, const LuxBuffer& rows, const LuxBuffer& factors,
                       bool by_element) const {
  const Temporary offsets = steps.upload(host_array(offsets_)), terms = steps.upload(host_array(terms_));
  Temporary out = steps.allocate(count() * LUX_ETH_CELL_BYTES);
  const LuxRowSums task{count(),
                        static_cast<const uint32_t*>(offsets.buffer().data),
                        static_cast<const LuxRowTerm*>(terms.buffer().data),
                        rows.data,
                        factors.data,
                        by_element,
                        out.buffer().data};
  check(steps.table.cell->sum_rows(steps.handle(), &task));
  return out;
}

}  // namespace lux::eth::cell
