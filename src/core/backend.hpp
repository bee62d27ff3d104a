// The backends of this process: which there are, and which one a request means.
#pragma once

#include <lux/gpu/backend_plugin.h>

#include <string>

namespace lux::core {

// An entry that the table of an older plugin lacks, and that is then NULL.
template <class Entry>
Entry later_entry(const LuxRuntimeOps& runtime, Entry LuxRuntimeOps::* entry) {
  const size_t offset =
      reinterpret_cast<uintptr_t>(&(runtime.*entry)) - reinterpret_cast<uintptr_t>(&runtime);
  return offset < runtime.size ? runtime.*entry : nullptr;
}

class Backend {
 public:
  // Loads the backend on first use; one that fails to load stays absent. `id` is not LUX_BACKEND_AUTO.
  static const Backend& get(LuxBackend id);

  LuxBackend id() const { return id_; }
  // A GPU backend that was in use before a fork() is not available in the child.
  bool available() const;
  int device_count() const { return available() ? devices_ : 0; }
  bool supports(LuxOperation operation) const { return available() && table().supports(operation); }

  // These throw with the reason if the backend is not available. The CPU's table is that of the present
  // level.
  const LuxBackendPlugin& table() const;
  const LuxRuntimeOps& runtime() const { return *table().runtime; }
  void require_device(int index) const;

  // About how long the first call of an operation may wait for a compiler.
  double start_seconds(LuxOperation operation) const;

 private:
  explicit Backend(LuxBackend id);

  LuxBackend id_;
  LuxBackendPlugin plugin_{};
  int devices_ = 0;
  unsigned forks_at_load_ = 0;
  std::string why_absent_;
};

struct Choice {
  const Backend& backend;
  bool automatic;  // whether host-buffer calls may move to the CPU
};

// Resolves AUTO, and refuses a value that is no LuxBackend. A named backend may be absent.
Choice choose_backend(LuxBackend requested);

const char* backend_name(LuxBackend id);

// In AUTO's order of preference.
inline constexpr LuxBackend kBackends[] = {LUX_BACKEND_CUDA, LUX_BACKEND_METAL, LUX_BACKEND_DAWN,
                                           LUX_BACKEND_CPU};

}  // namespace lux::core
