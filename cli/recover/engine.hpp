// Chooses the context for each block. AUTO starts on the CPU, and looks for a GPU only when enough work is
// left to repay the driver's start-up.
#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <optional>

#include "backends.hpp"

namespace lux::cli {

// Any thread may use it.
class Engine {
 public:
  Engine(BackendOption backend, int workers, std::optional<uint64_t> input_size);

  LuxGPU* context() const { return current_; }
  // How much input makes a good batch for that context.
  size_t block_size() const;
  // Notes that one worker took `seconds` for `bytes` of input. The call that starts the GPU takes long.
  void record(double seconds, size_t bytes);

 private:
  bool time_to_look(double seconds, size_t bytes);

  int workers_;
  std::optional<uint64_t> input_size_;
  std::mutex mutex_;
  bool settled_;
  double busy_seconds_ = 0;  // of the average worker
  uint64_t bytes_done_ = 0;
  Context first_, later_;
  std::atomic<LuxGPU*> current_;
};

}  // namespace lux::cli
