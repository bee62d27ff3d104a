// Each worker takes a block of lines all the way from input to output, so that reading, parsing, the
// library's calls and printing overlap. Only reading and printing go one worker at a time, both in the
// blocks' order.
#include <lux/gpu/runtime.h>

#include <condition_variable>
#include <exception>
#include <thread>

#include "recover/engine.hpp"
#include "recover/printer.hpp"

namespace lux::cli {
namespace {

class Pipeline {
 public:
  Pipeline(Reader& reader, Engine& engine, Printer& printer)
      : reader_(reader), engine_(engine), printer_(printer) {}

  void run(int workers) {
    std::vector<std::jthread> helpers;
    stop_on_failure([&] {
      for (int i = 1; i < workers; ++i) helpers.emplace_back([this] { stop_on_failure([this] { work(); }); });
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
      const Answers& answers = batch.answer(block, engine_.context());
      const double seconds = stopwatch.seconds();

      std::unique_lock printing(print_mutex_);
      if (!printed_.wait(printing, stop, [&] { return blocks_printed_ == turn; })) return;
      printer_.print(answers);
      ++blocks_printed_;
      printing.unlock();
      printed_.notify_all();

      engine_.record(seconds,
                     block.size());  // It may start the GPU, while no other worker waits for this one.
    }
  }

  Reader& reader_;
  Engine& engine_;
  Printer& printer_;
  std::mutex read_mutex_, print_mutex_;
  std::condition_variable_any printed_;
  uint64_t blocks_read_ = 0, blocks_printed_ = 0;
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

  Pipeline(reader, engine, printer).run(workers);
  printer.print_summary();
  return printer.invalid() == 0 ? kSuccess : kWrongData;
}

}  // namespace lux::cli
