#include "core/random.hpp"

#include <sys/random.h>

#include <cerrno>
#include <cstdint>
#include <system_error>

namespace lux::core {

void fill_random(void* bytes, size_t size) {
  for (size_t done = 0; done < size;) {
    const ssize_t got = getrandom(static_cast<uint8_t*>(bytes) + done, size - done, 0);
    if (got < 0 && errno != EINTR) throw std::system_error(errno, std::generic_category(), "getrandom");
    if (got > 0) done += got;
  }
}

}  // namespace lux::core
