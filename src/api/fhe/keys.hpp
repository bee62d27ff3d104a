#pragma once

#include <optional>

#include "api/fhe/params.hpp"
#include "api/fhe/rotation.hpp"

// Each key is in the backend's own form or, where that has none for the shape, in its plain words. A key that
// was left out has no data.
struct LuxFheKeys {
  LuxFheKeys(const lux::core::Steps& steps, const lux::core::FheParams& set, LuxFheMode mode,
             const LuxBuffer& bootstrap_words, const LuxBuffer& switch_words);

  LuxBootstrapShape shape() const {
    return {params.n, params.N, params.k, params.levels, params.base_log, 0};
  }

  // Both take buffers that the backend's steps can use, and only queue.
  void switch_key(const lux::core::Steps& steps, const LuxBuffer& input, size_t count,
                  const LuxBuffer& output) const;
  void bootstrap(const lux::core::Steps& steps, const LuxBuffer& input, size_t count,
                 const LuxFheTables& tables, const LuxBuffer& output) const;

  lux::core::FheParams params;
  std::shared_ptr<lux::core::Queue> queue;  // the own queue of the context that loaded them
  lux::core::Temporary rotation_memory, switch_memory;
  LuxRotationKey rotation{};
  std::optional<lux::core::ProductPlan> products;  // for a bootstrap key in plain words
  LuxSwitchKey key_switch{};
  bool switches_by_words = false;
  mutable lux::core::QueueSet users;
};
