#include <lux/gpu/zk/poseidon.h>

#include <array>

#include "selftest/check.hpp"

namespace lux::cli {
namespace {

using Element = std::array<uint64_t, 4>;

template <class T>
LuxBuffer whole(const std::vector<T>& items) {
  return lux_host_buffer(items.data(), items.size() * sizeof(T));
}

// The tree over 1, 2, ..., 1000, whose root comes from big-integer arithmetic, and paths in it of which the
// last is claimed for another leaf. With device memory, AUTO does not move so small a tree to the CPU.
bool tree_is_right(LuxGPU* gpu) {
  constexpr uint32_t kDepth = 10;
  constexpr Element kRoot{0x36d5a8604b95f770, 0xadd13e970d6e9d75, 0xac226efd406622fc, 0x2e5790e1e5ddf268};
  std::vector<Element> leaves;
  while (leaves.size() < 1000) leaves.push_back({leaves.size() + 1});
  const Buffer tree =
      allocate(gpu, LUX_MEMORY_DEVICE, lux_merkle_nodes(leaves.size(), kDepth) * sizeof(Element));
  check(gpu, lux_merkle_build(gpu, whole(leaves), leaves.size(), kDepth, *tree, nullptr));

  const std::vector<uint64_t> indices{0, 1, 2, 3, 4, 5, 6, 7, 999};
  const Buffer paths = allocate(gpu, LUX_MEMORY_DEVICE, indices.size() * kDepth * sizeof(Element));
  check(gpu,
        lux_merkle_paths(gpu, *tree, leaves.size(), kDepth, whole(indices), indices.size(), *paths, nullptr));
  const std::vector<uint8_t> verdicts(indices.size());
  check(gpu, lux_merkle_verify(gpu, lux_host_buffer(&kRoot, sizeof kRoot), kDepth, whole(leaves),
                               whole(indices), *paths, indices.size(), whole(verdicts), nullptr));
  return verdicts == std::vector<uint8_t>{1, 1, 1, 1, 1, 1, 1, 1, 0};
}

const Registered<Check> registered{
    [](std::vector<Check>& checks) { checks.push_back({"poseidon2", tree_is_right}); }};

}  // namespace
}  // namespace lux::cli
