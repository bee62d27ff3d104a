#include <cmath>
#include <numeric>

#include "attention/rope.cuh"
#include "attention/topk.cuh"
#include "kernels/support.hpp"

namespace lux::test {
namespace {

using namespace hpc::attention;

constexpr float kInfinity = std::numeric_limits<float>::infinity();

template <class T>
class Attention : public OnGpu {};
TYPED_TEST_SUITE(Attention, Floats);

// Each row's indices, in the order of top-k.
std::vector<int> best_indices(const std::vector<double>& values, int n) {
  std::vector<int> best, order(n);
  for (const double* row = values.data(); row < values.data() + values.size(); row += n) {
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](int a, int b) {
      return std::isnan(row[a]) ? !std::isnan(row[b]) : row[a] > row[b];
    });
    best.insert(best.end(), order.begin(), order.end());
  }
  return best;
}

// Checks each k up to n. The values must have the input's very bits.
template <class T>
void check_topk(const std::vector<T>& values, int n, std::initializer_list<int> ks, size_t offset = 0) {
  const size_t batch = values.size() / n;
  const DeviceArray<T> input(values, offset);
  const std::vector<int> order = best_indices(widened(values), n);
  for (const int k : ks) {
    if (k > n) continue;
    const DeviceArray<T> output(batch * k, offset, kGuard);
    const DeviceArray<int> indices(batch * k, offset, kGuard);
    run_in_graph(
        [&](cudaStream_t stream) { topk(input.data(), output.data(), indices.data(), batch, n, k, stream); });
    const std::vector<T> got = output.values();
    const std::vector<int> places = indices.values();
    for (size_t i = 0; i < got.size(); ++i) {
      const size_t row = i / k * n;
      ASSERT_EQ(places[i], order[row + i % k]) << "at " << i << " for n " << n << " and k " << k;
      ASSERT_EQ(memcmp(&got[i], &values[row + places[i]], sizeof(T)), 0) << "at " << i;
    }
  }
}

TYPED_TEST(Attention, TopkForAnyLengthAndK) {
  for (const int n : {1, 7, 64, 255, 256, 257, 1024, 1025, 2048, 2049, 8192, 8193, 50257}) {
    check_topk(uniform<TypeParam>((n < 2000 ? 5 : 2) * n, n), n, {1, 8, 32, 50, 64, 65, 300, 2048, 2049, n},
               n % 3);
  }
}

TYPED_TEST(Attention, TopkOfRowsThatDefeatTheFirstCut) {
  for (const int n : {200, 1000, 2000, 20000}) {
    std::vector<TypeParam> values = uniform<TypeParam>(8 * n, n);
    for (int i = 0; i < n; ++i) {
      const float random = values[i];
      const float specials[] = {NAN, -NAN, kInfinity, -kInfinity, 0.0F, -0.0F, 1e-40F, -1};
      const float rows[] = {static_cast<float>(i),
                            static_cast<float>(-i),
                            -kInfinity,
                            i % 97 == 96 ? random : -kInfinity,
                            i % 1024 < 40 ? random + 8 : random,  // The best all belong to a few threads.
                            std::round(random) * 0.0F,
                            specials[static_cast<int>((random + 1) * 64) % 8],
                            NAN};
      for (int row = 0; row < 8; ++row) values[row * n + i] = rows[row];
    }
    check_topk(values, n, {1, 8, 50, 500, 3000});
  }
}

TYPED_TEST(Attention, TopkOfLargeArrays) {
  check_topk(uniform<TypeParam>(70001 * 9, 1), 9, {2});
  check_topk(uniform<TypeParam>(300007, 2), 300007, {50, 2000, 5000});
}

TYPED_TEST(Attention, RopeForAnyShape) {
  using T = TypeParam;
  struct Sizes {
    int batch, heads, seq, dim;
  };
  for (const Sizes s : {Sizes{1, 1, 1, 2}, {3, 1, 5, 6}, {2, 3, 33, 128}, {1, 5, 7, 82}, {1, 1, 70001, 2}}) {
    const size_t pairs = s.dim / 2, count = size_t{2} * s.batch * s.heads * s.seq * pairs;
    const std::vector<float> cos = uniform<float>(s.seq * pairs, 1), sin = uniform<float>(s.seq * pairs, 2);
    const auto rotated = [&](const DeviceArray<T>& result, const std::vector<T>& values) {
      std::vector<double> x = widened(values), expected(count);
      for (size_t i = 0; i < count; ++i) {
        const size_t angle = i / s.dim % s.seq * pairs + i % pairs;
        expected[i] = x[i] * cos[angle] + (i % s.dim < pairs ? -x[i + pairs] : x[i - pairs]) * sin[angle];
      }
      return rounded_within(result.values(), expected, [](size_t) { return 2e-7; }) << " for dim " << s.dim;
    };
    for (const size_t offset : {0, 1}) {
      const std::vector<T> q = uniform<T>(count, 3), k = uniform<T>(count, 4);
      const DeviceArray<T> query(q, offset, kGuard), key(k, 0, kGuard), input(q, offset),
          output(count, 0, kGuard);
      const DeviceArray<float> cos_cache(cos, offset), sin_cache(sin);
      run_in_graph([&](cudaStream_t stream) {
        apply_rope(query.data(), key.data(), s.batch, s.heads, s.seq, s.dim, cos_cache.data(),
                   sin_cache.data(), stream);
        rope(input.data(), output.data(), s.batch, s.heads, s.seq, s.dim, cos_cache.data(), sin_cache.data(),
             stream);
      });
      EXPECT_TRUE(rotated(query, q));
      EXPECT_TRUE(rotated(key, k));
      EXPECT_TRUE(rotated(output, q));
    }
  }
}

TEST(AttentionArguments, AreRefusedBeforeAnythingIsQueued) {
  float a = 0, b = 0;
  int index = 0;
  EXPECT_THROW(topk<float>(nullptr, &b, &index, 1, 1, 1), std::invalid_argument);
  EXPECT_THROW(topk(&a, &b, nullptr, 1, 1, 1), std::invalid_argument);
  EXPECT_THROW(topk(&a, &b, &index, 0, 1, 1), std::invalid_argument);
  EXPECT_THROW(topk(&a, &b, &index, 1, 4, 0), std::invalid_argument);
  EXPECT_THROW(topk(&a, &b, &index, 1, 4, 5), std::invalid_argument);
  EXPECT_THROW(topk(&a, &b, &index, 1, int64_t{1} << 31, 1), std::invalid_argument);
  EXPECT_THROW(apply_rope(&a, &b, 1, 1, 1, 3, &a, &a), std::invalid_argument);
  EXPECT_THROW(apply_rope(&a, &a, 1, 1, 1, 2, &b, &b), std::invalid_argument);
  EXPECT_THROW(apply_rope(&a, &b, 1, -1, 1, 2, &a, &a), std::invalid_argument);
  EXPECT_THROW(rope(&a, &b, 1, 1, 1, 2, &a, nullptr), std::invalid_argument);
}

}  // namespace
}  // namespace lux::test
