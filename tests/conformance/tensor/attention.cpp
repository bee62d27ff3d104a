#include <algorithm>
#include <cmath>

#include "conformance/tensor/fixture.hpp"

namespace lux::test {
namespace {

struct Sizes {
  int64_t batch, heads, key_heads, queries, keys, dim;
};

struct Inputs {
  Array q, k, v;  // with four dimensions
  float scale;
  bool causal;

  Inputs(Random& random, LuxDtype dtype, Sizes s, bool masked)
      : q(random_array(random, dtype, {s.batch, s.heads, s.queries, s.dim}, -1, 1)),
        k(random_array(random, dtype, {s.batch, s.key_heads, s.keys, s.dim}, -1, 1)),
        v(random_array(random, dtype, k.shape)),
        scale(6 / std::sqrt(static_cast<float>(s.dim))),
        causal(masked) {}

  Tensor result(LuxGPU* gpu) const {
    return lux_tensor_attention(gpu, tensor_on(gpu, q), tensor_on(gpu, k), tensor_on(gpu, v), scale, causal);
  }

  // A GPU rounds the weights of 16-bit floats to their type.
  Array expected(bool rounds_weights) const {
    const int64_t queries = q.shape[2], keys = k.shape[2], dim = q.shape[3], group = q.shape[1] / k.shape[1];
    const double rounding = !rounds_weights || q.dtype == LUX_FLOAT32 ? 0
                            : q.dtype == LUX_FLOAT16                  ? 0x1p-11
                                                                      : 0x1p-8;
    const std::vector<double> all_q(q.values.begin(), q.values.end()),
        all_k(k.values.begin(), k.values.end()), all_v(v.values.begin(), v.values.end());
    Array out{q.dtype, q.shape, {}};
    for (int64_t row = 0; row < count_of(q.shape) / dim; ++row) {
      const int64_t first = row / queries / group * keys * dim;
      const int64_t seen = causal ? std::max<int64_t>(keys - queries + row % queries + 1, 0) : keys;
      std::vector<double> scores(seen), sums(dim), magnitudes(dim);
      double peak = -HUGE_VAL, reach = 0, total = 0;
      for (int64_t key = 0; key < seen; ++key) {
        double magnitude = 0;
        for (int64_t d = 0; d < dim; ++d) {
          const double product = scale * all_q[row * dim + d] * all_k[first + key * dim + d];
          scores[key] += product;
          magnitude += std::abs(product);
        }
        peak = std::max(peak, scores[key]);
        reach = std::max(reach, magnitude);
      }
      for (const double score : scores) total += std::exp(score - peak);
      for (int64_t key = 0; key < seen; ++key) {
        const double weight = std::exp(scores[key] - peak) / total;
        for (int64_t d = 0; d < dim; ++d) {
          sums[d] += weight * all_v[first + key * dim + d];
          magnitudes[d] += weight * std::abs(all_v[first + key * dim + d]);
        }
      }
      out.values.insert(out.values.end(), sums.begin(), sums.end());
      for (const double magnitude : magnitudes)
        out.slack.push_back(magnitude * (1e-6 + 2e-7 * reach + rounding));
    }
    return out;
  }

