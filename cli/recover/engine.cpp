#include "recover/engine.hpp"

#include <algorithm>
#include <cstdlib>
#include <string_view>

namespace lux::cli {
namespace {

// A CPU block stays in the core's cache. The workers' GPU blocks must together fill the device.
constexpr size_t kCpuBlock = size_t{256} << 10, kGpuBlock = size_t{4} << 20, kAllGpuBlocks = size_t{64} << 20;

constexpr double kWorthAGpuSeconds = 1;     // twice a driver's start-up
constexpr double kMeasuringSeconds = 0.05;  // so that the first call's set-up does not decide

bool is_automatic(BackendOption backend) {
  const char* variable = std::getenv("LUX_GPU_BACKEND");
  const std::string_view named = variable != nullptr ? variable : "";
  return backend.value_or(LUX_BACKEND_AUTO) == LUX_BACKEND_AUTO &&
         (named.empty() || named == lux_backend_name(LUX_BACKEND_AUTO));
}

}  // namespace

Engine::Engine(BackendOption backend, int workers, std::optional<uint64_t> input_size)
    : workers_(workers),
      input_size_(input_size),
      settled_(!is_automatic(backend)),
      first_(create_context(settled_ ? backend.value_or(LUX_BACKEND_AUTO) : LUX_BACKEND_CPU)),
      current_(first_.get()) {}

size_t Engine::block_size() const {
  if (lux_gpu_backend(context()) == LUX_BACKEND_CPU) return kCpuBlock;
  return std::clamp(kAllGpuBlocks / workers_, kCpuBlock, kGpuBlock);
}

void Engine::record(double seconds, size_t bytes) {
  if (!time_to_look(seconds, bytes)) return;
  later_ = create_context(LUX_BACKEND_AUTO);
  current_ = later_.get();
}

// True at most once.
bool Engine::time_to_look(double seconds, size_t bytes) {
  const std::scoped_lock lock(mutex_);
  busy_seconds_ += seconds / workers_;
  bytes_done_ += bytes;
  if (settled_ || busy_seconds_ < kMeasuringSeconds) return false;
  // A stream is taken to be half done.
  const double parts = input_size_ ? static_cast<double>(*input_size_) / static_cast<double>(bytes_done_) : 2;
  settled_ = busy_seconds_ * (parts - 1) > kWorthAGpuSeconds;
  return settled_;
}

}  // namespace lux::cli
