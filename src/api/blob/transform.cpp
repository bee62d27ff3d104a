#include "api/blob/transform.hpp"

namespace lux::eth {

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

}  // namespace lux::eth
