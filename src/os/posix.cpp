#include <pthread.h>
#include <sys/mman.h>

#include <csignal>
#include <cstdlib>

#include "os/os.hpp"

namespace lux::os {

const char kPathSeparator = ':';

// Threads inherit their creator's signal mask.
void without_signals(const std::function<void()>& start) {
  sigset_t blocked, callers;
  sigfillset(&blocked);
  for (const int fault : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGSYS, SIGPROF})
    sigdelset(&blocked, fault);
  pthread_sigmask(SIG_BLOCK, &blocked, &callers);
  start();
  pthread_sigmask(SIG_SETMASK, &callers, nullptr);
}

void* allocate_aligned(size_t size, size_t alignment) {
  void* data = nullptr;
  return posix_memalign(&data, alignment, size) == 0 ? data : nullptr;
}

void free_aligned(void* data) { std::free(data); }

void* map_pages(size_t size) {
  void* pages = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return pages != MAP_FAILED ? pages : nullptr;
}

void unmap_pages(void* pages, size_t size) { munmap(pages, size); }

}  // namespace lux::os
