// Keccak-256 and SHA-256, with one thread to a message.
#include "backends/webgpu/hash/launch.hpp"
#include "backends/webgpu/runtime/kernel.hpp"

namespace lux::webgpu::hashes {

// Takes each message through the slice that starts at its byte `done`.
template <class H>
struct HashSlice {
  static constexpr uint32_t kThreads = 128;

  DeviceBatch batch;
  const uint32_t* order;
  SavedState* states;
  uint64_t skipped, done;
  int64_t first_block;

  void operator()(uint32_t item) const {
    const uint32_t i = order != nullptr ? order[item] : item;
    const uint64_t length = batch.layout.length(i);
    if (done != 0 && length <= done) return;
    // No two messages that are longer than a slice start in the same one.
    SavedState* saved =
        states + static_cast<uint32_t>(batch.layout.start(i) - batch.origin) / uint32_t{kSliceBytes};
    auto state = H::template initial<typename H::Scalar>();
    if (done != 0) state = load_aligned<decltype(state), uint32_t>(saved);
    const bool ends = length - done <= kSliceBytes;
    const uint64_t blocks =
        ends ? H::blocks(static_cast<uint32_t>(length - done)) : kSliceBytes / H::kBlockBytes;
    absorb_blocks<H, int64_t>(Reader{}, state, batch.message(i) + (done - skipped), math::message(length),
                              first_block, first_block + static_cast<int64_t>(blocks));
    if (ends) return store_aligned(batch.digest(i), H::digest(state));
    store_aligned<uint32_t>(saved, state);
  }
};

void hash_messages(Device& device, LuxHash hash, const DeviceBatch& batch, SavedState* states,
                   uint64_t skipped) {
  const size_t count = batch.layout.count;
  const auto bytes =
      static_cast<double>(std::min(batch.bytes.size / count, kSliceBytes) + math::Keccak256::kBlockBytes);
  const Scratch<uint32_t> order = order_by_size(device, batch.layout);
  const auto run = [&]<class H>(H) {
    const uint64_t end = skipped + std::min<uint64_t>(batch.bytes.size, batch.layout.longest);
    for (uint64_t done = skipped; done == 0 || done < end; done += kSliceBytes) {
      if (done != 0) device.flush();  // One thread makes a slice long, however little it costs in all.
      const HashSlice<H> task{batch,   order.data(), states,
                              skipped, done,         static_cast<int64_t>(done / H::kBlockBytes)};
      for_each(device, count, task, kByteCost[hash] * bytes);
    }
  };
  hash == LUX_HASH_KECCAK256 ? run(math::Keccak256{}) : run(math::Sha256{});
}

}  // namespace lux::webgpu::hashes
