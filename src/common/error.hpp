// Failures are exceptions inside the core and the backends, and codes at every C boundary.
#pragma once

#include <lux/gpu.h>

#include <new>
#include <sstream>
#include <stdexcept>
#include <string>

namespace lux {

class Error : public std::runtime_error {
 public:
  Error(LuxError code, const std::string& message) : std::runtime_error(message), code_(code) {}
  LuxError code() const { return code_; }

 private:
  LuxError code_;
};

template <class... Parts>
std::string concat(const Parts&... parts) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  (text << ... << parts);
  return text.str();
}

template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void fail(LuxError code, const Parts&... parts) {
  throw Error(code, concat(parts...));
}

// Refuses an argument, which the message names.
template <class... Parts>
void require(bool condition, const Parts&... parts) {
  if (!condition) fail(LUX_ERROR_INVALID_ARGUMENT, parts...);
}

// Runs `body`. If it throws, passes the text to `report` and returns the code.
template <class Body, class Report>
LuxError error_of(Body&& body, Report&& report) noexcept {
  try {
    body();
    return LUX_OK;
  } catch (const Error& error) {
    report(error.what());
    return error.code();
  } catch (const std::bad_alloc&) {
    report("out of host memory");
    return LUX_ERROR_OUT_OF_MEMORY;
  } catch (const std::length_error&) {
    report("out of host memory");
    return LUX_ERROR_OUT_OF_MEMORY;
  } catch (const std::invalid_argument& error) {
    report(error.what());
    return LUX_ERROR_INVALID_ARGUMENT;
  } catch (const std::exception& error) {
    report(error.what());
    return LUX_ERROR_KERNEL_FAILED;
  }
}

}  // namespace lux
