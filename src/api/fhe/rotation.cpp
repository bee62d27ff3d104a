#include "api/fhe/rotation.hpp"

namespace lux::core {
namespace {

// Lets the backend start many small steps together. Another step must follow its end.
class Gathering {
 public:
  explicit Gathering(const LuxRuntimeOps& runtime) : gather_(later_entry(runtime, &LuxRuntimeOps::gather)) {
    if (gather_ != nullptr) gather_(true);
  }
  Gathering(const Gathering&) = delete;
  Gathering& operator=(const Gathering&) = delete;
  ~Gathering() {
    if (gather_ != nullptr) gather_(false);
  }

 private:
  void (*gather_)(bool);
};

}  // namespace

ProductShape step_products(const LuxBootstrapShape& shape) {
  const size_t parts = shape.k + size_t{1};
  return {shape.N, shape.q, parts * shape.levels, parts, shape.base_log};
}

LuxRotationKey plan_rotation(const Route& where, const LuxBootstrapShape& shape, bool exact) {
  LuxRotationKey key{shape.n, shape.N, shape.k, shape.levels, shape.base_log, exact, {}};
  check(where.table.fhe->rotation->plan(where.handle(), &key));
  return key;
}

Rotations::Rotations(const Steps& steps, const LuxBootstrapShape& shape, size_t count)
    : steps_(steps),
      masks_(steps.allocate(count * shape.n * sizeof(uint32_t))),
      bodies_(steps.allocate(count * sizeof(uint32_t))),
      accumulators_(steps.allocate(count * lux_fhe_acc_words(shape.N, shape.k) * sizeof(uint64_t))),
      batch_{shape, count, masks_.buffer(), bodies_.buffer(), accumulators_.buffer()} {}

void Rotations::switch_modulus(const LuxBuffer& input, bool centred) const {
  check(steps_.table.fhe->switch_modulus(steps_.handle(), &batch_, centred, input));
}

void Rotations::start(const LuxFheTables& tables) const {
  check(steps_.table.fhe->start(steps_.handle(), &batch_, &tables));
}

void Rotations::rotate(const LuxRotationKey& key, uint32_t first) const {
  const LuxBuffer masks =
      slice(batch_.masks, first * sizeof(uint32_t), batch_.count * key.n * sizeof(uint32_t));
  check(steps_.table.fhe->rotation->rotate(steps_.handle(), &key, masks, batch_.accumulators, batch_.count));
}

void Rotations::rotate(const ProductPlan& plan, const LuxBuffer& words, uint32_t first) const {
  const LuxBootstrapShape& shape = batch_.shape;
  const size_t step_bytes = lux_fhe_bsk_words(1, shape.N, shape.k, shape.levels) * sizeof(uint64_t);
  const Temporary digits = steps_.allocate(batch_.accumulators.size * shape.levels);
  const Products products(steps_, plan, batch_.count);
  const Gathering gathering(*steps_.table.runtime);
  for (uint32_t step = 0; step < words.size / step_bytes; ++step) {
    check(steps_.table.fhe->digits(steps_.handle(), &batch_, first + step, digits.buffer()));
    products.run(digits.buffer(), slice(words, step * step_bytes, step_bytes), batch_.accumulators,
                 batch_.count, true);
  }
}

void Rotations::extract(const LuxBuffer& output) const {
  check(steps_.table.fhe->extract(steps_.handle(), &batch_, output));
}

}  // namespace lux::core
