#include "recover/reader.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <system_error>
#include <utility>

#include "recover/descriptor.hpp"

namespace lux::cli {
namespace {

using Clock = std::chrono::steady_clock;

// How long a whole line waits for more to fill its block, and how soon an idle reader notices a stop.
constexpr std::chrono::milliseconds kGatherTime{4}, kStopTime{100};

}  // namespace

Reader::Reader(const std::string& path) : name_(path == "-" ? "standard input" : path) {
  if (path != "-") {
    opened_.reset(std::fopen(path.c_str(), "rb"));
    if (!opened_) fail();
  }
  descriptor_ = fileno(opened_ ? opened_.get() : stdin);
  struct stat status{};
  if (fstat(descriptor_, &status) != 0) fail();
  if (S_ISREG(status.st_mode) && status.st_size > 0) size_ = status.st_size;
  prepare_input(descriptor_);
}

bool Reader::is_terminal() const { return isatty(descriptor_) != 0; }

std::string_view Reader::next(std::vector<char>& storage, size_t wanted, const std::stop_token& stop) {
  const auto make_room = [&](size_t size) { storage.resize(std::max(storage.size(), size)); };
  size_t filled = unfinished_line_.size();
  size_t whole = 0;  // up to the last newline
  make_room(filled);
  std::ranges::copy(unfinished_line_, storage.begin());

  Clock::time_point deadline;
  while (!ended_ && (whole == 0 || (filled < wanted && Clock::now() < deadline))) {
    if (stop.stop_requested()) return {};
    if (whole == 0 && filled > kLongestLine) {
      dropping_line_ = true;
      whole = filled;
      break;
    }
    if (!readable(whole != 0)) continue;
    const size_t room = wanted - filled % wanted;
    make_room(filled + room);
    const size_t got = read(&storage[filled], room);
    if (const size_t last = std::string_view(&storage[filled], got).rfind('\n'); last != std::string::npos) {
      if (whole == 0) deadline = Clock::now() + kGatherTime;
      whole = filled + last + 1;
    }
    filled += got;
  }

  const std::string_view text(storage.data(), filled);
  if (!std::exchange(started_, true)) refuse_utf16(text);
  if (ended_) whole = filled;
  unfinished_line_.assign(text.begin() + whole, text.end());
  return text.substr(0, whole);
}

bool Reader::readable(bool holds_line) const {
  const int ready = await_input(descriptor_, holds_line ? kGatherTime : kStopTime, !holds_line);
  if (ready < 0 && errno != EINTR) fail();
  return ready > 0;
}

// Returns the number of bytes that it kept, which may be 0 before the end too.
size_t Reader::read(char* destination, size_t room) {
  const ssize_t got = ::read(descriptor_, destination, room);
  if (got < 0 && errno != EINTR && errno != EAGAIN) fail();
  ended_ = got == 0;
  std::string_view kept(destination, std::max<ssize_t>(got, 0));
  if (dropping_line_) {
    const size_t newline = kept.find('\n');
    if (newline == std::string::npos) return 0;
    dropping_line_ = false;
    kept.remove_prefix(newline + 1);
    std::memmove(destination, kept.data(), kept.size());
  }
  return kept.size();
}

void Reader::refuse_utf16(std::string_view start) const {
  const bool marked = start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff");
  const bool widened = start.size() >= 4 && (start[0] == '\0') != (start[1] == '\0') &&
                       (start[0] == '\0') == (start[2] == '\0') && (start[1] == '\0') == (start[3] == '\0');
  if (marked || widened) {
    throw std::runtime_error(name_ + " is UTF-16 text: save it as UTF-8, or convert it with iconv");
  }
}

void Reader::fail() const {
  const int cause = errno;
  throw std::system_error(cause, std::generic_category(), "cannot read " + name_);
}

}  // namespace lux::cli
