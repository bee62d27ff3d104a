#include "core/messages.hpp"

#include <array>
#include <cstdio>

namespace lux::core {
namespace {

// Fixed buffers: reporting must work when memory has run out, and during a thread's exit.
using Text = std::array<char, 1024>;
thread_local Text last, contextless, backend_reason;
thread_local LuxError failure = LUX_OK;

}  // namespace

const char* last_message() { return last.data(); }
const char* last_contextless_message() { return contextless.data(); }
LuxError last_failure() { return failure; }
void set_failure(LuxError code) { failure = code; }

void set_message(const char* function, const char* reason) {
  std::snprintf(last.data(), last.size(), "%s: %s", function, reason);
}

void keep_as_contextless() { contextless = last; }

void clear_messages() {
  last[0] = contextless[0] = '\0';
  failure = LUX_OK;
}

void set_backend_reason(const char* reason) {
  std::snprintf(backend_reason.data(), backend_reason.size(), "%s", reason);
}

void check(LuxError status) {
  if (status == LUX_OK) return;
  const std::string reason = backend_reason[0] != '\0' ? backend_reason.data() : "the backend gave no reason";
  backend_reason[0] = '\0';
  const bool is_known = status > LUX_OK && status <= LUX_ERROR_NOT_SUPPORTED;
  throw Error(is_known ? status : LUX_ERROR_KERNEL_FAILED, reason);
}

}  // namespace lux::core
