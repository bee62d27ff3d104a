#include "support/target.hpp"

#include <stdexcept>

namespace lux::test {

void PrintTo(const Target& target, std::ostream* out) { *out << target.name; }

void OnTarget::SetUp() {
  const Target& target = GetParam();
  ASSERT_EQ(lux_cpu_set_max_level(target.level), LUX_OK);
  if (target.backend == LUX_BACKEND_CPU && lux_cpu_level() != target.level) {
    LUX_SKIP_WITHOUT(target.name, "the processor lacks this level");
  }
  gpu = lux_gpu_create_with_backend(target.backend);
  if (gpu == nullptr) LUX_SKIP_WITHOUT(target.name, lux_gpu_error(nullptr));
}

void OnTarget::TearDown() {
  for (LuxBuffer& buffer : buffers_) lux_buffer_free(&buffer);
  if (gpu != nullptr) {
    EXPECT_EQ(lux_gpu_sync(gpu), LUX_OK) << message();
  }
  lux_gpu_destroy(gpu);
  lux_cpu_set_max_level(LUX_CPU_AVX512);
  lux_cpu_set_max_threads(0);
}

testing::AssertionResult OnTarget::refused(LuxError status, const char* function,
                                           const char* argument) const {
  const std::string text = message(), prefix = std::string(function) + ": ";
  if (status == LUX_ERROR_INVALID_ARGUMENT && text.starts_with(prefix) &&
      text.find(argument, prefix.size()) != std::string::npos) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "status " << status << ", message \"" << text << '"';
}

LuxBuffer OnTarget::allocate(LuxMemory memory, size_t size) {
  LuxBuffer buffer{};
  if (lux_buffer_alloc(gpu, memory, size, &buffer) != LUX_OK) throw std::runtime_error(message());
  return buffers_.emplace_back(buffer);
}

LuxBuffer OnTarget::upload(LuxMemory memory, const void* data, size_t size) {
  const LuxBuffer buffer = allocate(memory, size);
  if (lux_buffer_copy(gpu, buffer, lux_host_buffer(data, size), nullptr) != LUX_OK)
    throw std::runtime_error(message());
  return buffer;
}

Bytes OnTarget::download(LuxBuffer buffer, LuxStream* stream) {
  Bytes bytes(buffer.size);
  if (lux_buffer_copy(gpu, lux_host_buffer(bytes.data(), bytes.size()), buffer, stream) != LUX_OK) {
    throw std::runtime_error(message());
  }
  return bytes;
}

}  // namespace lux::test
