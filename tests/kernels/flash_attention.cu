#include "attention/flash_attention.cuh"

#include <cmath>

#include "kernels/support.hpp"

namespace lux::test {
namespace {

using namespace hpc::attention;

constexpr float kInfinity = std::numeric_limits<float>::infinity(),
                kNan = std::numeric_limits<float>::quiet_NaN();

template <class T>
class FlashAttention : public OnGpu {};
TYPED_TEST_SUITE(FlashAttention, Floats);

struct Sizes {
  int batch, heads, key_heads, queries, keys, dim;
  bool causal;
  int spare = 0;  // rows of each head of keys, beyond those in use
};

// Scores are spread over several units, so that a few keys dominate each row.
template <class T>
struct Inputs : Sizes {
  explicit Inputs(Sizes sizes) : Sizes(sizes) {}

  int capacity = keys + spare;
  float scale = 6 / std::sqrt(static_cast<float>(dim));
  std::vector<T> q = uniform<T>(size_t{1} * batch * heads * queries * dim, 1);
  std::vector<T> k = uniform<T>(size_t{1} * batch * key_heads * capacity * dim, 2),
                 v = uniform<T>(k.size(), 3);
  std::vector<int> lengths;  // if any, for kv_lens

  int length(size_t item) const { return lengths.empty() ? keys : std::clamp(lengths[item], 0, keys); }

  // Sets each element of `array`, which is k or v, to value(old value, key, column).
  void change(std::vector<T>& array, const auto& value) const {
    for (size_t i = 0; i < array.size(); ++i)
      array[i] = static_cast<T>(value(static_cast<float>(array[i]), int(i / dim % capacity), int(i % dim)));
  }

  // The rows that are not in use hold NaN.
  std::vector<T> run(size_t offset = 0, const hpc::Allocator& allocator = {}) {
    for (size_t row = 0; row < k.size() / dim; ++row) {
      if (int(row % capacity) < length(row / capacity / key_heads)) continue;
      for (std::vector<T>* array : {&k, &v}) std::fill_n(&(*array)[row * dim], dim, static_cast<T>(kNan));
    }
    const DeviceArray<T> on_q(q, offset), on_k(k, offset), on_v(v, offset), out(q.size(), offset, kGuard);
    const DeviceArray<int> on_lengths(lengths.empty() ? std::vector{0} : lengths);
    const FlashAttnConfig config{
        batch,  heads,     queries, dim,      scale,
        causal, key_heads, keys,    capacity, lengths.empty() ? nullptr : on_lengths.data()};
    run_in_graph([&](cudaStream_t stream) {
      flash_attention_forward(on_q.data(), on_k.data(), on_v.data(), out.data(), config, stream, allocator);
    });
    return out.values();
  }

  // A weight may be off by the error of its score, and by `weight_error` from rounding it to T.
  testing::AssertionResult row_is_right(const std::vector<T>& out, size_t row, double weight_error) const {
    const size_t head = row / queries, first = head / (heads / key_heads) * capacity * dim;
    const int seen = length(head / heads) - (causal ? queries - 1 - int(row % queries) : 0);
    const std::vector<double> query(&q[row * dim], &q[row * dim] + dim);
    std::vector<double> scores(std::max(seen, 0)), expected(dim), magnitudes(dim);
    double peak = -kInfinity, reach = 0, total = 0;
    for (int key = 0; key < seen; ++key) {
      double magnitude = 0;
      for (int d = 0; d < dim; ++d) {
        const double product = scale * query[d] * static_cast<double>(k[first + size_t{1} * key * dim + d]);
        scores[key] += product, magnitude += std::abs(product);
      }
      peak = std::max(peak, scores[key]), reach = std::max(reach, magnitude);
    }
    for (const double score : scores) total += std::exp(score - peak);
    for (int key = 0; key < seen; ++key) {
      const double weight = std::exp(scores[key] - peak) / total;
      for (int d = 0; d < dim; ++d) {
        const double term = weight * static_cast<double>(v[first + size_t{1} * key * dim + d]);
        expected[d] += term, magnitudes[d] += std::abs(term);
      }
    }
    return rounded_within(std::vector<T>(&out[row * dim], &out[row * dim] + dim), expected,
                          [&](size_t d) { return magnitudes[d] * (weight_error + 1e-6 + 2e-7 * reach); })
           << ", in row " << row << " of " << batch << 'x' << heads << '/' << key_heads << 'x' << queries
           << '/' << keys << 'x' << dim << (causal ? ", causal" : "");
  }

