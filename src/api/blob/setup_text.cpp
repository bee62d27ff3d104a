#include "api/blob/setup_text.hpp"

#include <charconv>

namespace lux::eth {
namespace {

class Words {
 public:
  explicit Words(std::string_view text) : rest_(text) {}

  // The line of the last word.
  size_t line() const { return line_; }

  // Empty at the end.
  std::string_view next() {
    const auto is_space = [](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); };
    const size_t begin = std::ranges::find_if_not(rest_, is_space) - rest_.begin();
    if (begin == rest_.size()) return {};
    for (size_t i = 0; i < begin; ++i) {
      if (rest_[i] == '\n' || (rest_[i] == '\r' && rest_[i + 1] != '\n')) ++line_;
    }
    rest_.remove_prefix(begin);
    const std::string_view word(rest_.begin(), std::ranges::find_if(rest_, is_space));
    rest_.remove_prefix(word.size());
    return word;
  }

 private:
  std::string_view rest_;
  size_t line_ = 1;
};

// Its start, in printable ASCII.
std::string quoted(std::string_view word) {
  constexpr size_t kShown = 24;
  std::string shown(word.substr(0, kShown));
  std::ranges::replace_if(shown, [](char c) { return c < ' ' || c > '~'; }, '?');
  return concat('"', shown, word.size() > kShown ? "..." : "", '"');
}

void read_count(Words& words, const char* group, size_t expected) {
  const std::string_view word = words.next();
  require(!word.empty(), "the setup ends at line ", words.line(), ", before the number of ", group,
          " points");
  require(
      word[0] != '{', "line ", words.line(),
      ": the setup is in JSON; use c-kzg's trusted_setup.txt, or give the points to lux_eth_setup_create");
  require(word == std::to_string(expected), "line ", words.line(), ": the number of ", group,
          " points must be ", expected, ", and is ", quoted(word));
}

void read_point(std::string_view digits, SetupArray& array, size_t index) {
  const auto refuse = [&](const auto&... cause) {
    fail(LUX_ERROR_INVALID_ARGUMENT, array.place(index), " has ", cause...);
  };
  if (digits.starts_with("0x") || digits.starts_with("0X")) digits.remove_prefix(2);
  for (size_t at = 0; at < digits.size(); at += 2) {
    const char *const begin = &digits[at], *const end = begin + std::min<size_t>(2, digits.size() - at);
    uint8_t byte = 0;
    const char* const stop = std::from_chars(begin, end, byte, 16).ptr;
    if (stop != end) refuse("a character that is no hexadecimal digit, at ", quoted({stop, digits.end()}));
    if (at / 2 < array.point_size) array.bytes[index * array.point_size + at / 2] = byte;
  }
  if (digits.size() != 2 * array.point_size) {
    refuse(digits.size(), " hexadecimal digits, and must have ", 2 * array.point_size);
  }
}

// `absence` is the cause if the text ends before the first point.
void read_array(Words& words, SetupArray& array, const char* absence = nullptr) {
  for (size_t i = 0; i < array.count; ++i) {
    const std::string_view word = words.next();
    require(!word.empty(), "the setup ends at line ", words.line(), ", with ", i, " of the ", array.count,
            " points of ", array.name, ": ", i == 0 && absence != nullptr ? absence : "it is truncated");
    array.lines.push_back(words.line());
    read_point(word, array, i);
  }
}

}  // namespace

SetupArrays parse_setup(std::string_view text) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  const bool wide = text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF") ||
                    (text.size() >= 2 && (text[0] == 0) != (text[1] == 0));
  require(!wide, "line 1: the setup is in UTF-16 or UTF-32; save it as UTF-8");

  Words words(text);
  SetupArrays arrays;
  read_count(words, "G1", arrays.lagrange.count);
  read_count(words, "G2", arrays.g2.count);
  read_array(words, arrays.lagrange);
  read_array(words, arrays.g2);
  read_array(words, arrays.monomial, "it has the old format; use the file of c-kzg 2 or later");
  const std::string_view more = words.next();
  require(more.empty(), "line ", words.line(), ": ", quoted(more), " follows the last point");
  return arrays;
}

}  // namespace lux::eth
