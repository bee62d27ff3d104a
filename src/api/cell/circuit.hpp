// A linear map of points, written sum by sum, and run as a few wide layers of LuxPointSums.
#pragma once

#include <lux/gpu/plugin/cell.h>

#include "api/blob/setup.hpp"

namespace lux::eth::cell {

inline constexpr size_t kPointBytes = 144;  // LUX_POINTS_JACOBIAN

// One of a circuit's points times a sixth root of unity, which costs next to nothing.
struct Term {
  uint32_t code;  // as in LuxPointSums

  static Term input(size_t index) { return {static_cast<uint32_t>(8 * index)}; }
  Term operator-() const { return {code ^ 1}; }
  // Times (-z^2)^turns.
  Term turned(uint32_t turns) const { return {(code & ~6U) | ((code >> 1 & 3) + turns) % 3 << 1}; }
};

using Terms = std::vector<Term>;

// Multiples are slow, so all those of a round run together, after all those of the earlier rounds.
struct Round {
  uint32_t number;  // from 1
  bool short_factors = false;
};

class CircuitPlan {
 public:
  explicit CircuitPlan(size_t inputs) : inputs_(inputs) {}

  Term sum(std::span<const Term> terms);
  // The sum times a plain scalar. The terms come from earlier rounds.
  Term multiple(std::span<const Term> terms, const Scalar& factor, Round round);
  // The sum is the next output.
  void output(std::span<const Term> terms);

 private:
  friend class Circuit;

  // A sum is one thread's work, so a longer one becomes a tree. The sums between two rounds must be fewer
  // than kLayersToARound deep.
  static constexpr uint32_t kMostTerms = 7, kLayersToARound = 16, kNoFactor = UINT32_MAX;

  struct Node {
    uint32_t first_term, terms, layer, factor = kNoFactor;
    bool short_factor = false;
  };

  Node node_of(std::span<const Term> terms);
  Term keep(const Node& node);

  size_t inputs_;
  Terms terms_;
  std::vector<Scalar> factors_;
  std::vector<Node> nodes_, outputs_;
};

// A plan in a backend's memory.
class Circuit {
 public:
  Circuit(const core::Steps& steps, const CircuitPlan& plan);

  // The `inputs` of `batch` items lie as in LuxPointSums, in device buffers that follow each other. Each
  // item's outputs lie together.
  core::Temporary run(const core::Steps& steps, std::initializer_list<LuxBuffer> inputs,
                      size_t batch = 1) const;

 private:
  size_t inputs_, nodes_;
  std::vector<LuxPointSums> layers_;  // The last one gives the outputs.
  core::Temporary lists_;
};

}  // namespace lux::eth::cell
