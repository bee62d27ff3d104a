// Reading from a file, a pipe or a terminal, on each system.
#pragma once

#include <chrono>

namespace lux::cli {

// Makes it give its bytes unchanged, and in large pieces.
void prepare_input(int descriptor);

// As poll(): 1 once a read would not wait, 0 after `patience`, or -1 with errno. Windows' console cannot tell
// whether a line has been typed, and is taken to be ready if the caller `may_block`.
int await_input(int descriptor, std::chrono::milliseconds patience, bool may_block);

}  // namespace lux::cli
