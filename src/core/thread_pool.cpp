#include "core/thread_pool.hpp"

#include <atomic>
#include <memory>
#include <mutex>
#include <taskflow/taskflow.hpp>
#include <utility>

#include "backends/cpu/backend.hpp"
#include "common/per_process.hpp"
#include "core/settings.hpp"

namespace lux::core {
namespace {

class Pool {
 public:
  // The executor for the present thread cap. Calls under way keep the one that they have.
  std::shared_ptr<tf::Executor> executor(size_t workers) {
    const std::scoped_lock lock(mutex_);
    if (!executor_ || executor_->num_workers() != workers)
      executor_ = std::make_shared<tf::Executor>(workers);
    return executor_;
  }

 private:
  std::mutex mutex_;
  std::shared_ptr<tf::Executor> executor_;
};

struct Job {
  size_t count;
  void (*task)(void*, size_t);
  void* state;
  std::atomic<size_t> next{0}, done{0};

  void work() {
    for (size_t index = next++; index < count; index = next++) {
      task(state, index);
      if (++done == count) done.notify_one();
    }
  }

  void wait() const {
    for (size_t seen = done; seen != count; seen = done) done.wait(seen);
  }
};

// A worker must not hold an executor, or it could be the one to join itself.
thread_local bool is_worker = false;

}  // namespace

void run_tasks(size_t count, void (*task)(void*, size_t), void* state) noexcept {
  const size_t threads = max_threads();
  std::shared_ptr<tf::Executor> executor;
  std::shared_ptr<Job> job;
  if (count > 1 && threads > 1 && !is_worker) {
    try {
      executor = per_process<Pool>().executor(threads - 1);
      job.reset(new Job{count, task, state});
      for (size_t helper = 1; helper < std::min(count, threads); ++helper) {
        executor->silent_async([job] {
          if (!std::exchange(is_worker, true)) cpu::unpin_thread();
          job->work();
        });
      }
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the caller does what is left.
    }
  }
  if (!job) {
    for (size_t index = 0; index < count; ++index) task(state, index);
    return;
  }
  job->work();
  job->wait();
}

}  // namespace lux::core
