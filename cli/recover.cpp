// Each worker takes a block of lines all the way from input to output, so that reading, parsing, the
// library's calls and printing overlap. Only reading and printing go one worker at a time, both in the
// blocks' order.
#include <lux/gpu/runtime.h>

#include <condition_variable>
#include <exception>
#include <map>
#include <thread>

#include "recover/engine.hpp"
#include "recover/printer.hpp"

namespace lux::cli {
namespace {

class Pipeline {
 public:
  Pipeline(int workers, Reader& reader, Engine& engine, Printer& printer)
      : workers_(workers), reader_(reader), engine_(engine), printer_(printer) {}

  void run() {
    std::vector<std::jthread> helpers;
    stop_on_failure([&] {
      for (int i = 1; i < workers_; ++i)
        helpers.emplace_back([this] { stop_on_failure([this] { work(); }); });
      work();
    });
    helpers.clear();
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  template <class Step>
  void stop_on_failure(const Step& step) {
    try {
      step();
    } catch (...) {
      if (stop_.request_stop()) failure_ = std::current_exception();
    }
  }

  void work() {
    const std::stop_token stop = stop_.get_token();
    std::vector<char> storage;
    Batch batch;
    while (!stop.stop_requested()) {
      std::unique_lock reading(read_mutex_);
      const std::string_view block = reader_.next(storage, engine_.block_size(), stop);
      if (block.empty()) return;
      const uint64_t turn = blocks_read_++;
      reading.unlock();

      const Stopwatch stopwatch;
      Answers answers = batch.answer(block, engine_.context());
      const double seconds = stopwatch.seconds();
      deliver(turn, std::move(answers), stop);
      engine_.record(seconds,
                     block.size());  // It may start the GPU, so no block must be waiting for this worker.
    }
  }

  // Prints what is now in order. A worker that is only a little ahead leaves its answers, and goes on.
  void deliver(uint64_t turn, Answers answers, const std::stop_token& stop) {
    std::unique_lock lock(print_mutex_);
    printed_.wait(lock, stop, [&] { return turn < blocks_printed_ + kBlocksAhead * workers_; });
    if (stop.stop_requested()) return;
    early_.emplace(turn, std::move(answers));
    while (const auto next = early_.extract(blocks_printed_)) {
      printer_.print(next.mapped());
      ++blocks_printed_;
      printed_.notify_all();
    }
  }

  static constexpr uint64_t kBlocksAhead = 4;  // for each worker

  int workers_;
  Reader& reader_;
  Engine& engine_;
  Printer& printer_;
  std::mutex read_mutex_, print_mutex_;
  std::condition_variable_any printed_;
  uint64_t blocks_read_ = 0, blocks_printed_ = 0;
  std::map<uint64_t, Answers> early_;
  std::stop_source stop_;
  std::exception_ptr failure_;
};

}  // namespace

int recover(BackendOption backend, const std::string& path, bool stats) {
  Reader reader(path);
  Printer printer(reader, stats);
  const int workers = lux_cpu_threads();
  Engine engine(backend, workers, reader.size());
  lux_cpu_set_max_threads(1);  // The workers are all the threads that are allowed.

  Pipeline(workers, reader, engine, printer).run();
  printer.print_summary();
  return printer.invalid() == 0 ? kSuccess : kWrongData;
}

}  // namespace lux::cli
