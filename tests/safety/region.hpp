// Memory for one argument, with guards around it.
#pragma once

#include <optional>

#include "support/bytes.hpp"
#include "support/fenced.hpp"

namespace lux::test {

class Region {
 public:
  // A copy of `bytes`. In host memory it ends `slack` bytes before a page that faults.
  Region(LuxGPU* gpu, LuxMemory memory, const Bytes& bytes, size_t slack);
  Region(Region&&) = delete;
  ~Region();

  LuxBuffer buffer() const { return lux_buffer_slice(whole_, kGuard, size_); }
  // Empty if a guard byte has changed.
  std::optional<Bytes> read() const;

 private:
  static constexpr size_t kGuard = 256;
  static constexpr uint8_t kGuardByte = 0x5A;

  LuxGPU* gpu_;
  size_t size_;
  std::optional<Fenced> fenced_;
  LuxBuffer allocation_{}, whole_{};
};

}  // namespace lux::test
