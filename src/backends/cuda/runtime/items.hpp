// Runs a batch of byte strings in chunks, whatever their memory and layout.
#pragma once

#include "backends/cuda/runtime/pipeline.hpp"
#include "backends/item_chunks.hpp"

namespace lux::cuda {

struct ItemPlan {
  // The most items of a chunk, if the inputs' strings are in device memory, and otherwise. A chunk also ends
  // where its copies would pass kChunkBytes.
  size_t resident_items, host_items;
  size_t threads = kCopyThreads;
  // Wipes the copies of all strings that have one length.
  bool secret = false;
};

// As run_chunks(). It only queues if all strings are in device memory and none has offsets. Each output has
// one length and is not shared; a fixed-size item has at most LUX_MOST_POINTED_BYTES if it is pointed to.
void run_items(LuxQueue& queue, size_t count, ItemOperands inputs, ItemOperands outputs, const ItemPlan& plan,
               const std::function<void(const ItemChunk&, Stage&)>& body);

void run_claims(LuxQueue& queue, const LuxClaims& claims, const ItemPlan& plan,
                const std::function<void(const DeviceClaims&, Stage&)>& body);

// For estimates. About six chunks of a host batch run at once, and each such round waits for its slowest
// thread.
inline double staging_rounds(double bytes) { return bytes / (6.0 * kChunkBytes); }

// Scratch that is zeroed, in the stream's order, before it is released.
template <class T>
class SecretScratch : public Scratch<T> {
 public:
  SecretScratch(Device& device, cudaStream_t stream, size_t count)
      : Scratch<T>(device, stream, count), stream_(stream), size_(count * sizeof(T)) {}
  SecretScratch(SecretScratch&&) = delete;
  ~SecretScratch() {
    if (size_ != 0 && cudaMemsetAsync(this->data(), 0, size_, stream_) != cudaSuccess) cudaGetLastError();
  }

 private:
  cudaStream_t stream_;
  size_t size_;
};

}  // namespace lux::cuda
