// The rows of lux_tensor_attention: "attention/type/BATCHxHEADSxQUERIESxDIM/kvHEADSxKEYS", and "/causal" if
// it is.
#include "bench/tensor/job.hpp"

namespace lux::cli {
namespace {

using namespace tensor;

struct Sizes {
  int64_t batch, heads, queries, dim, key_heads, keys;
  bool causal;
};

Case attention(const Type& type, const Sizes& s, Where where) {
  const float scale = 1 / std::sqrt(static_cast<float>(s.dim));
  const auto call = [=](LuxGPU* gpu, const Operands& x) {
    return lux_tensor_attention(gpu, x[0], x[1], x[2], scale, s.causal);
  };
  const auto element = [=](const Operands& x, int64_t i) {
    const int64_t row = i / s.dim, first = row / s.queries / (s.heads / s.key_heads) * s.keys;
    const int64_t seen = s.causal ? s.keys - s.queries + row % s.queries + 1 : s.keys;
    double total = 0, sum = 0;
    for (int64_t key = first; key < first + seen; ++key) {
      const double weight = std::exp(
          scale * sum_of(s.dim, [&](int64_t d) { return x[0][row * s.dim + d] * x[1][key * s.dim + d]; }));
      total += weight;
      sum += weight * x[2][key * s.dim + i % s.dim];
    }
    return sum / total;
  };
  const Shape q{s.batch, s.heads, s.queries, s.dim}, k{s.batch, s.key_heads, s.keys, s.dim};
  const std::string option = "/kv" + text_of({s.key_heads, s.keys}) + (s.causal ? "/causal" : "");
  Case row = tensor_case("attention", type, q, option, 0, where,
                         {{q, k, k}, call, element, 1e-5 + std::ldexp(0.5, -type.digits)});
  row.work = static_cast<double>(count_of(q) * (4 * s.keys - (s.causal ? 2 * s.queries : 0)));
  row.unit = "FLOP";
  return row;
}

const Registered<Case> registered{[](std::vector<Case>& cases) {
  for (const Type& type : {kF32, kBf16}) {
    for (const Sizes& sizes : {Sizes{1, 8, 1024, 64, 8, 1024, false},
                               {1, 8, 1024, 128, 2, 1024, true},
                               {4, 12, 197, 80, 12, 197, false},
                               {16, 8, 32, 32, 8, 32, true},
                               {1, 32, 1, 128, 8, 4096, false},
                               {2, 16, 1, 64, 16, 2001, false}})
      cases.push_back(attention(type, sizes, Where::kCpu));
  }
  for (const Sizes& sizes : {Sizes{4, 16, 4096, 64, 16, 4096, false},
                             {4, 16, 4096, 128, 16, 4096, true},
                             {1, 8, 512, 64, 8, 512, true},
                             {1, 32, 1, 128, 8, 32768, false}})
    cases.push_back(attention(kF16, sizes, Where::kGpu));
}};

}  // namespace
}  // namespace lux::cli
