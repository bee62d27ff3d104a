#include "model.hpp"

#include <cmath>
#include <random>

namespace block {

Model::Model(int token_count) : tokens(token_count) {
  std::mt19937 random(1);
  // In (-reach, reach), with 8 significant bits if `reach` is a power of two.
  const auto uniform = [&](size_t rows, size_t columns, float reach) {
    Values values(rows * columns);
    for (float& value : values) value = (static_cast<float>(random() >> 24) - 127.5F) * reach / 128;
    return values;
  };
  input = uniform(tokens, kHidden, 1);
  attention_norm = uniform(1, kHidden, 2);
  mlp_norm = uniform(1, kHidden, 2);
  qkv = uniform(kHeads + 2 * kKeyHeads, size_t{kHidden} * kDim, 0x1p-4F);
  projection = uniform(size_t{kHeads} * kDim, kHidden, 0x1p-5F);
  gate_up = uniform(size_t{2} * kHidden, kInner, 0x1p-5F);
  down = uniform(kInner, kHidden, 0x1p-6F);
  for (int position = 0; position < tokens; ++position) {
    for (int pair = 0; pair < kDim / 2; ++pair) {
      const double angle = position * std::pow(500000.0, -2.0 * pair / kDim);
      cosines.push_back(static_cast<float>(std::cos(angle)));
      sines.push_back(static_cast<float>(std::sin(angle)));
    }
  }
}

}  // namespace block
