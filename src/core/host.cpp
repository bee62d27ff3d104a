#include "common/host.hpp"

#include "core/messages.hpp"
#include "core/settings.hpp"
#include "core/thread_pool.hpp"

const LuxHostServices& lux::host() {
  static constexpr LuxHostServices kServices{sizeof(LuxHostServices), LUX_BACKEND_ABI,
                                             core::set_backend_reason, core::max_threads, core::run_tasks};
  return kServices;
}
