// A lock that a fork cannot leave held.
#pragma once

#include <atomic>

#include "common/fork.hpp"

namespace lux {

// It names the process that holds it, so a child takes it from a parent's thread, which it does not have.
class ForkSafeLock {
 public:
  class Guard {
   public:
    explicit Guard(ForkSafeLock& lock) : holder_(lock.holder_) {
      const int self = process_id();
      while ((previous_ = holder_.exchange(self)) == self) holder_.wait(self);
    }
    Guard(const Guard&) = delete;
    Guard& operator=(const Guard&) = delete;
    ~Guard() {
      holder_ = 0;
      holder_.notify_all();
    }

    // Whether a fork cut the last holder short, so that what the lock protects may be half changed.
    bool was_abandoned() const { return previous_ != 0; }

   private:
    std::atomic<int>& holder_;
    int previous_ = 0;
  };

 private:
  std::atomic<int> holder_{0};
};

}  // namespace lux
