#include <algorithm>
#include <numeric>

#include "attention/rope.cuh"
#include "attention/topk.cuh"
#include "case.hpp"

namespace lux::bench {
namespace {

template <class T>
Case topk_case(size_t batch, size_t n, size_t k) {
  const auto prepare = [=] {
    const Buffer<T> input = uniform<T>(batch * n), output(batch * k);
    const Buffer<int> indices(batch * k);
    const auto check = [=] {
      const std::vector<double> row = input.read((batch - 1) * n, n);
      std::vector<int> order(n);
      std::iota(order.begin(), order.end(), 0);
      std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return row[a] > row[b]; });
      const auto values = output.read((batch - 1) * k, k), places = indices.read((batch - 1) * k, k);
      for (size_t i = 0; i < k; ++i) {
        require_near(places[i], order[i], 0);
        require_near(values[i], row[order[i]], 0);
      }
    };
    return Trial{[=](cudaStream_t stream) {
                   hpc::attention::topk(input.data(), output.data(), indices.data(), batch, n, k, stream);
                 },
                 check};
  };
  return {"topk/" + std::string(kTypeName<T>) + '/' + std::to_string(batch) + 'x' + std::to_string(n) + "/k" +
              std::to_string(k),
          1.0 * batch * (n * sizeof(T) + k * (sizeof(T) + sizeof(int))), 0, prepare};
}

// Queries and keys together are `tokens` rows of `width`. The rotation is in place, so the check makes its
// own.
template <class T>
Case rope_case(size_t tokens, size_t width) {
  constexpr size_t kSeq = 2048, kDim = 128, kPairs = kDim / 2;
  const size_t count = tokens * width / 2;
  const auto prepare = [=] {
    const Buffer<T> query = uniform<T>(count), key = uniform<T>(count);
    const Buffer<float> cos = uniform<float>(kSeq * kPairs, 0.7F, 0.71F),
                        sin = uniform<float>(kSeq * kPairs, 0.7F, 0.71F);
    const auto queue = [=](cudaStream_t stream) {
      hpc::attention::apply_rope(query.data(), key.data(), tokens / kSeq, width / 2 / kDim, kSeq, kDim,
                                 cos.data(), sin.data(), stream);
    };
    const auto check = [=] {
      const size_t last = count - 1, angle = kSeq * kPairs - 1;
      const auto expected = [&](const Buffer<T>& x) {
        return x.at(last) * cos.at(angle) + x.at(last - kPairs) * sin.at(angle);
      };
      const double q = expected(query), k = expected(key), error = sizeof(T) == 4 ? 1e-6 : 0x1p-8;
      queue(nullptr);
      require_near(query.at(last), q, 1e-6 + error * std::abs(q));
      require_near(key.at(last), k, 1e-6 + error * std::abs(k));
    };
    return Trial{queue, check};
  };
  return {
      "apply_rope/" + std::string(kTypeName<T>) + '/' + std::to_string(tokens) + 'x' + std::to_string(width),
      4.0 * count * sizeof(T), 0, prepare};
}

template <class T>
void add_cases(std::vector<Case>& cases) {
  cases.insert(cases.end(),
               {topk_case<T>(16384, 256, 8), topk_case<T>(16384, 1024, 8), topk_case<T>(64, 131072, 50),
                topk_case<T>(1, 131072, 50), topk_case<T>(64, 131072, 1000), topk_case<T>(64, 131072, 131072),
                topk_case<T>(2047, 50257, 50), rope_case<T>(16384, 1024), rope_case<T>(16384, 4096),
                rope_case<T>(8192, 32768)});
}

const Registered<Case> registered{[](std::vector<Case>& cases) {
  add_cases<float>(cases);
  add_cases<__nv_bfloat16>(cases);
}};

}  // namespace
}  // namespace lux::bench
