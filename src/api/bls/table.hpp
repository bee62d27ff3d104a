// The table of keys. Readers take no lock, so they wait for no writer, and work in a forked child.
#pragma once

#include <lux/gpu/pairing/bls.h>

#include <atomic>

#include "api/bls/claims.hpp"
#include "common/fork_safe_lock.hpp"

struct LuxBlsKeys {
 public:
  // The keys that the table had when this was made.
  class View {
   public:
    explicit View(const LuxBlsKeys& table);
    View(const View&) = delete;
    View& operator=(const View&) = delete;
    ~View() { --table_.readers_; }

    const LuxBuffer& points() const { return points_; }

   private:
    const LuxBlsKeys& table_;
    LuxBuffer points_{};
  };

  // `queue` is the own queue of the context that makes it.
  explicit LuxBlsKeys(std::shared_ptr<lux::core::Queue> queue) : queue_(std::move(queue)) {}
  ~LuxBlsKeys();

  size_t count() const { return count_; }
  // Refuses a queue that cannot use the argument `name`.
  void require_on(const lux::core::Queue& queue, const char* name) const;
  // Gives the index of the first of these checked keys, whose writing has finished.
  size_t append(const LuxBuffer& keys);

 private:
  void forget_blocks_if_torn(const lux::ForkSafeLock::Guard& guard);

  std::shared_ptr<lux::core::Queue> queue_;
  lux::ForkSafeLock appending_;
  // The last holds the keys. Those that they outgrew stay as long as a reader may be at them.
  std::vector<lux::core::Temporary> blocks_;
  // A writer sets `data_` before `count_`, and a reader takes them the other way round.
  std::atomic<void*> data_{nullptr};
  std::atomic<size_t> count_{0};
  mutable std::atomic<size_t> readers_{0};
};

namespace lux::core::bls {

// A checked LuxBlsSigners.
class Signers {
 public:
  Signers(const Queue& queue, const LuxBlsSigners& signers, size_t count);

  const LuxBuffer& indices() const { return indices_; }
  // Writes the sums of the keys of as many items from `first` as there are verdicts.
  void sum(const Steps& steps, size_t first, const LuxPoints& out, const LuxBuffer& verdicts) const;
  // Those sums, as the keys of claims with one term each.
  Keys keys() const;

 private:
  LuxBlsKeys::View table_;
  Runs runs_;
  LuxBuffer indices_;
};

}  // namespace lux::core::bls
