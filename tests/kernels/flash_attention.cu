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

constexpr int kLanes = 32;

// One row in float64, by a warp. A weight may be off by the error of its score, by `relative`, and by `least`
// of the greatest weight.
template <class T>
__global__ void exact_row(Sizes sizes, double scale, const T* q, const T* k, const T* v, const int* seen,
                          double relative, double least, double* expected, double* bounds) {
  const size_t row = blockIdx.x, dim = sizes.dim;
  const size_t first =
      row / sizes.queries / (sizes.heads / sizes.key_heads) * (sizes.keys + sizes.spare) * dim;
  const auto each_column = [&](const auto& body) {
#pragma unroll
    for (int i = 0; i < kMaxHeadDim / kLanes; ++i) {
      if (i * kLanes + threadIdx.x < dim) body(i, i * kLanes + threadIdx.x);
    }
  };
  const auto products = [&](int key, const auto& form) {
    double sum = 0;
    each_column(
        [&](int, int d) { sum += form(scale * float(q[row * dim + d]) * float(k[first + key * dim + d])); });
    for (int lanes = 1; lanes < kLanes; lanes *= 2) sum += __shfl_xor_sync(~0U, sum, lanes);
    return sum;
  };
  const auto score = [&](int key) { return products(key, [](double x) { return x; }); };
  double peak = -kInfinity, reach = 0, total = 0;
  for (int key = 0; key < seen[row]; ++key) {
    peak = fmax(peak, score(key)), reach = fmax(reach, products(key, [](double x) { return fabs(x); }));
  }
  double sums[kMaxHeadDim / kLanes] = {}, errors[kMaxHeadDim / kLanes] = {};
  for (int key = 0; key < seen[row]; ++key) {
    const double weight = exp(score(key) - peak), error = weight * (relative + 1e-6 + 2e-7 * reach) + least;
    total += weight;
    each_column([&](int i, int d) {
      const double value = float(v[first + key * dim + d]);
      sums[i] += weight * value, errors[i] += error * fabs(value);
    });
  }
  if (seen[row] <= 0) total = 1;
  each_column([&](int i, int d) {
    expected[row * dim + d] = sums[i] / total, bounds[row * dim + d] = errors[i] / total;
  });
}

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

  // Sets each element of `array`, which is q, k or v, to value(old value, key, column).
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

  // Checks every row. Unless the weights are exact, they are off by their rounding to a 16-bit T.
  testing::AssertionResult is_right(const std::vector<T>& out, bool exact_weights = false) const {
    const bool rounded = hpc::Float16<T> && !exact_weights;
    std::vector<int> seen(q.size() / dim);
    for (size_t row = 0; row < seen.size(); ++row)
      seen[row] = length(row / queries / heads) - (causal ? queries - 1 - int(row % queries) : 0);
    const DeviceArray<T> on_q(q), on_k(k), on_v(v);
    const DeviceArray<int> on_seen(seen);
    const DeviceArray<double> expected(q.size()), bounds(q.size());
    exact_row<<<seen.size(), kLanes>>>(*this, scale, on_q.data(), on_k.data(), on_v.data(), on_seen.data(),
                                       rounded ? rounding<T>(1) : 0, rounded ? rounding<T>(0) : 0,
                                       expected.data(), bounds.data());
    const std::vector<double> bound = bounds.values();
    return rounded_within(out, expected.values(), [&](size_t i) { return bound[i]; })
           << ", in " << batch << 'x' << heads << '/' << key_heads << 'x' << queries << '/' << keys << 'x'
           << dim << (causal ? ", causal" : "");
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
    for (const int dim : {40, 64, 128, 256}) {
      for (const auto [queries, keys] : {std::pair{1, 1},
                                         {2, 5},
                                         {5, 2},
                                         {17, 17},
                                         {64, 129},
                                         {65, 128},
                                         {961, 1024},
                                         {127, 127},
                                         {129, 64},
                                         {193, 385},
                                         {700, 90},
                                         {513, 513}}) {
        Inputs<TypeParam> in({2, 6, queries % 2 == 0 ? 6 : 2, queries, keys, dim, causal});
        EXPECT_TRUE(in.works());
        in.lengths = {keys, keys};  // which takes the kernel for any GPU
        EXPECT_TRUE(in.works());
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

TYPED_TEST(FlashAttention, DoesWithoutWorkingMemoryIfThatIsShort) {
  struct NoMemory : hpc::Allocator {
    void* allocate(size_t, cudaStream_t) const override { throw hpc::OutOfMemory("none"); }
  };
  Inputs<TypeParam> tall({1, 1, 1, 200000, 250, 63, false});
  EXPECT_TRUE(tall.is_right(tall.run(0, NoMemory{})));
  for (const Sizes sizes : {Sizes{1, 4, 2, 1, 3000, 64, false}, {1, 1, 1, 70, 3000, 64, true}}) {
    Inputs<TypeParam> few(sizes);
    EXPECT_TRUE(few.is_right(few.run(0, NoMemory{})));
  }
}

// The peak moves by far more than a weight can hold, in either direction, and ends very high or very low. The
// many rows keep the keys in one part. Eighths make the dot products exact, since no float32 sum keeps to the
// bound where one product makes up nearly all of it.
TYPED_TEST(FlashAttention, VeryLargeScores) {
  for (const int dim : {32, 128}) {
    for (const float scale : {0.02F, -0.02F, 0.3F, -0.3F, 30.0F, -30.0F}) {
      Inputs<TypeParam> in({1, 1, 1, 34000, 700, dim, false});
      in.scale = scale;
      const auto eighths = [](float old) { return std::round(8 * old) / 8; };
      in.change(in.q, [&](float old, int, int column) { return column == 0 ? 16 : eighths(old); });
      in.change(in.k,
                [&](float old, int key, int column) { return column == 0 ? key / 4.0F : eighths(old); });
      EXPECT_TRUE(in.works()) << "scale " << scale;
      in.lengths = {in.keys};
      EXPECT_TRUE(in.works()) << "scale " << scale << ", in the kernel for any GPU";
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
      EXPECT_TRUE(in.works());
    }
  }
  Inputs<TypeParam> in({1, 1, 1, 40, 2, 64, true});
  std::ranges::fill(in.v, static_cast<TypeParam>(kNan));
  EXPECT_TRUE(in.works());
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
