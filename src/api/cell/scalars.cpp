#include "api/cell/scalars.hpp"

namespace lux::eth::cell {

using namespace core;

Transform::Transform(const Steps& steps, Direction direction, uint32_t bits, const Fr& shift) {
  transform_.field = LUX_FIELD_BLS12_381_FR;
  transform_.bits = bits;
  transform_.inverse = transform_.reversed_input = direction == kToCoefficients;
  transform_.reversed_output = direction == kToValues;
  store(transform_.root, math::root_of_unity<Fr>(bits));
  store(transform_.shift, shift);
  check(steps.table.polynomial->plan_ntt(steps.handle(), &transform_));
  tables_ = steps.allocate(transform_.tables.size);
  transform_.tables = tables_.buffer();
  check(steps.table.polynomial->fill_ntt(steps.handle(), &transform_));
}

void Transform::run(const Steps& steps, const LuxBuffer& input, const LuxBuffer& output) const {
  check(steps.table.polynomial->ntt(steps.handle(), &transform_, input, slice(output, 0, input.size)));
}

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
