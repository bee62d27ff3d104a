// Cuts products of pairings into the tasks that a backend takes.
#pragma once

#include "api/pairing/products.hpp"

namespace lux::core {

constexpr size_t gt_bytes(LuxCurve curve) {
  return curve == LUX_CURVE_BN254 ? LUX_BN254_GT_BYTES : LUX_BLS12_381_GT_BYTES;
}

// A piece is some whole products, or a part of one that is too long for a task.
class PairingPieces {
 public:
  PairingPieces(const Steps& steps, LuxCurve curve, const Runs& pairs)
      : steps_(steps), curve_(curve), pairs_(pairs), first_pair_(pairs.start(0)) {}

  // Moves to the next piece, or at first to the first. False if there is none.
  bool next();

  size_t first_pair() const { return first_pair_; }
  size_t pair_count() const { return offsets_.back(); }
  size_t first_product() const { return first_product_; }
  // The products that end in this piece.
  size_t finished_count() const { return unfinished_ ? 0 : offsets_.size() - 1; }
  // The product that the piece's pair `i` belongs to.
  size_t product_of(size_t i) const;

  // Pairs the piece's points, and writes the results of the finished products, as LuxPairingTask does. Every
  // piece needs this once.
  void multiply(const LuxBuffer& g1, const LuxBuffer& g2, void* values, uint8_t* verdicts);

 private:
  const Steps& steps_;
  LuxCurve curve_;
  const Runs& pairs_;
  size_t first_pair_, first_product_ = 0;
  std::vector<uint32_t> offsets_{0};
  bool unfinished_ = false;
  std::vector<uint8_t> carried_;  // the value of the first product's earlier parts, if it has any
};

}  // namespace lux::core
