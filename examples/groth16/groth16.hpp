// Groth16 on BN254.
//
// Over the domain, wire i's columns of A, B and C are the polynomials u[i], v[i] and w[i]. Z = X^n - 1
// vanishes on the domain, and k[i] = beta u[i] + alpha v[i] + w[i]. The keys hold their values at a secret
// point tau, as multiples of the generators.
#pragma once

#include "device.hpp"
#include "r1cs.hpp"
#include "stopwatch.hpp"

namespace groth16 {

struct VerifyingKey {
  G1 alpha;
  G2 beta, gamma, delta;
  std::vector<G1> inputs;  // k[i] / gamma, for the public wires
};

// It lives on the device. A proof's blinding factors r and s follow the witness as two more wires, and wire 0
// carries alpha and beta, so one MSM each gives the proof's A and B.
struct ProvingKey {
  Bases a;     // u[i], then delta
  Bases b_g2;  // v[i], then 0 and delta
  Bases b_g1;  // v[i]
  Bases k;     // k[i] / delta, for the private wires
  Bases h;     // tau^j Z / delta, for j below n - 1, in bit-reversed order
};

struct Keys {
  ProvingKey proving;
  VerifyingKey verifying;
};

struct Proof {
  G1 a;
  G2 b;
  G1 c;
};

// FOR DEMONSTRATION ONLY: this one process knows the secrets, with which it could prove anything. Real keys
// come from a ceremony of many parties.
Keys set_up(LuxGPU* gpu, const R1cs& circuit, Stopwatch& stopwatch);

// What all the proofs of one key share. It makes one at a time.
class Prover {
 public:
  Prover(LuxGPU* gpu, const R1cs& circuit, const ProvingKey& key);

  // It does not check the witness: a wrong one gives a proof that fails.
  Proof prove(std::span<const Fr> witness, Stopwatch& stopwatch);

 private:
  void upload_rows(std::span<const Fr> witness);
  LuxBuffer quotient();
  template <class Point>
  Point sum(const Bases& bases, const LuxBuffer& factors) const;

  LuxGPU* gpu_;
  const R1cs& circuit_;
  const ProvingKey& key_;
  size_t n_;
  Plan interpolate_, to_coset_, from_coset_;
  Fr inverse_of_z_;  // on the coset, where Z is constant
  Buffer wires_, columns_, host_rows_;
  Stream row_stream_;
};

class Verifier {
 public:
  Verifier(LuxGPU* gpu, const VerifyingKey& key);

  // `inputs` are the public wires after wire 0. A proof with a bad point is false.
  bool accepts(std::span<const Fr> inputs, const Proof& proof) const;

 private:
  LuxGPU* gpu_;
  const VerifyingKey& key_;
  std::array<G2, 3> negated_{};  // beta, gamma and delta
};

}  // namespace groth16
