// Ethereum's trusted setup, from the public vectors.
#pragma once

#include <lux/gpu/eth/setup.h>

#include <memory>

#include "support/target.hpp"

namespace lux::test {

using OwnedSetup = std::unique_ptr<LuxEthSetup, void (*)(LuxEthSetup*)>;

// Each point in hexadecimal, without 0x.
struct SetupPoints {
  std::vector<std::string> g1_lagrange, g2_monomial, g1_monomial;

  static const SetupPoints& mainnet();
  // As c-kzg's trusted_setup.txt.
  std::string text(const std::string& line_end = "\n") const;
};

// The points end to end.
Bytes joined(const std::vector<std::string>& points);

// Skips the test without the vectors.
class WithSetup : public OnTarget {
 protected:
  void SetUp() override;

  // There is one for each backend, which outlives the context that made it.
  const LuxEthSetup* setup = nullptr;
};

}  // namespace lux::test
