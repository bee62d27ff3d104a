#include "circuit.hpp"

#include <random>

namespace groth16 {
namespace {

constexpr uint32_t kOne = 0, kPlaintext = 1, kCiphertext = 2, kKey = 3, kPublicWires = 3;

// Each constraint of the cipher is a step, whose product is a new wire.
uint32_t wire_of(size_t step, size_t steps) {
  return step + 1 == steps ? kCiphertext : static_cast<uint32_t>(kKey + 1 + step);
}

}  // namespace

R1cs cipher_circuit(size_t constraints) {
  const size_t steps = constraints - kPublicWires;
  R1cs circuit;
  circuit.wires = kKey + steps;
  circuit.public_wires = kPublicWires;

  std::mt19937_64 random(1);
  uint32_t x = kPlaintext, last = x;
  for (size_t step = 0; step < steps; ++step) {
    if (step % 3 == 0) {
      x = last;
      circuit.coefficients.emplace_back(Fr::Words{random(), random(), random(), random() >> 3});
    }
    const Term constant{kOne, static_cast<uint32_t>(step / 3 + 1)};
    const std::initializer_list<Term> keyed{{x}, {kKey}, constant}, previous{Term{last}};
    circuit.a.add_row(step % 3 == 0 ? keyed : previous);
    circuit.b.add_row(step % 3 == 1 ? previous : keyed);
    last = wire_of(step, steps);
    circuit.c.add_row({{last}});
  }

  // wire * 0 = 0. It makes the public wires' polynomials independent, without which a proof need not bind
  // them.
  for (uint32_t wire = 0; wire < kPublicWires; ++wire) {
    circuit.a.add_row({{wire}});
    circuit.b.add_row({});
    circuit.c.add_row({});
  }
  return circuit;
}

std::vector<Fr> cipher_witness(const R1cs& circuit, const Fr& key, const Fr& plaintext) {
  const size_t steps = circuit.constraints() - kPublicWires;
  std::vector<Fr> witness(circuit.wires);
  witness[kOne] = Fr(1);
  witness[kPlaintext] = plaintext;
  witness[kKey] = key;
  Fr keyed, last = plaintext;
  for (size_t step = 0; step < steps; ++step) {
    if (step % 3 == 0) last = keyed = last + key + circuit.coefficients[step / 3 + 1];
    witness[wire_of(step, steps)] = last = last * (step % 3 == 2 ? keyed : last);
  }
  return witness;
}

}  // namespace groth16