  testing::AssertionResult right_on(LuxGPU* gpu) const {
    return holds(result(gpu), expected(lux_gpu_backend(gpu) != LUX_BACKEND_CPU))
           << " for k of " << describe(k.dtype, k.shape) << (causal ? ", causal" : "");
  }
};

// With equal scores and a value of 1 in column j of key j, a row shows the keys that it sees.
TEST_P(Tensors, AttentionAlignsTheMaskToTheLastKey) {
  for (const LuxDtype dtype : kFloats) {
    const auto attend = [&](int64_t queries, int64_t keys) {
      Array v{dtype, {keys, keys}, std::vector<Real>(keys * keys)};
      for (int64_t j = 0; j < keys; ++j) v.values[j * keys + j] = 1;
      return lux_tensor_attention(gpu, full(dtype, {queries, keys}, 1), full(dtype, v.shape, 1), put(v), 1,
                                  true);
    };
    EXPECT_TRUE(holds(
        attend(2, 5),
        {dtype, {2, 5}, {0.25, 0.25, 0.25, 0.25, 0, 0.2, 0.2, 0.2, 0.2, 0.2}, std::vector<Real>(10, 1e-7)}));
    EXPECT_TRUE(holds(attend(5, 2), {dtype, {5, 2}, {0, 0, 0, 0, 0, 0, 1, 0, 0.5, 0.5}}));
  }
}

TEST_P(Tensors, AttentionForAnyShape) {
  for (const LuxDtype dtype : kFloats) {
    for (const Sizes sizes : {Sizes{1, 1, 1, 1, 1, 1},
                              {2, 3, 3, 7, 65, 1},
                              {1, 2, 1, 130, 130, 32},
                              {2, 4, 2, 13, 200, 77},
                              {1, 1, 1, 100, 37, 128},
                              {1, 1, 1, 20, 129, 256},
                              {2, 4, 4, 1, 300, 64},
                              {1, 6, 2, 2, 1001, 35},
                              {1, 1, 1, 800, 20, 16}}) {
      for (const bool causal : {false, true}) EXPECT_TRUE(Inputs(random, dtype, sizes, causal).right_on(gpu));
    }
  }
}

TEST_P(Tensors, AttentionOnLongSequences) {
  if (!heavy() && !on_wgpu()) GTEST_SKIP() << "it is a long test on the CPU";
  for (const LuxDtype dtype : kFloats) {
    EXPECT_TRUE(Inputs(random, dtype, {1, 2, 1, 1100, 1200, 64}, true).right_on(gpu));
    EXPECT_TRUE(Inputs(random, dtype, {1, 4, 1, 1, 30000, 32}, false).right_on(gpu));
  }
}

TEST_P(Tensors, AttentionIsTheSameOnAnyThreadCount) {
  const Inputs in(random, LUX_FLOAT32, {1, 3, 1, 333, 400, 24}, true);
  ASSERT_OK(lux_cpu_set_max_threads(1));
  const Bytes alone = bytes_of(in.result(gpu));
  ASSERT_OK(lux_cpu_set_max_threads(7));
  EXPECT_TRUE(bytes_of(in.result(gpu)) == alone);
}

TEST_P(Tensors, AttentionTakesAnyLeadingDimensions) {
  const Inputs in(random, LUX_FLOAT32, {6, 2, 1, 5, 9, 8}, true);
  const Tensor k = reshape(put(in.k), {2, 3, 1, 9, 8}), v = reshape(put(in.v), {2, 3, 1, 9, 8});
  Array want = in.expected(false);
  want.shape = {2, 3, 2, 5, 8};
  EXPECT_TRUE(holds(lux_tensor_attention(gpu, reshape(put(in.q), want.shape), k, v, in.scale, true), want));
  EXPECT_TRUE(Inputs(random, LUX_FLOAT16, {66000, 1, 1, 1, 2, 1}, false).right_on(gpu));
}

TEST_P(Tensors, AttentionSurvivesHugeScoresAndHiddenNans) {
  for (const LuxDtype dtype : kFloats) {
    for (const int64_t queries : {3, 150}) {
      Inputs in(random, dtype, {1, 1, 1, queries, 300, 8}, true);
      for (int64_t key = 0; key < 300; ++key) in.k.values[key * 8] = rounded(key, dtype);
      for (const float scale : {0.0F, 1.0F, -50.0F}) {
        in.scale = scale;
        EXPECT_TRUE(in.right_on(gpu));
      }
      in.k.values.back() = kNan;
      EXPECT_TRUE(in.right_on(gpu));
    }
    Inputs in(random, dtype, {1, 1, 1, 30, 2, 8}, true);
    std::ranges::fill(in.v.values, kNan);
    EXPECT_TRUE(in.right_on(gpu));
  }
}

TEST_P(Tensors, AttentionRefusesBadArguments) {
  const auto refuses = [&](const Shape& q, const Shape& k, const char* text) {
    const Tensor keys = full(LUX_FLOAT32, k, 1);
    return rejects(lux_tensor_attention(gpu, full(LUX_FLOAT32, q, 1), keys, keys, 1, false),
                   "lux_tensor_attention", text);
  };
  EXPECT_TRUE(refuses({8}, {8}, "[..., heads, queries, dim]"));
  EXPECT_TRUE(refuses({2, 3, 8}, {3, 8}, "k to differ from q only"));
  EXPECT_TRUE(refuses({2, 3, 8}, {2, 3, 4}, "k to differ from q only"));
  EXPECT_TRUE(refuses({2, 2, 3, 8}, {1, 2, 3, 8}, "k to differ from q only"));
  EXPECT_TRUE(refuses({4, 3, 8}, {3, 3, 8}, "heads of k to divide"));
  EXPECT_TRUE(refuses({1, 257}, {1, 257}, "at most 256"));
  const Tensor t = full(LUX_FLOAT32, {2, 4}, 1), half = full(LUX_FLOAT16, {2, 4}, 1),
               whole = full(LUX_INT32, {2, 4}, 1);
  const char* name = "lux_tensor_attention";
  EXPECT_TRUE(rejects(lux_tensor_attention(gpu, nullptr, t, t, 1, false), name, "q is NULL"));
  EXPECT_TRUE(rejects(lux_tensor_attention(gpu, t, t, nullptr, 1, false), name, "v is NULL"));
  EXPECT_TRUE(rejects(lux_tensor_attention(gpu, whole, whole, whole, 1, false), name, "float type"));
  EXPECT_TRUE(rejects(lux_tensor_attention(gpu, t, half, half, 1, false), name, "k to have the type of q"));
  EXPECT_TRUE(rejects(lux_tensor_attention(gpu, t, t, full(LUX_FLOAT32, {3, 4}, 1), 1, false), name,
                      "v to be float32 [2, 4]"));
  EXPECT_TRUE(rejects(lux_tensor_attention(gpu, t, t, t, NAN, false), name, "finite scale"));
}

}  // namespace
}  // namespace lux::test
