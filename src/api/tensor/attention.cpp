#include <lux/gpu/nn.h>

#include <algorithm>
#include <cmath>

#include "api/tensor/tensor.hpp"

using namespace lux;
using namespace lux::tensor;

namespace {

// The plugin ABI's limits.
constexpr int64_t kMostRows = int64_t{1} << 30, kLongestHead = 256;

LuxAttention attention_of(const LuxShape& q, const LuxShape& k, float scale, bool causal) {
  require(q.ndim >= 2, "expected q to be [..., heads, queries, dim] but got shape ", q);
  const int leading = std::max(q.ndim - 3, 0);
  require(k.ndim == q.ndim && last_dim(k) == last_dim(q) && std::equal(q.dims, q.dims + leading, k.dims),
          "expected k to differ from q only in its heads and rows but got shapes ", k, " and ", q);
  const auto heads_of = [](const LuxShape& shape) { return shape.ndim > 2 ? shape.dims[shape.ndim - 3] : 1; };
  const LuxAxis rows = around_axis(q, q.ndim - 2);
  const LuxAttention shape{.batch = rows.outer / heads_of(q),
                           .heads = heads_of(q),
                           .key_heads = heads_of(k),
                           .queries = rows.length,
                           .keys = k.dims[k.ndim - 2],
                           .dim = rows.inner,
                           .scale = scale,
                           .causal = causal};
  require(shape.heads % shape.key_heads == 0, "expected the heads of k to divide those of q but got shapes ",
          k, " and ", q);
  require(shape.dim <= kLongestHead, "expected q to have a dim of at most 256 but got shape ", q);
  require(rows.outer * rows.length <= kMostRows, "expected q to have at most 2^30 rows in all but got shape ",
          q);
  require(shape.keys <= kMostRows, "expected k to have at most 2^30 rows in a head but got shape ", k);
  require(std::isfinite(scale), "expected a finite scale but got ", scale);
  return shape;
}

}  // namespace

LuxTensor* lux_tensor_attention(LuxGPU* gpu, LuxTensor* q, LuxTensor* k, LuxTensor* v, float scale,
                                bool causal) {
  return produce<LUX_OP_ATTENTION>(__func__, gpu, [&](const Call& call) {
    const LuxDtype dtype = operand(q, "q", Types::kFloats).dtype;
    require_same_type(operand(k, "k", Types::kFloats), "k", *q, "q");
    const LuxAttention shape = attention_of(q->shape, k->shape, scale, causal);
    operand(v, "v", dtype, k->shape);
    const LuxTensor queries = call.local(*q), keys = call.local(*k), values = call.local(*v);
    LuxTensor out = call.make(q->shape, dtype);
    call.run(&LuxTensorOps::attention, dtype, queries.data(), keys.data(), values.data(), out.data(), &shape);
    return out;
  });
}
