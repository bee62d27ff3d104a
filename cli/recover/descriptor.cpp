#include "recover/descriptor.hpp"

#include <fcntl.h>

#ifdef _WIN32
#include <io.h>
#include <windows.h>
#else
#include <poll.h>
#endif

namespace lux::cli {

#ifdef _WIN32

void prepare_input(int descriptor) {
  if (_isatty(descriptor) == 0) _setmode(descriptor, _O_BINARY);  // A console keeps Ctrl-Z as its end.
}

int await_input(int descriptor, std::chrono::milliseconds patience, bool may_block) {
  const auto handle = reinterpret_cast<HANDLE>(_get_osfhandle(descriptor));
  if (GetFileType(handle) == FILE_TYPE_CHAR) return may_block ? 1 : 0;
  const auto end = std::chrono::steady_clock::now() + patience;
  // It fails on a file and on a pipe that has ended, where no read waits.
  for (DWORD bytes = 0; PeekNamedPipe(handle, nullptr, 0, nullptr, &bytes, nullptr) != 0 && bytes == 0;) {
    if (std::chrono::steady_clock::now() >= end) return 0;
    Sleep(1);
  }
  return 1;
}

#else

void prepare_input([[maybe_unused]] int descriptor) {
#ifdef F_SETPIPE_SZ
  fcntl(descriptor, F_SETPIPE_SZ, 1 << 20);  // It fails on all but a pipe, and only speed depends on it.
#endif
}

int await_input(int descriptor, std::chrono::milliseconds patience, bool) {
  pollfd request{descriptor, POLLIN, 0};
  return poll(&request, 1, static_cast<int>(patience.count()));
}

#endif

}  // namespace lux::cli
