// Several byte ranges as one message, for a hash such as H(R || A || M).
#pragma once

#include <algorithm>
#include <array>
#include <cstring>

#include "math/flow.hpp"

namespace lux::math {

// At any alignment. `data` may be NULL if `size` is 0.
struct ByteSpan {
  const uint8_t* data;
  uint64_t size;
};

// Gives the message block by block. Only the parts' lengths and addresses decide a branch.
template <size_t Parts>
class Joined {
 public:
  LUX_INLINE explicit Joined(const std::array<ByteSpan, Parts>& parts) : parts_(parts) {
    LUX_UNROLL
    for (size_t i = 0; i < Parts; ++i) length_ += parts[i].size;
  }

  // Of the whole message.
  LUX_INLINE uint64_t length() const { return length_; }

  // Passes over `bytes` bytes, which it does not read, before the first block is taken.
  LUX_INLINE void skip(uint64_t bytes) {
    marked_ = bytes > length_;
    LUX_UNROLL
    for (size_t i = 0; i < Parts; ++i) {
      const uint64_t size = std::min(parts_[i].size, bytes);
      parts_[i] = {parts_[i].data + size, parts_[i].size - size};
      bytes -= size;
    }
  }

  // The next Count little-endian words. The byte `marker` follows the message, and then zeros.
  template <class T, size_t Count>
  LUX_INLINE std::array<T, Count> next(uint8_t marker) {
    std::array<T, Count> words{};
#ifdef LUX_WGSL
    if (ByteSpan& part = parts_[0]; part.size >= sizeof words) {
      std::memcpy(&words, part.data, sizeof words);
      part = {part.data + sizeof words, part.size - sizeof words};
      return words;
    }
    // A driver compiles a loop much sooner. Each word enters at the end.
    LUX_NO_UNROLL
    for (size_t i = 0; i < Count; ++i) {
      unrolled<Count - 1>([&](size_t at) LUX_INLINE_LAMBDA { words[at] = words[at + 1]; });
      words.back() = next_word<T>(marker);
    }
#elif defined(LUX_ON_GPU)
    LUX_UNROLL
    for (size_t i = 0; i < Count; ++i) words[i] = next_word<T>(marker);
#else
    auto* bytes = reinterpret_cast<uint8_t*>(words.data());
    size_t filled = 0;
    for (ByteSpan& part : parts_) {
      const size_t size = std::min<uint64_t>(part.size, sizeof words - filled);
      if (size == 0) continue;
      std::memcpy(bytes + filled, part.data, size);
      part = {part.data + size, part.size - size};
      filled += size;
    }
    if (filled < sizeof words && !std::exchange(marked_, true)) bytes[filled] = marker;
#endif
    return words;
  }

 private:
#ifdef LUX_ON_GPU
  // Registers cannot be indexed, so the part that is being read is always the first.
  template <class T>
  LUX_INLINE T next_word(uint8_t marker) {
    ByteSpan& part = parts_[0];
    T word = 0;
#ifdef LUX_WGSL
    if (part.size >= sizeof(T)) {
      std::memcpy(&word, part.data, sizeof word);
#else
    const unsigned skip = reinterpret_cast<uintptr_t>(part.data) % 4;
    if (part.size >= sizeof(T) + (4 - skip) % 4) {
      const auto* aligned = reinterpret_cast<const uint32_t*>(part.data - skip);
      constexpr size_t kHalves = sizeof(T) / 4;
      uint32_t read[kHalves + 1];
      LUX_UNROLL
      for (size_t i = 0; i <= kHalves; ++i) read[i] = i < kHalves || skip != 0 ? aligned[i] : 0;
      LUX_UNROLL
      for (size_t i = 0; i < kHalves; ++i)
        word |= T{__funnelshift_r(read[i], read[i + 1], 8 * skip)} << 32 * i;
#endif
      part = {part.data + sizeof(T), part.size - sizeof(T)};
      return word;
    }
    LUX_NO_UNROLL
    for (unsigned at = 0; at < sizeof(T) && !marked_;) {
      if (part.size != 0) {
        word |= T{*part.data} << 8 * at++;
        part = {part.data + 1, part.size - 1};
      } else if (++ended_ < Parts) {
        LUX_UNROLL
        for (size_t i = 0; i + 1 < Parts; ++i) parts_[i] = parts_[i + 1];
      } else {
        word |= T{marker} << 8 * at;
        marked_ = true;
      }
    }
    return word;
  }
#endif

  std::array<ByteSpan, Parts> parts_;  // what is left of them
  uint64_t length_ = 0;
  [[maybe_unused]] uint32_t ended_ = 0;
  bool marked_ = false;
};

template <class... Spans>
LUX_INLINE Joined<sizeof...(Spans)> joined(const Spans&... parts) {
  return Joined<sizeof...(Spans)>({ByteSpan(parts)...});
}

}  // namespace lux::math
