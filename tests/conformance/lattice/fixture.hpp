#pragma once

#include "samples/mlkem.hpp"
#include "support/post_quantum.hpp"

namespace lux::test {

inline constexpr LuxMldsaSet kMldsaSets[] = {LUX_MLDSA_44, LUX_MLDSA_65, LUX_MLDSA_87};
inline constexpr LuxMlkemSet kMlkemSets[] = {LUX_MLKEM_512, LUX_MLKEM_768, LUX_MLKEM_1024};

class Mldsa : public OnPostQuantum {
 protected:
  static PointerCall spec_call() { return {"lux_gpu_mldsa_verify_batch", lux_gpu_mldsa_verify_batch}; }
};

using samples::Capsule;
using Capsules = std::vector<Capsule>;

// One part of each capsule, end to end.
inline Bytes column(const Capsules& capsules, Bytes Capsule::* part) {
  Bytes bytes;
  for (const Capsule& capsule : capsules) samples::append(bytes, {capsule.*part});
  return bytes;
}

class Mlkem : public OnTarget {
 protected:
  // On a GPU, enough for several of CUDA's chunks.
  static size_t many() { return backend() == LUX_BACKEND_CPU ? 75 : sized(4001, 67); }

  // Where a call's arrays lie. Each starts `shift` bytes into its buffer.
  struct Layout {
    LuxMemory inputs = LUX_MEMORY_HOST, outputs = LUX_MEMORY_HOST;
    size_t shift = 0;
    bool one_key = false;
  };

  struct Outcome {
    LuxError status;
    std::string message;
    Bytes secrets;
  };

  // They also check the bytes around the secrets.
  Outcome decapsulate(LuxMlkemSet set, const Capsules& capsules, const Layout& layout);
  Outcome decapsulate_by_pointers(const Capsules& capsules);

  void expect_secrets(const Outcome& outcome, const Capsules& capsules);
  void expect_secrets(LuxMlkemSet set, const Capsules& capsules, const Layout& layout);
  void expect_secrets(LuxMlkemSet set, const Capsules& capsules) { expect_secrets(set, capsules, {}); }
  // That the call was refused for the key at `index`, and zeroed its secrets.
  void expect_bad_key(const Outcome& outcome, const char* function, size_t index);
};

// The first seed for which `wanted` holds of the first `bytes` bytes from which entry (1, 1) of a matrix is
// sampled.
inline Bytes find_rho(size_t bytes, const std::function<bool(const Bytes&)>& wanted) {
  Random random(bytes);
  while (true) {
    Bytes rho = random_bytes(random, 32);
    if (wanted(samples::shake128({rho, Bytes{1, 1}}, bytes))) return rho;
  }
}

}  // namespace lux::test
