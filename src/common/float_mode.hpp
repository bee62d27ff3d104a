#pragma once

#ifdef __x86_64__
#include <xmmintrin.h>
#else
#include <cfenv>
#endif

namespace lux {

// Rounds to nearest, keeps denormals and masks traps on this thread while it lives, whatever the caller has
// set. Threads that are started meanwhile inherit that.
class DefaultFloatMode {
 public:
  DefaultFloatMode(const DefaultFloatMode&) = delete;
  DefaultFloatMode& operator=(const DefaultFloatMode&) = delete;

#ifdef __x86_64__  // <cfenv> also saves the x87 state, which takes as long as a small operation.
  DefaultFloatMode() {
    if (differs()) _mm_setcsr(kDefault);
  }
  ~DefaultFloatMode() {
    if (differs()) _mm_setcsr(callers_);
  }

 private:
  static constexpr unsigned kDefault = _MM_MASK_MASK;
  bool differs() const { return (callers_ & ~_MM_EXCEPT_MASK) != kDefault; }
  unsigned callers_ = _mm_getcsr();
#else
  DefaultFloatMode() {
    std::fegetenv(&callers_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~DefaultFloatMode() { std::fesetenv(&callers_); }

 private:
  std::fenv_t callers_;
#endif
};

}  // namespace lux
