// Signatures to time ecrecover on, for this library and its peer.
#pragma once

#include <lux/gpu/signature.h>

#include <algorithm>
#include <cstring>
#include <random>
#include <vector>

#include "handles.hpp"

namespace lux::cli {

inline constexpr size_t kPeerSignatureCounts[] = {1, 64, 1024};

// Random, valid and all different. Any s and digest make a signature with an r that is some point's x.
class SignatureBatch {
 public:
  explicit SignatureBatch(size_t count) : inputs(count), outputs(count) {
    const std::shared_ptr<LuxGPU> cpu(lux_gpu_create_with_backend(LUX_BACKEND_CPU), lux_gpu_destroy);
    std::mt19937_64 random(count);
    const auto fill = [&](uint8_t (&value)[32]) {
      const uint64_t words[] = {random(), random(), random(), random()};
      std::memcpy(value, words, sizeof value);
    };
    for (LuxEcrecoverInput& input : inputs) {
      fill(input.s);
      fill(input.msg_hash);
      input.v = random() % 2;
    }
    // The expected addresses come from the CPU, one signature to a call, which uses no lanes.
    expected_.resize(std::min(count, kChecked));
    for (size_t i = 0; i < expected_.size(); ++i) {
      while (expected_[i].valid == 0) {
        fill(inputs[place(i)].r);
        lux::cli::check(cpu.get(), lux_gpu_ecrecover_batch(cpu.get(), &inputs[place(i)], &expected_[i], 1));
      }
    }
    for (size_t i = 0, source = 0; i < count; ++i) {
      if (source + 1 < expected_.size() && i == place(source + 1)) ++source;
      std::memmove(inputs[i].r, inputs[place(source)].r, sizeof inputs[i].r);
    }
  }

  // That all outputs are valid, and evenly spread ones right. Then it spoils them.
  void check() {
    bool right =
        std::ranges::all_of(outputs, [](const LuxEcrecoverOutput& output) { return output.valid == 1; });
    for (size_t i = 0; i < expected_.size(); ++i) {
      right = right && std::memcmp(&outputs[place(i)], &expected_[i], sizeof expected_[i]) == 0;
    }
    if (!right) throw std::runtime_error("an address is wrong");
    std::ranges::fill(outputs, LuxEcrecoverOutput{});
  }

  std::vector<LuxEcrecoverInput> inputs;
  std::vector<LuxEcrecoverOutput> outputs;

 private:
  static constexpr size_t kChecked = 2047;

  size_t place(size_t checked) const { return checked * inputs.size() / expected_.size(); }

  std::vector<LuxEcrecoverOutput> expected_;
};

}  // namespace lux::cli
