// The handle of a trusted setup.
#pragma once

#include <lux/gpu/eth/setup.h>

#include <array>
#include <atomic>
#include <memory>
#include <span>
#include <vector>

#include "api/steps.hpp"
#include "common/fork_safe_lock.hpp"

namespace lux::eth {

inline constexpr LuxGroup kG1 = LUX_GROUP_BLS12_381_G1, kG2 = LUX_GROUP_BLS12_381_G2;

// On the host: points as LUX_POINTS_XY, which is all zero for infinity, and a plain scalar.
using G1 = std::array<uint64_t, 12>;
using G2 = std::array<uint64_t, 24>;
using Scalar = std::array<uint64_t, 4>;

// What is made from a setup at its first use, in memory of the setup's queue, and ready for any stream.
struct Tables {
  virtual ~Tables() = default;
};

class TableSlot {
 public:
  TableSlot() = default;
  TableSlot(const TableSlot&) = delete;
  TableSlot& operator=(const TableSlot&) = delete;
  ~TableSlot() { delete tables_.load(); }

  // The slot's one T, which derives from Tables. The first caller makes T(arguments...), and others wait for
  // it.
  template <class T, class... Arguments>
  const T& get(const Arguments&... arguments) const {
    if (tables_ == nullptr) {
      const ForkSafeLock::Guard guard(making_);
      if (tables_ == nullptr) tables_ = new T(arguments...);
    }
    return static_cast<const T&>(*tables_);
  }

 private:
  mutable ForkSafeLock making_;
  mutable std::atomic<Tables*> tables_{nullptr};
};

// Points of G1's subgroup with their precomputed multiples, in memory of the setup's queue.
class Bases : public Tables {
 public:
  Bases(const LuxEthSetup& setup, std::span<const G1> points);

  const LuxBaseTable& table() const { return table_; }

 private:
  core::Temporary memory_;
  LuxBaseTable table_;
};

}  // namespace lux::eth

// The points are checked, and none is infinity. They are on the host, so that any backend can verify.
struct LuxEthSetup {
  std::shared_ptr<lux::core::Queue> queue;  // the own queue of the context that made it
  std::vector<lux::eth::G1> monomial;       // [tau^i] G1
  std::vector<lux::eth::G1> lagrange;       // in a blob's order, which is bit-reversed
  std::vector<lux::eth::G2> g2;             // [tau^i] G2
  lux::eth::TableSlot blob_tables, cell_tables;
};

namespace lux::eth {

// The argument `setup`, which must belong to the device of `queue`.
const LuxEthSetup& checked_setup(const LuxEthSetup* setup, const core::Queue& queue);

// The steps of the setup's own queue, for making Tables.
core::Steps steps_of(const LuxEthSetup& setup);
// The CPU's, for serial work.
core::Steps host_steps();

}  // namespace lux::eth
