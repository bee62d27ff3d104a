#include <lux/gpu/zk/poseidon.h>

#include <algorithm>
#include <array>
#include <bit>
#include <random>

#include "bench/case.hpp"

namespace lux::cli {
namespace {

using Element = std::array<uint64_t, 4>;
using Elements = std::vector<Element>;

LuxBuffer whole(const Elements& items) {
  return lux_host_buffer(items.data(), items.size() * sizeof(Element));
}

// Random leaves that repeat after kPeriod, as every level above them then does. So all of a large tree is
// known from few hashes, which the CPU takes one to a call, with no lanes.
class Forest {
 public:
  explicit Forest(size_t count) : leaves(count), parents(count / 2) {
    std::mt19937_64 random(count);
    for (size_t i = 0; i < count; ++i) {
      leaves[i] = i < kPeriod ? Element{random(), random(), random(), random() >> 3} : leaves[i - kPeriod];
    }
    Elements period = above({leaves.data(), leaves.data() + std::min(count, kPeriod)}, count / 2);
    for (size_t i = 0; i < parents.size(); ++i) parents[i] = period[i % kPeriod];
    for (size_t size = count / 4; size != 0; size /= 2) period = above(period, size);
    root = period;
  }

  Elements leaves, parents, root;

 private:
  static constexpr size_t kPeriod = 1021;

  Elements above(const Elements& period, size_t size) const {
    Elements next(std::min(size, kPeriod));
    for (size_t i = 0; i < next.size(); ++i) {
      const Element pair[] = {period[2 * i % kPeriod], period[(2 * i + 1) % kPeriod]};
      check(cpu_.get(), lux_poseidon2_hash(cpu_.get(), pair[0].data(), next[i].data(), 2, 1));
    }
    return next;
  }

  std::shared_ptr<LuxGPU> cpu_{lux_gpu_create_with_backend(LUX_BACKEND_CPU), lux_gpu_destroy};
};

// What a row makes of the leaves.
enum class Output : uint8_t { kParents, kRoot, kTree };

Workload prepare(LuxGPU* gpu, Output output, size_t count, bool resident) {
  const auto forest = std::make_shared<Forest>(count);
  const uint32_t depth = std::bit_width(count - 1);
  const std::shared_ptr<Elements> expected(forest,
                                           output == Output::kParents ? &forest->parents : &forest->root);
  const auto found = std::make_shared<Elements>(expected->size());
  const size_t size =
      sizeof(Element) * (output == Output::kTree ? lux_merkle_nodes(count, depth) : found->size());
  const Buffer leaves = resident ? upload(gpu, forest->leaves.data(), count * sizeof(Element)) : nullptr;
  const Buffer out = allocate(gpu, resident ? LUX_MEMORY_DEVICE : LUX_MEMORY_HOST, size);

  const auto on_host = [=] {
    const auto* in = reinterpret_cast<const LuxFr256*>(forest->leaves.data());
    auto* to = static_cast<LuxFr256*>(out->data);
    check(gpu, output == Output::kParents ? lux_poseidon2_hash(gpu, in->limbs, to->limbs, 2, count / 2)
                                          : lux_gpu_merkle_root(gpu, to, in, count));
  };
  const auto on_device = [=] {
    check(gpu, output == Output::kParents ? lux_poseidon2_rows(gpu, *leaves, 2, count / 2, *out, nullptr)
                                          : lux_merkle_build(gpu, *leaves, count, depth, *out, nullptr));
    check(gpu, lux_gpu_sync(gpu));
  };
  return {resident ? std::function<void()>(on_device) : on_host, [=] {
            const LuxBuffer end = lux_buffer_slice(*out, size - whole(*found).size, whole(*found).size);
            check(gpu, lux_buffer_copy(gpu, whole(*found), end, nullptr));
            if (*found != *expected) throw std::runtime_error("a hash is wrong");
            std::ranges::fill(*found, Element{});
            check(gpu, lux_buffer_copy(gpu, end, whole(*found), nullptr));
          }};
}

// The size is that of the batch, or of the tree's leaves, and the work is in compressions.
const Registered<Case> registered{[](std::vector<Case>& cases) {
  const auto add = [&](Output output, size_t size, Where where, bool resident) {
    const bool flat = output == Output::kParents;
    cases.push_back(
        {std::array{"poseidon2/pairs", "poseidon2/root", "poseidon2/tree"}.at(static_cast<size_t>(output)),
         size, resident ? "general" : "c", static_cast<double>(flat ? size : size - 1), "items", where,
         [=](LuxGPU* gpu) { return prepare(gpu, output, flat ? 2 * size : size, resident); }});
  };
  for (const size_t size : {1, 1024, 65'536}) add(Output::kParents, size, Where::kAnywhere, false);
  for (const bool resident : {false, true}) add(Output::kParents, size_t{1} << 23, Where::kGpu, resident);
  for (const size_t size : {1024, 65'536}) add(Output::kRoot, size, Where::kAnywhere, false);
  add(Output::kRoot, size_t{1} << 24, Where::kGpu, false);
  add(Output::kTree, size_t{1} << 24, Where::kGpu, true);
}};

}  // namespace
}  // namespace lux::cli
