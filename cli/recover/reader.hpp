// Cuts a file or a stream into blocks of whole lines, in bounded memory.
#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

namespace lux::cli {

// Room, in hex, for more than a whole Ethereum block may hold.
inline constexpr size_t kLongestLine = size_t{32} << 20;

class Reader {
 public:
  // "-" is standard input.
  explicit Reader(const std::string& path);

  // Known for a regular file.
  std::optional<uint64_t> size() const { return size_; }
  bool is_terminal() const;

  // About `wanted` bytes of whole lines, kept in `storage`; fewer if the source pauses. Of a line that is too
  // long it gives more than kLongestLine bytes, and drops the rest. Empty at the end, or once told to stop.
  std::string_view next(std::vector<char>& storage, size_t wanted, const std::stop_token& stop);

 private:
  bool readable(bool holds_line) const;
  size_t read(char* destination, size_t room);
  void refuse_utf16(std::string_view start) const;
  [[noreturn]] void fail() const;

  std::string name_;
  std::unique_ptr<FILE, int (*)(FILE*)> opened_{nullptr, std::fclose};
  int descriptor_;
  std::optional<uint64_t> size_;
  std::vector<char> unfinished_line_;
  bool started_ = false, ended_ = false, dropping_line_ = false;
};

}  // namespace lux::cli
