// The fixture of the signature schemes: their calls on test cases, and the checks that all must pass.
#pragma once

#include <functional>

#include <lux/gpu/runs.h>
#include "support/target.hpp"

namespace lux::test {

struct Claim {
  Bytes key, message, signature;
  bool valid;
};
using Claims = std::vector<Claim>;

// Lengths of messages that, with `framing` bytes more, end around the first and second launches of a WebGPU
// hash.
inline std::vector<size_t> lengths_around_launches(size_t block_bytes, size_t framing) {
  std::vector<size_t> lengths;
  for (const size_t end : {256 * block_bytes, 512 * block_bytes}) {
    for (const size_t less : {0, 1, 2, 3, 9, 10, 17, 18}) lengths.push_back(end + 1 - framing - less);
  }
  return lengths;
}

// The arguments that all general calls have.
struct ClaimArguments {
  LuxGPU* gpu;
  LuxBuffer keys;
  size_t key_count;
  LuxStrings messages;
  LuxBuffer signatures;
  size_t count;
  LuxBuffer verdicts;
  LuxStream* stream;
};

// A general call, with its other arguments bound.
struct GeneralCall {
  const char* name;
  std::function<LuxError(const ClaimArguments&)> run;
};

// A call of lux/gpu.h.
struct PointerCall {
  const char* name;
  std::function<LuxError(LuxGPU*, const uint8_t* const* pubkeys, const uint8_t* const* messages,
                         const uint8_t* const* signatures, bool* results, size_t count)>
      run;
};

class OnClaims : public OnTarget {
 protected:
  // In one batch. Messages go with offsets if their lengths differ.
  void expect_verdicts(const GeneralCall& call, const Claims& claims);
  void expect_verdicts(const PointerCall& call, const Claims& claims);
  void expect_together_and_alone(const GeneralCall& call, const Claims& claims);

  // The claims in a random order, and on a GPU over and over.
  static Claims stretched(const Claims& claims, size_t least_bytes = size_t{13} << 20);

  // Memory kinds, alignment, batch sizes and orders, a shared key, refusals, threads and a small stack.
  // `claims` are some tens of valid and invalid ones. On a GPU they are repeated until they fill several
  // chunks.
  void expect_conformance(const GeneralCall& call, const Claims& claims);
  // NULL items and arrays, and a batch of several chunks.
  void expect_conformance(const PointerCall& call, const Claims& claims);

 private:
  // Every array lies one byte into a buffer of its memory, and the verdicts have a guard byte on each side.
  void expect_in_memory(const GeneralCall& call, const Claims& claims, LuxMemory inputs, LuxMemory offsets,
                        LuxMemory outputs);
  void expect_refusals(const GeneralCall& call, const Claims& claims);
};

}  // namespace lux::test
