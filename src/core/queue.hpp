// A backend's stream. Whatever was made on one shares its ownership, and so outlives the context.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

#include "core/backend.hpp"

namespace lux::core {

class Queue;

// Queues that may have work in flight on something that they do not own. It keeps none of them alive.
class QueueSet {
 public:
  void add(const std::shared_ptr<Queue>& queue);
  void sync();

 private:
  std::mutex mutex_;
  std::vector<std::weak_ptr<Queue>> queues_;
  std::atomic<bool> used_ = false;  // On the CPU it never locks, and so is safe in a forked child.
};

class Queue {
 public:
  Queue(const Backend& backend, int device);
  // Borrows the caller's stream.
  Queue(const Backend& backend, int device, void* native);
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;
  ~Queue();

  const Backend& backend() const { return backend_; }
  int device() const { return device_; }
  LuxQueue* handle() const { return handle_; }
  bool shares_device(const Queue& other) const {
    return &backend_ == &other.backend_ && device_ == other.device_;
  }

  void sync() const;
  // Makes `stream` one of those that sync_with_streams() waits for, as long as it lives.
  void adopt(const std::shared_ptr<Queue>& stream) { streams_.add(stream); }
  void sync_with_streams();
  // Waits for the stream. After that no sync_with_streams() touches it, so a borrowed one may be destroyed.
  void retire();

 private:
  friend class QueueSet;

  const Backend& backend_;
  int device_;
  LuxQueue* handle_ = nullptr;
  std::mutex retire_mutex_;
  bool retired_ = false;
  QueueSet streams_;
};

// The queue for calls that AUTO moves to the CPU.
const std::shared_ptr<Queue>& cpu_queue();

}  // namespace lux::core

struct LuxStream {
  std::shared_ptr<lux::core::Queue> queue;
};
