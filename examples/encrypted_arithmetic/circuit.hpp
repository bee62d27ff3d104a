// Records sums and table look-ups, and runs all the look-ups of one depth as a batch.
#pragma once

#include <lux/gpu/fhe/server.h>

#include <array>
#include <functional>
#include <map>

#include "protocol.hpp"

// A weighted sum of ciphertexts, which costs nothing until it is looked up.
struct Sum {
  std::map<uint32_t, int32_t> weights;  // by ciphertext
  unsigned most = 0;                    // the largest message that it may hold
};

Sum operator+(Sum a, const Sum& b);
Sum operator*(unsigned factor, Sum a);

class Circuit {
 public:
  static constexpr unsigned kMessages = kBase * kBase;

  // The next of the ciphertexts that run() will get. They come before any look-up.
  Sum input(unsigned most);
  // One bootstrap. Throws if the message could reach the padding bit, or the noise pass the set's budget.
  Sum look_up(const Sum& sum, const std::function<unsigned(unsigned)>& function);

  size_t bootstraps() const { return nodes_.size() - inputs_; }
  size_t depth() const;

  // The ciphertexts stay on the device from the first step to the last.
  Words run(LuxGPU* gpu, const LuxFheKeys* keys, const Words& inputs, const std::vector<Sum>& outputs) const;

 private:
  using Function = std::array<uint8_t, kMessages>;
  struct Node {
    Sum sum;
    uint32_t table, depth;
  };

  Words tables() const;

  std::vector<Node> nodes_;
  size_t inputs_ = 0;
  std::map<Function, uint32_t> functions_;  // each with the index of its table
};
