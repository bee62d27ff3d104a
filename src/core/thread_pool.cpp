#include "core/thread_pool.hpp"

#include <pthread.h>

#include <atomic>
#include <csignal>
#include <memory>
#include <mutex>
#include <utility>

// A program that links the core statically may have another Taskflow, and ours must not obey its profiler's
// switch.
#define tf lux_taskflow
#include <taskflow/core/environment.hpp>
#undef TF_ENABLE_PROFILER
#define TF_ENABLE_PROFILER ""
#include <taskflow/taskflow.hpp>

#include "backends/cpu/backend.hpp"
#include "common/float_mode.hpp"
#include "common/per_process.hpp"
#include "core/settings.hpp"

namespace lux::core {
namespace {

// Threads inherit their creator's signal mask and float mode. Ours must not take the application's signals.
std::shared_ptr<tf::Executor> start_workers(size_t count) {
  sigset_t blocked, callers;
  sigfillset(&blocked);
  for (const int fault : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGSYS, SIGPROF})
    sigdelset(&blocked, fault);
  pthread_sigmask(SIG_BLOCK, &blocked, &callers);
  const auto restore = [](const sigset_t* mask) { pthread_sigmask(SIG_SETMASK, mask, nullptr); };
  const std::unique_ptr<const sigset_t, decltype(restore)> until_return(&callers);
  const DefaultFloatMode mode;
  return std::make_shared<tf::Executor>(count);
}

class Pool {
 public:
  // The executor for the present thread cap. Calls under way keep the one that they have.
  std::shared_ptr<tf::Executor> executor(size_t workers) {
    const std::scoped_lock lock(mutex_);
    if (!executor_ || executor_->num_workers() != workers) executor_ = start_workers(workers);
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
