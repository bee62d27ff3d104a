// A tensor operation often takes a few microseconds, on data that the last one left in the cores' own caches.
// So idle threads poll for a moment before they sleep, and a thread gets the same tasks each time.
#include "core/thread_pool.hpp"

#include <hwy/cache_control.h>

#include <array>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <span>
#include <thread>

#include "backends/cpu/backend.hpp"
#include "common/float_mode.hpp"
#include "common/per_process.hpp"
#include "core/settings.hpp"
#include "os/os.hpp"

namespace lux::core {
namespace {

constexpr size_t kCacheLine = 64;

// Whether `ready` came true within about the time of a wake-up.
template <class Ready>
bool poll(const Ready& ready) {
  const auto end = std::chrono::steady_clock::now() + std::chrono::microseconds(50);
  do {
    for (int i = 0; i < 16; ++i) {
      if (ready()) return true;
      hwy::Pause();
    }
  } while (std::chrono::steady_clock::now() < end);
  return false;
}

// Share s holds the tasks s, s + shares, and so on. A thread does its own share, and then helps with the
// others.
class Job {
 public:
  Job(size_t count, void (*task)(void*, size_t), void* state, size_t threads)
      : count_(count), task_(task), state_(state), shares_(std::min(threads, kMostShares)) {
    for (size_t share = 0; share < shares_; ++share) cursors_[share].next = share;
  }

  template <class BetweenTasks>
  void work(size_t thread, const BetweenTasks& between_tasks) {
    for (size_t step = 0; step < shares_; ++step) {
      const std::atomic_ref next(cursors_[(thread + step) % shares_].next);
      while (next.load(std::memory_order_relaxed) < count_) {
        const size_t index = next.fetch_add(shares_, std::memory_order_relaxed);
        if (index >= count_) break;
        task_(state_, index);
        between_tasks();
      }
    }
  }

  static constexpr size_t kCallerSleeps = size_t{1} << 32;
  // The workers that it is offered to or that are at it, plus that flag. The job ends when the last one
  // leaves.
  alignas(kCacheLine) std::atomic<size_t> helpers{0};

 private:
  static constexpr size_t kMostShares = 64;
  struct alignas(kCacheLine) Cursor {
    size_t next;
  };

  alignas(kCacheLine) size_t count_;
  void (*task_)(void*, size_t);
  void* state_;
  size_t shares_;
  std::array<Cursor, kMostShares> cursors_;
};

struct alignas(kCacheLine) Worker {
  std::atomic<void*> post{nullptr};  // NULL if idle, a Job that is offered, or the worker itself while at one
  std::atomic<bool> asleep{false};
  std::mutex mutex;
  std::condition_variable woken;

  bool replace_post(void* expected, void* wanted) { return post.compare_exchange_strong(expected, wanted); }
};

class Pool {
 public:
  // With up to `wanted` of the first `allowed` workers.
  void run(Job& job, size_t wanted, size_t allowed) {
    const std::span<Worker> team = start(allowed);
    wanted = std::min(wanted, team.size());
    // Workers that are busy with another call are asked again after each task.
    const auto recruit = [&] {
      if (wanted == 0) return;
      for (Worker& worker : team) {
        if (worker.post != nullptr) continue;
        ++job.helpers;
        if (!worker.replace_post(nullptr, &job)) {
          --job.helpers;
        } else if (--wanted == 0) {
          break;
        }
      }
      wake_two(job);
    };
    recruit();
    job.work(0, recruit);

    if (job.helpers == 0) return;
    for (Worker& worker : team) {
      if (worker.post == &job && worker.replace_post(&job, nullptr)) --job.helpers;
    }
    if (poll([&] { return job.helpers == 0; })) return;
    std::unique_lock lock(mutex_);
    job.helpers += Job::kCallerSleeps;
    finished_.wait(lock, [&] { return job.helpers == Job::kCallerSleeps; });
  }

 private:
  std::span<Worker> start(size_t count) {
    count = std::min(count, capacity_);
    if (started_ < count) {
      const std::scoped_lock lock(mutex_);
      os::without_signals([this, count] {
        try {
          for (; started_ < count; ++started_) std::thread(&Pool::serve, this, started_.load()).detach();
        } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): fewer threads are only slower.
        }
      });
    }
    return {workers_.get(), std::min<size_t>(count, started_)};
  }

  // A wake-up is a system call, so each thread that is woken passes two more on.
  void wake_two(const Job& job) {
    int left = 2;
    for (Worker& worker : std::span(workers_.get(), started_)) {
      if (!worker.asleep || worker.post != &job || !worker.asleep.exchange(false)) continue;
      std::unique_lock(worker.mutex).unlock();  // It is now waiting, or has not yet looked at `asleep`.
      worker.woken.notify_one();
      if (--left == 0) return;
    }
  }

  [[noreturn]] void serve(size_t index) {
    os::unpin_thread();
    const DefaultFloatMode mode;
    Worker& self = workers_[index];
    while (true) {
      const bool sleeps = !poll([&] { return self.post != nullptr; });
      if (sleeps) {
        std::unique_lock lock(self.mutex);
        self.asleep = true;
        self.woken.wait(lock, [&] { return !self.asleep || self.post != nullptr; });
        self.asleep = false;
      }
      auto* job = static_cast<Job*>(self.post.load());
      if (job == nullptr || !self.replace_post(job, &self)) continue;
      if (sleeps) wake_two(*job);
      job->work(index + 1, [] {});
      self.post = nullptr;
      if (job->helpers-- != Job::kCallerSleeps + 1) continue;
      const std::scoped_lock lock(mutex_);
      finished_.notify_all();
    }
  }

  size_t capacity_ = cpu::hardware_threads() - 1;
  std::unique_ptr<Worker[]> workers_ = std::make_unique<Worker[]>(capacity_);
  std::atomic<size_t> started_{0};
  std::mutex mutex_;
  std::condition_variable finished_;
};

Pool* pool() noexcept {
  try {
    return &per_process<Pool>();
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

}  // namespace

void run_tasks(size_t count, void (*task)(void*, size_t), void* state) noexcept {
  const size_t allowed = max_threads(), threads = std::min(count, allowed);
  if (threads < 2 || pool() == nullptr) {
    for (size_t index = 0; index < count; ++index) task(state, index);
    return;
  }
  Job job(count, task, state, threads);
  pool()->run(job, threads - 1, allowed - 1);
}

}  // namespace lux::core
