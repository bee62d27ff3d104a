#include "support/process.hpp"

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <fstream>
#include <memory>
#include <sstream>
#include <system_error>
#include <utility>

namespace lux::test {
namespace {

using File = std::unique_ptr<FILE, int (*)(FILE*)>;

void require(bool succeeded, const char* what) {
  if (!succeeded) throw std::system_error(errno, std::generic_category(), what);
}

File temporary_file(std::string_view text = "") {
  File file(std::tmpfile(), std::fclose);
  require(file && std::fwrite(text.data(), 1, text.size(), file.get()) == text.size() &&
              std::fseek(file.get(), 0, SEEK_SET) == 0,
          "write a temporary file");
  return file;
}

std::string contents(const File& file) {
  const std::ifstream stream("/proc/self/fd/" + std::to_string(fileno(file.get())));
  return (std::ostringstream() << stream.rdbuf()).str();
}

// `streams` become its standard input, output and error.
pid_t start_shell(const std::string& command, std::array<int, 3> streams) {
  std::string shell = "sh", option = "-c",
              script = "PATH=$0:$PATH; unset LUX_GPU_BACKEND LUX_GPU_CPU_LEVEL; " + command;
  std::string directory = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  char* const arguments[] = {shell.data(), option.data(), script.data(), directory.data(), nullptr};

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int i = 0; i < 3; ++i) posix_spawn_file_actions_adddup2(&actions, streams[i], i);
  pid_t process = 0;
  errno = posix_spawnp(&process, shell.c_str(), &actions, nullptr, arguments, environ);
  require(errno == 0, "start a shell");
  posix_spawn_file_actions_destroy(&actions);
  return process;
}

int exit_status(pid_t process) {
  int status = 0;
  return waitpid(process, &status, 0) == process && WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

}  // namespace

Lines split_lines(const std::string& text) {
  Lines lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

std::string join_lines(const Lines& lines, const std::string& ending) {
  std::string text;
  for (const std::string& line : lines) text.append(line).append(ending);
  return text;
}

std::string luxgpu_on(const Target& target) {
  return std::string("LUX_GPU_CPU_LEVEL=") + lux_cpu_level_name(target.level) + " luxgpu --backend " +
         lux_backend_name(target.backend);
}

Outcome run(const std::string& command, std::string_view input) {
  const File in = temporary_file(input), out = temporary_file(), err = temporary_file();
  const int status =
      exit_status(start_shell(command, {fileno(in.get()), fileno(out.get()), fileno(err.get())}));
  return {status, contents(out), contents(err)};
}

void expect_trouble(const std::string& command, const std::string& cause, std::string_view input) {
  const Outcome outcome = run(command, input);
  EXPECT_EQ(outcome.status, 2) << command;
  EXPECT_EQ(outcome.out, "") << command;
  EXPECT_TRUE(contains(outcome.err, cause)) << command << ": " << outcome.err;
}

Conversation::Conversation(const std::string& command) {
  int ends[2];
  require(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0, "make a socket pair");
  socket_ = ends[0];
  const timeval hung{120, 0};
  for (const int option : {SO_RCVTIMEO, SO_SNDTIMEO})
    setsockopt(socket_, SOL_SOCKET, option, &hung, sizeof hung);
  process_ = start_shell(command, {ends[1], ends[1], STDERR_FILENO});
  close(ends[1]);
}

Conversation::~Conversation() {
  close(socket_);
  if (process_ == 0) return;
  kill(process_, SIGKILL);
  exit_status(process_);
}

void Conversation::send(std::string_view text) const {
  require(::send(socket_, text.data(), text.size(), MSG_NOSIGNAL) == std::ssize(text), "send to the command");
}

std::string Conversation::receive_line() const {
  std::string line;
  for (char c = 0;; line += c) {
    const ssize_t got = read(socket_, &c, 1);
    require(got >= 0, "receive from the command");
    if (got == 0 || c == '\n') return line;
  }
}

size_t Conversation::peak_memory() const {
  std::ifstream status("/proc/" + std::to_string(process_) + "/status");
  size_t kibibytes = 0;
  for (std::string word; status >> word;) {
    if (word == "VmHWM:") status >> kibibytes;
  }
  return kibibytes << 10;
}

int Conversation::finish() {
  shutdown(socket_, SHUT_WR);
  return exit_status(std::exchange(process_, 0));
}

}  // namespace lux::test
