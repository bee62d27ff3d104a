// Blobs and point proofs to time and check the blob family on, for the setup of known_setup.hpp.
#pragma once

#include <lux/gpu/eth/blobs.h>

#include "bench/case.hpp"
#include "bench/known_setup.hpp"

namespace lux::cli::eth {

// call(out) must write `expected`.
template <class Call>
Workload expecting(LuxGPU* gpu, const Bytes& expected, const Call& call) {
  constexpr uint8_t kUnwritten = 0xAA;
  const auto out = std::make_shared<Bytes>(expected.size(), kUnwritten);
  return {[=] { check(gpu, call(view(*out))); },
          [=] {
            if (*out != expected) throw std::runtime_error("a result is wrong");
            std::ranges::fill(*out, kUnwritten);
          }};
}

// Below r.
inline Scalars random_scalars(size_t count, uint64_t seed) {
  std::mt19937_64 random(seed);
  Scalars scalars(count);
  for (Scalar& scalar : scalars) scalar = {random(), random(), random(), random() >> 2};
  return scalars;
}

inline Bytes as_elements(const Scalars& scalars) {
  Bytes bytes(scalars.size() * sizeof(Scalar));
  for (size_t i = 0; i < scalars.size(); ++i) {
    std::ranges::reverse_copy(std::bit_cast<std::array<uint8_t, sizeof(Scalar)>>(scalars[i]),
                              &bytes[i * sizeof(Scalar)]);
  }
  return bytes;
}

// True claims.
struct Openings {
  Bytes commitments, zs, ys, proofs;

  // For polynomials with the values `at_tau` at tau, and `at_z` at `z`.
  Openings(const Scalars& at_tau, const Scalars& z, const Scalars& at_z)
      : commitments(generator_multiples(LUX_GROUP_BLS12_381_G1, at_tau)),
        zs(as_elements(z)),
        ys(as_elements(at_z)) {
    const size_t count = z.size();
    Scalars rise(count), run(count, kTau);
    on_cpu(lux_field_sub, kField, view(at_tau), view(at_z), count, view(rise));
    on_cpu(lux_field_sub, kField, view(run), view(z), count, view(run));
    on_cpu(lux_field_invert, kField, plain(run), count, view(run));
    on_cpu(lux_field_mul, kField, view(rise), plain(run), count, view(rise));
    proofs = generator_multiples(LUX_GROUP_BLS12_381_G1, rise);
  }

  explicit Openings(size_t count)
      : Openings(random_scalars(count, 1), random_scalars(count, 2), random_scalars(count, 3)) {}
};

// Random blobs, each opened at a random point.
struct Blobs {
  Bytes bytes;
  Openings openings;

  explicit Blobs(size_t count) : Blobs(random_scalars(count * LUX_ETH_BLOB_ELEMENTS, 4), count) {}

 private:
  Blobs(const Scalars& values, size_t count)
      : bytes(as_elements(values)), openings(open(coefficients_of(values, LUX_NTT_BIT_REVERSED), count)) {}

  static Openings open(const Scalars& coefficients, size_t count) {
    const Scalars z = random_scalars(count, 5);
    Scalars at_tau(count), at_z(count);
    for (size_t i = 0; i < count; ++i) {
      const auto own = std::span(coefficients).subspan(i * LUX_ETH_BLOB_ELEMENTS, LUX_ETH_BLOB_ELEMENTS);
      on_cpu(lux_polynomial_evaluate, kField, view(own), own.size(), plain(kTau), view(at_tau[i]));
      on_cpu(lux_polynomial_evaluate, kField, view(own), own.size(), plain(z[i]), view(at_z[i]));
    }
    return {at_tau, z, at_z};
  }
};

}  // namespace lux::cli::eth
