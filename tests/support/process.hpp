// Runs the luxgpu command that lies beside the test's own executable.
#pragma once

#include <sys/types.h>

#include <string>
#include <string_view>
#include <vector>

#include "support/target.hpp"

namespace lux::test {

using Lines = std::vector<std::string>;

Lines split_lines(const std::string& text);
std::string join_lines(const Lines& lines, const std::string& ending = "\n");

inline bool contains(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

// The words of a shell command that runs luxgpu on `target`, before the subcommand.
std::string luxgpu_on(const Target& target);

struct Outcome {
  int status;  // -1 after a signal
  std::string out, err;
};

// Runs a shell command, in which `luxgpu` is the command under test. Its standard input is a regular file.
Outcome run(const std::string& command, std::string_view input = "");

// That the command prints nothing, names `cause` on standard error, and exits with status 2.
void expect_trouble(const std::string& command, const std::string& cause, std::string_view input = "");

// A shell command with a socket as its standard input and output. Waiting for it ends in an exception if it
// hangs.
class Conversation {
 public:
  explicit Conversation(const std::string& command);
  Conversation(const Conversation&) = delete;
  Conversation& operator=(const Conversation&) = delete;
  ~Conversation();

  void send(std::string_view text) const;
  // Without the newline. Empty once the command has ended.
  std::string receive_line() const;
  // Of the shell's process, so the command must start with exec.
  size_t peak_memory() const;
  // Ends the input, and returns the exit status.
  int finish();

 private:
  int socket_;
  pid_t process_;
};

}  // namespace lux::test
