// One block of a Llama-style model, with the sizes of Llama 3.2 1B and random weights.
#pragma once

#include <vector>

namespace block {

inline constexpr int kHidden = 2048, kHeads = 32, kKeyHeads = 8, kDim = 64, kInner = 8192;
inline constexpr float kScale = 0.125F, kEps = 1e-5F;

using Values = std::vector<float>;

// All but the angles' values are exact in bfloat16.
struct Model {
  explicit Model(int token_count);

  int tokens;
  Values input;                     // [tokens, kHidden]
  Values attention_norm, mlp_norm;  // [kHidden]
  Values qkv;                       // [kHeads + 2 kKeyHeads, kHidden, kDim]: queries, keys, values
  Values projection;                // [kHeads kDim, kHidden]
  Values gate_up;                   // [2, kHidden, kInner]
  Values down;                      // [kInner, kHidden]
  Values cosines, sines;            // [tokens, kDim / 2]
};

// The block's output, [tokens, kHidden], from the CPU backend in float32.
Values reference_output(const Model& model);

}  // namespace block
