// A row is attention/type/BATCHxHEADSxQUERIESxDIM/kvHEADSxKEYS, and then /causal if it is. Decoding counts
// bytes.
#include "attention/flash_attention.cuh"

#include <numeric>

#include "case.hpp"

namespace lux::bench {
namespace {

struct Sizes {
  int batch, heads, queries, dim, key_heads = heads, keys = queries;
};

template <class T>
Case attention_case(Sizes s, bool causal) {
  const size_t dim = s.dim, head = s.keys * dim, count = dim * s.batch * s.heads * s.queries,
               key_count = head * s.batch * s.key_heads;
  const float scale = 1 / std::sqrt(static_cast<float>(dim));
  const auto prepare = [=] {
    const Buffer<T> q = uniform<T>(count), k = uniform<T>(key_count), v = uniform<T>(key_count), out(count);
    const auto queue = [=](cudaStream_t stream) {
      hpc::attention::flash_attention_forward(
          q.data(), k.data(), v.data(), out.data(),
          {s.batch, s.heads, s.queries, s.dim, scale, causal, s.key_heads, s.keys}, stream);
    };
    // The last query sees all keys of the last head.
    const auto check = [=] {
      const std::vector<double> query = q.read(count - dim, dim), keys = k.read(key_count - head, head),
                                values = v.read(key_count - head, head);
      double total = 0, sum = 0;
      for (size_t first = 0; first < head; first += dim) {
        const double weight =
            std::exp(scale * std::inner_product(query.begin(), query.end(), &keys[first], 0.0));
        total += weight, sum += weight * values[first + dim - 1];
      }
      require_near(out.at(count - 1), sum / total, (sizeof(T) == 4 ? 1e-5 : 0x1p-6) / std::sqrt(s.keys));
    };
    return Trial{queue, check};
  };
  const auto text = [](int number) { return 'x' + std::to_string(number); };
  const double seen = causal ? s.keys - s.queries / 2.0 : s.keys;
  return {"attention/" + std::string(kTypeName<T>) + '/' + std::to_string(s.batch) + text(s.heads) +
              text(s.queries) + text(s.dim) + "/kv" + std::to_string(s.key_heads) + text(s.keys) +
              (causal ? "/causal" : ""),
          2.0 * (count + key_count) * sizeof(T), s.queries > 16 ? 4 * seen * count : 0, prepare};
}

const Registered<Case> registered{[](std::vector<Case>& cases) {
  for (const bool causal : {false, true}) {
    for (const int dim : {32, 64, 80, 96, 100, 128, 192, 256})
      cases.push_back(attention_case<__half>({4, 16, 4096, dim}, causal));
    for (const Sizes sizes : {Sizes{1, 32, 2048, 128, 8},
                              {1, 16, 16384, 128},
                              {16, 12, 1024, 64},
                              {3, 20, 1357, 128},
                              {1, 8, 512, 64}})
      cases.push_back(attention_case<__nv_bfloat16>(sizes, causal));
    for (const Sizes sizes : {Sizes{2, 16, 2048, 64}, {2, 16, 2048, 128}, {4, 12, 777, 80}, {2, 8, 512, 64}})
      cases.push_back(attention_case<float>(sizes, causal));
  }
  for (const Sizes sizes : {Sizes{64, 12, 197, 64},
                            {128, 16, 128, 64},
                            {2, 8, 4096, 40, 8, 77},
                            {1, 8, 256, 128, 2, 32768},
                            {1, 32, 1, 128, 8, 1024},
                            {1, 32, 1, 128, 8, 32768},
                            {64, 32, 1, 128, 8, 4096},
                            {16, 32, 1, 64, 32, 2001},
                            {8, 8, 1, 256, 1, 8192},
                            {16, 64, 4, 128, 8, 8192}})
    cases.push_back(attention_case<__nv_bfloat16>(sizes, false));
  cases.push_back(attention_case<float>({8, 32, 1, 128, 32, 4096}, false));
}};

}  // namespace
}  // namespace lux::bench
