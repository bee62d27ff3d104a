// Canonical RLP. Every other encoding of a value is Invalid.
#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "recover/invalid.hpp"

namespace lux::cli::rlp {

using Bytes = std::span<const uint8_t>;

inline constexpr uint8_t kString = 0x80, kList = 0xc0;  // the first bytes of the empty ones
inline constexpr size_t kLongestShort = 55;             // a longer payload's length follows the first byte

// Takes items from the front of a list's payload. Each `name` is a literal, for the message.
class Items {
 public:
  explicit Items(Bytes payload) : rest_(payload) {}

  Bytes rest() const { return rest_; }
  bool empty() const { return rest_.empty(); }
  bool at_list() const { return !empty() && rest_[0] >= kList; }

  Items list(const char* name) {
    if (!empty() && !at_list()) throw Invalid{name, "is not a list"};
    return Items(take(name, kList));
  }

  Bytes string(const char* name) {
    if (at_list()) throw Invalid{name, "is a list"};
    if (!empty() && rest_[0] < kString) return advance(1);
    const Bytes payload = take(name, kString);
    if (payload.size() == 1 && payload[0] < kString) throw Invalid{name, kNotCanonical};
    return payload;
  }

  // Big-endian, and empty for zero.
  Bytes integer(const char* name) {
    const Bytes digits = string(name);
    if (!digits.empty() && digits[0] == 0) throw Invalid{name, "has a leading zero byte"};
    return digits;
  }

  // Of the list called `name`.
  void expect_end(const char* name) const {
    if (!empty()) throw Invalid{name, "has too many fields"};
  }

 private:
  static constexpr const char* kNotCanonical = "is not in canonical RLP";
  static constexpr const char* kCutShort = "is cut short";

  Bytes advance(size_t size) {
    const Bytes front = rest_.first(size);
    rest_ = rest_.subspan(size);
    return front;
  }

  Bytes take(const char* name, uint8_t base) {
    if (empty()) throw Invalid{name, "is missing"};
    uint64_t size = advance(1)[0] - base;
    if (size > kLongestShort) {
      if (size - kLongestShort > rest_.size()) throw Invalid{name, kCutShort};
      const Bytes digits = advance(size - kLongestShort);
      size = 0;
      for (const uint8_t digit : digits) size = size << 8 | digit;
      if (digits[0] == 0 || size <= kLongestShort) throw Invalid{name, kNotCanonical};
    }
    if (size > rest_.size()) throw Invalid{name, kCutShort};
    return advance(size);
  }

  Bytes rest_;
};

inline void append_list_header(std::vector<uint8_t>& out, size_t payload_size) {
  if (payload_size <= kLongestShort) return out.push_back(kList + payload_size);
  const size_t digits = (std::bit_width(payload_size) + 7) / 8;
  out.push_back(kList + kLongestShort + digits);
  for (size_t i = digits; i-- > 0;) out.push_back(payload_size >> (8 * i));
}

}  // namespace lux::cli::rlp
