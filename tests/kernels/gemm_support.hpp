// A product on the device beside its float64 reference, for the tests of gemm and fp8_gemm.
#pragma once

#include <cmath>

#include "kernels/gemm/problem.cuh"
#include "kernels/support.hpp"

namespace lux::test {

struct Sides {
  int m, n, k;
};

inline std::ostream& operator<<(std::ostream& out, Sides s) { return out << s.m << 'x' << s.n << 'x' << s.k; }

struct ExactProduct {
  std::vector<double> sums, magnitudes;  // the second sums the products' absolute values
};

ExactProduct exact_product(const std::vector<double>& a, const std::vector<double>& b, Sides sides);

template <class T>
using Multiply = std::function<void(const hpc::detail::Problem<T>&, cudaStream_t)>;

template <class T>
struct Factors {
  Sides sides;
  std::vector<T> a, b, c;

  // Random, over int8's whole range or in [-1, 1].
  explicit Factors(Sides s)
      : sides(s), a(random(s.m, s.k, 1)), b(random(s.k, s.n, 2)), c(random(s.m, s.n, 3)) {}

  ExactProduct exact() const { return exact_product(widened(a), widened(b), sides); }

  // Each matrix starts `offset` elements past an aligned address.
  std::vector<T> result(const Multiply<T>& multiply, float alpha = 1, float beta = 0,
                        size_t offset = 0) const {
    const DeviceArray<T> left(a, offset), right(b, offset), out(c, offset, kGuard);
    run_in_graph([&](cudaStream_t stream) {
      multiply({left.data(), right.data(), {out.data(), sides.m, sides.n, alpha, beta}, sides.k}, stream);
    });
    return out.values();
  }

 private:
  static std::vector<T> random(size_t rows, size_t columns, uint64_t seed) {
    return hpc::Float<T> ? uniform<T>(rows * columns, seed)
                         : uniform<T>(rows * columns, seed, -128.9F, 127.9F);
  }
};

}  // namespace lux::test