  // Checks all rows, or as many as time allows, spread evenly.
  testing::AssertionResult is_right(const std::vector<T>& out, bool exact_weights = false) const {
    const double weight_error = hpc::Float16<T> && !exact_weights ? rounding<T>(1) : 0;
    const size_t rows = q.size() / dim, samples = std::clamp<size_t>(500'000 / keys / dim, 8, 1 << 16);
    for (size_t i = 0, count = std::min(rows, samples); i < count; ++i) {
      const size_t row = i * (rows - 1) / std::max<size_t>(count - 1, 1);
      if (auto result = row_is_right(out, row, weight_error); !result) return result;
    }
    for (size_t i = 0; i < out.size(); ++i) {
      if (!(std::abs(static_cast<float>(out[i])) <= 1.01F))
        return testing::AssertionFailure() << "element " << i << " is beyond all values";
    }
    return testing::AssertionSuccess();
  }

  testing::AssertionResult works(size_t offset = 0) { return is_right(run(offset)); }
};

TYPED_TEST(FlashAttention, SmallShapes) {
  for (const int dim : {32, 33, 64, 80, 96, 128, 192, 256}) {
    EXPECT_TRUE(Inputs<TypeParam>({1, 2, 1, 200, 300, dim, dim % 64 == 0}).works());
    EXPECT_TRUE(Inputs<TypeParam>({1, 4, 2, 1, 700, dim, false, 3}).works());
  }
  EXPECT_TRUE(Inputs<TypeParam>({1, 1, 1, 70, 3000, 64, true}).works());
  EXPECT_TRUE(Inputs<TypeParam>({3, 100, 100, 20, 130, 32, true}).works());
  // The smallest that reach Hopper's kernels for long sequences, and for float.
  EXPECT_TRUE(Inputs<TypeParam>({1, 1, 1, 2048, 2048, 104, true}).works());
  for (const int dim : {63, 90}) EXPECT_TRUE(Inputs<TypeParam>({1, 2, 1, 900, 1801, dim, false, 2}).works(1));
  Inputs<TypeParam> ragged({3, 2, 1, 3, 400, 64, true, 10});
  ragged.lengths = {399, 0, 65};
  EXPECT_TRUE(ragged.works());
}

TYPED_TEST(FlashAttention, EveryHeadSize) {
  for (int dim = 1; dim <= kMaxHeadDim; ++dim) {
    EXPECT_TRUE(Inputs<TypeParam>({1, 1, 1, 19, 140, dim, dim % 3 == 0}).works());
  }
}

TYPED_TEST(FlashAttention, SmallAndLargeLengthsWithGroups) {
  for (const bool causal : {false, true}) {
    for (const int dim : {40, 128, 256}) {
      for (const auto [queries, keys] : {std::pair{1, 1},
                                         {2, 5},
                                         {5, 2},
                                         {17, 17},
                                         {64, 129},
                                         {127, 127},
                                         {129, 64},
                                         {193, 385},
                                         {700, 90},
                                         {513, 513}}) {
        EXPECT_TRUE(Inputs<TypeParam>({2, 6, queries % 2 == 0 ? 6 : 2, queries, keys, dim, causal}).works());
      }
    }
  }
}

TYPED_TEST(FlashAttention, LargeShapes) {
  for (const Sizes sizes : {Sizes{1, 16, 16, 4096, 4096, 64, false},
                            {1, 24, 4, 4099, 4099, 128, true},
                            {2, 9, 3, 1500, 2100, 256, true},
                            {3, 20, 20, 1000, 1000, 72, true},
                            {70000, 1, 1, 3, 2, 32, true},
                            {1, 1, 1, 300, 40001, 96, true},
                            {1, 3, 1, 2050, 2100, 104, false}}) {
    EXPECT_TRUE(Inputs<TypeParam>(sizes).works());
  }
}

// With equal scores, column d is the share of a row's keys whose number is d modulo dim, so one key too many
// or too few shows.
TYPED_TEST(FlashAttention, EachRowSeesExactlyItsKeys) {
  for (const Sizes sizes : {Sizes{1, 1, 1, 2, 5, 32, true},
                            {1, 1, 1, 5, 2, 32, true},
                            {1, 2, 1, 390, 400, 64, true},
                            {1, 8, 2, 23, 1100, 128, true, 9},
                            {2, 8, 2, 3, 5000, 128, true},
                            {1, 1, 1, 1, 9001, 256, false},
                            {1, 1, 1, 2400, 2300, 128, true}}) {
    Inputs<TypeParam> in(sizes);
    in.scale = 0;
    in.change(in.v, [&](float, int key, int column) { return key % in.dim == column ? 1.0F : 0.0F; });
    EXPECT_TRUE(in.is_right(in.run(), true));
  }
}

TYPED_TEST(FlashAttention, DecodesFromLargeCaches) {
  for (const Sizes sizes : {Sizes{1, 32, 8, 1, 4001, 128, true, 95},
                            {1, 8, 1, 1, 70000, 64, false},
                            {5, 12, 4, 4, 900, 100, true, 1},
                            {5, 8, 8, 1, 300, 256, false, 212},
                            {5, 4, 2, 150, 400, 128, true, 7}}) {
    Inputs<TypeParam> in(sizes);
    EXPECT_TRUE(in.works());
    in.lengths = {in.keys / 3, 0, 1, in.keys + 1000, -5};
    EXPECT_TRUE(in.works());
  }
}

TEST_F(OnGpu, FlashAttentionStreamsAVeryLargeCache) {
  EXPECT_TRUE(Inputs<__half>({3, 8, 2, 2, 44001, 128, true, 31}).works());
}

TYPED_TEST(FlashAttention, OddAddresses) {
  for (const Sizes sizes :
       {Sizes{2, 4, 2, 150, 170, 64, true}, {1, 2, 2, 99, 99, 77, false, 5}, {1, 4, 1, 2, 2000, 128, true}})
    EXPECT_TRUE(Inputs<TypeParam>(sizes).works(1));
}

TYPED_TEST(FlashAttention, DoesWithoutCopiesIfMemoryIsShort) {
  struct NoMemory : hpc::Allocator {
    void* allocate(size_t, cudaStream_t) const override { throw hpc::OutOfMemory("none"); }
  };
  Inputs<TypeParam> tall({1, 1, 1, 200000, 250, 63, false});
  EXPECT_TRUE(tall.is_right(tall.run(0, NoMemory{})));
}

// The peak moves by far more than a weight can hold, in either direction, and ends very high or very low. The
// many rows keep the keys in one part.
TYPED_TEST(FlashAttention, VeryLargeScores) {
  for (const int dim : {32, 128}) {
    for (const float scale : {0.02F, -0.02F, 0.3F, -0.3F, 30.0F, -30.0F}) {
      Inputs<TypeParam> in({1, 1, 1, 34000, 700, dim, false});
      in.scale = scale;
      for (size_t i = 0; i < in.q.size(); i += dim) in.q[i] = 16.0F;
      in.change(in.k, [](float old, int key, int column) { return column == 0 ? key / 4.0F : old; });
      EXPECT_TRUE(in.works()) << "scale " << scale;
    }
  }
}

TYPED_TEST(FlashAttention, AKeyThatIsNotFiniteSpoilsOnlyTheRowsThatSeeIt) {
  for (const float bad : {kNan, kInfinity}) {
    for (const Sizes sizes :
         {Sizes{1, 1, 1, 600, 600, 64, true}, {1, 1, 1, 8, 104, 128, true}, {1, 64, 1, 400, 400, 64, true}}) {
      Inputs<TypeParam> in(sizes);
      std::ranges::fill(in.q, static_cast<TypeParam>(0.5F));
      in.change(in.k, [&](float old, int key, int column) { return key == 100 && column == 3 ? bad : old; });
      const std::vector<TypeParam> out = in.run();
      for (int row = 0; row < in.queries; ++row)
        ASSERT_TRUE(in.row_is_right(out, row, hpc::Float16<TypeParam> ? rounding<TypeParam>(1) : 0));
    }
  }
  Inputs<TypeParam> in({1, 1, 1, 40, 2, 64, true});
  std::ranges::fill(in.v, static_cast<TypeParam>(kNan));
  const std::vector<TypeParam> out = in.run();
  for (int row = 0; row < in.queries; ++row) EXPECT_TRUE(in.row_is_right(out, row, 0));
}

TYPED_TEST(FlashAttention, RefusesBadArguments) {
  const DeviceArray<TypeParam> array(1024);
  TypeParam* x = array.data();
  const FlashAttnConfig good{
      .batch_size = 1, .num_heads = 4, .seq_len = 2, .head_dim = 32, .scale = 1, .causal = true};
  using Config = FlashAttnConfig;
  for (const auto [field, value] : {std::pair{&Config::batch_size, 0},
                                    {&Config::batch_size, 1 << 30},
                                    {&Config::num_heads, -1},
                                    {&Config::seq_len, 0},
                                    {&Config::head_dim, 0},
                                    {&Config::head_dim, 257},
                                    {&Config::num_kv_heads, 3},
                                    {&Config::num_kv_heads, -2},
                                    {&Config::kv_len, -1},
                                    {&Config::kv_capacity, 1}}) {
    Config config = good;
    config.*field = value;
    EXPECT_THROW(flash_attention_forward(x, x, x, x + 512, config), std::invalid_argument) << value;
  }
  EXPECT_THROW(flash_attention_forward(x, x, x, x + 512, {1, 4, 2, 32, kNan, true}), std::invalid_argument);
  EXPECT_THROW(flash_attention_forward<TypeParam>(x, nullptr, x, x + 512, good), std::invalid_argument);
  EXPECT_THROW(flash_attention_forward<TypeParam>(x, x, x, nullptr, good), std::invalid_argument);
}

// Only the last head's values are not zero.
TEST_F(OnGpu, FlashAttentionOfVeryLargeArrays) {
  if (!has_free_gib(28)) GTEST_SKIP() << "it needs 28 GiB";
  constexpr size_t kCount = (size_t{1} << 32) + 16384;
  const DeviceArray<__half> zeros(kCount), values(kCount), out(kCount);
  CUDA_CHECK(cudaMemset(zeros.data(), 0, 2 * kCount));
  CUDA_CHECK(cudaMemset(values.data(), 0, 2 * kCount));
  for (const int seq : {16, 128}) {
    const size_t head = seq * 128;
    CUDA_CHECK(cudaMemset(values.data() + kCount - head, 0x3c, 2 * head));
    flash_attention_forward(zeros.data(), zeros.data(), values.data(), out.data(),
                            {int(kCount / head), 1, seq, 128, 1, false});
    EXPECT_EQ(float(out.at(kCount - head)), float(values.at(kCount - 1)));
    EXPECT_EQ(float(out.at(kCount - head - 1)), 0);
  }
}

}  // namespace
}  // namespace lux::test
