// A bootstrap, composed of a backend's steps.
#pragma once

#include <lux/gpu/plugin/fhe.h>
#include <lux/gpu/plugin/ring.h>

#include "api/ring/products.hpp"

namespace lux::core {

inline Steps fhe_steps(const Route& where) { return {where, {LUX_OP_FHE, LUX_OP_RING}}; }

// The products of one step of a blind rotation.
ProductShape step_products(const LuxBootstrapShape& shape);

// The backend's own form of a key for q = 2^64. Its size is 0 if there is none.
LuxRotationKey plan_rotation(const Route& where, const LuxBootstrapShape& shape, bool exact);

// A batch of blind rotations, in the backend's memory.
class Rotations {
 public:
  Rotations(const Steps& steps, const LuxBootstrapShape& shape, size_t count);

  const LuxRotations& batch() const { return batch_; }

  void switch_modulus(const LuxBuffer& input, bool centred) const;
  void start(const LuxFheTables& tables) const;
  // By a resident key, or the general way by a key's words. A batch of one may take its key in pieces, each
  // from a step `first` that is a multiple of 4.
  void rotate(const LuxRotationKey& key, uint32_t first = 0) const;
  void rotate(const ProductPlan& plan, const LuxBuffer& words, uint32_t first = 0) const;
  void extract(const LuxBuffer& output) const;

 private:
  const Steps& steps_;
  Temporary masks_, bodies_, accumulators_;
  LuxRotations batch_;
};

}  // namespace lux::core
