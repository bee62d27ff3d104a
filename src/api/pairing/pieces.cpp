#include "api/pairing/pieces.hpp"

namespace lux::core {

bool PairingPieces::next() {
  first_pair_ += pair_count();
  first_product_ += finished_count();
  offsets_.resize(1);
  for (size_t i = first_product_; i < pairs_.count && offsets_.size() <= LUX_PAIRING_TASK_LIMIT; ++i) {
    const size_t end = pairs_.start(i + 1) - first_pair_;
    if (end > LUX_PAIRING_TASK_LIMIT) break;
    offsets_.push_back(static_cast<uint32_t>(end));
  }
  unfinished_ = offsets_.size() == 1 && first_product_ < pairs_.count;
  if (unfinished_) offsets_.push_back(LUX_PAIRING_TASK_LIMIT);
  return offsets_.size() > 1;
}

size_t PairingPieces::product_of(size_t i) const {
  return first_product_ + static_cast<size_t>(std::ranges::upper_bound(offsets_, i) - offsets_.begin()) - 1;
}

void PairingPieces::multiply(const LuxBuffer& g1, const LuxBuffer& g2, void* values, uint8_t* verdicts) {
  std::vector<uint8_t> part(unfinished_ ? gt_bytes(curve_) : 0);
  const LuxPairingTask task{.curve = curve_,
                            .count = offsets_.size() - 1,
                            .offsets = offsets_.data(),
                            .g1 = g1,
                            .g2 = g2,
                            .factor = carried_.empty() ? nullptr : carried_.data(),
                            .values = unfinished_ ? part.data() : values,
                            .verdicts = unfinished_ ? nullptr : verdicts};
  check(steps_.table.pairing->products(steps_.handle(), &task));
  carried_ = std::move(part);
}

}  // namespace lux::core
