#include "backends/cuda/runtime/staging.hpp"

#include <cstring>
#include <utility>

#include "backends/cuda/runtime/check.hpp"
#include "common/wiped.hpp"

namespace lux::cuda {
namespace {

Slot* make_slot() {
  auto slot = std::make_unique<Slot>();
  try {
    check(cudaHostAlloc(&slot->pinned, Slot::kBytes, cudaHostAllocDefault), "allocate pinned staging memory");
    check(cudaStreamCreateWithFlags(&slot->stream, cudaStreamNonBlocking), "create a stream");
  } catch (const Error&) {
    cudaFreeHost(slot->pinned);
    throw;
  }
  return slot.release();
}

}  // namespace

SlotPool::Lease SlotPool::acquire(bool wait) {
  std::unique_lock lock(mutex_);
  if (idle_.empty() && made_ < kMostSlots) {
    try {
      idle_.push_back(make_slot());
      ++made_;
    } catch (const Error&) {
      if (made_ == 0) throw;  // Fewer slots are only slower.
    }
  }
  if (idle_.empty() && !wait) return {nullptr, {this}};
  returned_.wait(lock, [&] { return !idle_.empty(); });
  Slot* slot = idle_.back();
  idle_.pop_back();
  return {slot, {this}};
}

void SlotPool::Return::operator()(Slot* slot) const noexcept {
  if (slot->has_secrets && slot->device != nullptr &&
      cudaMemsetAsync(slot->device, 0, Slot::kBytes, slot->stream) != cudaSuccess)
    cudaGetLastError();
  if (cudaStreamSynchronize(slot->stream) != cudaSuccess) cudaGetLastError();
  if (std::exchange(slot->has_secrets, false)) wipe(slot->pinned, Slot::kBytes);
  const std::scoped_lock lock(pool->mutex_);
  pool->idle_.push_back(slot);
  pool->returned_.notify_one();
}

}  // namespace lux::cuda
