// The messages of a batch on the host, and which of them are equal.
#pragma once

#include <functional>
#include <string_view>

#include "api/steps.hpp"
#include "core/runs.hpp"

namespace lux::core::bls {

// The message with this index.
using Messages = std::function<std::string_view(size_t)>;

// The runs of `data`, which is copied if it lies on the device. `runs` must outlive the result.
Messages messages_of(const Steps& steps, const LuxBuffer& data, const Runs& runs);

struct DistinctMessages {
  DistinctMessages() = default;
  // Those among `count` from `first`. No choice of messages makes it take more than n log n comparisons.
  DistinctMessages(const Messages& messages, size_t first, size_t count);

  std::vector<uint32_t> number;    // for each message, which distinct one it is
  std::vector<uint32_t> in_order;  // the messages, by that number
  std::vector<char> data;
  Runs runs;
};

}  // namespace lux::core::bls
