// The PTX form of the Montgomery Field, and Quadratic over it.
#define LUX_SMALL_CODE
#include <cuda_runtime.h>

#include "math/curve/bls12_381.hpp"
#include "math/curve/bn254.hpp"
#include "math/curve/ed25519.hpp"
#include "math/curve/secp256k1.hpp"
#include "math/field/montgomery.hpp"
#include "support/field_cases.hpp"
#include "support/target.hpp"

namespace lux::test {
namespace {

template <class F>
struct Case {
  typename F::Integer x, y;
  FieldResults<F> field;
  MontgomeryResults<F> montgomery;
};

template <class F>
__global__ void field_kernel(Case<F>* cases) {
  Case<F>& own = cases[blockIdx.x];
  own.field = field_results<F>(own.x, own.y);
  own.montgomery = montgomery_results<F>(own.x, own.y);
}

class CudaMontgomery : public OnTarget {
 protected:
  template <class Prime>
  void exercise() {
    using F = math::MontgomeryField<Prime, uint32_t>;
    using Integer = typename F::Integer;
    const Number p = number_of(Prime::kModulus);
    const auto pairs = field_operands(p, 500);
    std::vector<Case<F>> cases;
    for (const auto& [a, b] : pairs)
      cases.push_back({a.template limbs<Integer>(), b.template limbs<Integer>(), {}, {}});
    const LuxBuffer buffer = upload(LUX_MEMORY_DEVICE, cases.data(), cases.size() * sizeof cases[0]);
    field_kernel<<<cases.size(), 1>>>(static_cast<Case<F>*>(buffer.data));
    ASSERT_EQ(cudaDeviceSynchronize(), cudaSuccess);
    const Bytes bytes = download(buffer);
    const auto* done = reinterpret_cast<const Case<F>*>(bytes.data());
    for (size_t i = 0; i < pairs.size() && !HasFatalFailure(); ++i) {
      expect_field_results(p, pairs[i][0], pairs[i][1], done[i].field);
      expect_montgomery_results(p, pairs[i][0], pairs[i][1], done[i].montgomery);
    }
  }
};
LUX_ON_CUDA(CudaMontgomery);

TEST_P(CudaMontgomery, Bn254Base) { exercise<math::Bn254::Base>(); }
TEST_P(CudaMontgomery, Bn254Scalar) { exercise<math::Bn254::Scalar>(); }
TEST_P(CudaMontgomery, Bls12381Base) { exercise<math::Bls12381::Base>(); }
TEST_P(CudaMontgomery, Bls12381Scalar) { exercise<math::Bls12381::Scalar>(); }
TEST_P(CudaMontgomery, Secp256k1Base) { exercise<math::Secp256k1::Base>(); }
TEST_P(CudaMontgomery, Ed25519Base) { exercise<math::Ed25519::Base>(); }

}  // namespace
}  // namespace lux::test
