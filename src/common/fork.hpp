// What a process must know of fork(), which Windows does not have.
#pragma once

#ifndef _WIN32
#include <pthread.h>
#include <unistd.h>
#endif

namespace lux {

// after_fork() has each future child run `action` first. process_id() is not 0, and differs in a child.
#ifdef _WIN32
inline void after_fork(void (*)()) {}
inline int process_id() { return 1; }
#else
inline void after_fork(void (*action)()) { pthread_atfork(nullptr, nullptr, action); }
inline int process_id() { return getpid(); }
#endif

}  // namespace lux
