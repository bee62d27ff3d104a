#define LUX_SMALL_CODE

#include "backends/webgpu/polynomial/ntt_pass.hpp"

namespace lux::webgpu::polynomial {

template <class F>
struct FillPowers {
  PowerTable<F> powers;
  StepTable<F> steps;
  FactorTable<TwistFactor<F>> twists;
  bool of_steps;

  void put(uint32_t index, const F& factor) const {
    of_steps ? steps.put(index, factor) : twists.put(index, factor);
  }
  void operator()(uint32_t i) const { fill_power(powers, *this, i); }
};

void plan_ntt(Device&, LuxTransform* transform) {
  with_prime(transform->field,
             [&]<class Prime>(Prime) { transform->tables.size = tables_of<Prime>(*transform).bytes(); });
}

void fill_ntt(Device& device, const LuxTransform* transform) {
  with_prime(transform->field, [&]<class Prime>(Prime) {
    const NttTables<Prime> tables = tables_of<Prime>(*transform);
    tables.for_each_part(*transform, [&]<class F, class Table>(const PowerTable<F>& powers, const Table&) {
      const FillPowers<F> task{powers, tables.steps(), tables.twists(), std::is_same_v<Table, StepTable<F>>};
      for_each(device, powers.size(), task, 60 * kProductCost);
    });
  });
  device.finish();
}

}  // namespace lux::webgpu::polynomial
