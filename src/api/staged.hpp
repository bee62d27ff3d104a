#pragma once

#include "api/steps.hpp"
#include "common/host.hpp"

namespace lux::core {

// A caller's buffer as a backend's steps need it: where it lies if they can use that, and otherwise a copy.
class Staged {
 public:
  static bool usable(const Steps& steps, const LuxBuffer& buffer, size_t alignment = alignof(uint64_t)) {
    return (on_device(buffer) || steps.table.backend == LUX_BACKEND_CPU) &&
           reinterpret_cast<uintptr_t>(buffer.data) % alignment == 0;
  }

  static Staged input(const Steps& steps, const LuxBuffer& buffer, size_t alignment = alignof(uint64_t)) {
    Staged staged(steps, buffer, alignment);
    if (staged.copied()) steps.copy(staged.buffer(), buffer);
    return staged;
  }

  // Runs write(room), and brings what that queued to `buffer`. If `reads`, the room starts with its contents.
  template <class Write>
  static void output(const Steps& steps, const LuxBuffer& buffer, const Write& write,
                     size_t alignment = alignof(uint64_t), bool reads = false) {
    const Staged staged = reads ? input(steps, buffer, alignment) : Staged(steps, buffer, alignment);
    write(staged.buffer());
    if (staged.copied()) steps.copy(buffer, staged.buffer());
  }

  LuxBuffer buffer() const { return copied() ? copy_.buffer() : callers_; }

 private:
  Staged(const Steps& steps, const LuxBuffer& buffer, size_t alignment)
      : callers_(buffer), copy_(steps.allocate(usable(steps, buffer, alignment) ? 0 : buffer.size)) {}

  bool copied() const { return copy_.buffer().size != 0; }

  LuxBuffer callers_;
  Temporary copy_;
};

// The items of a batch that go through the backend together.
struct Piece {
  size_t first, count, total;

  // Its share of an array with the same number of bytes for each item, or of an empty one.
  LuxBuffer of(const LuxBuffer& array) const {
    const size_t each = array.size / total;
    return slice(array, first * each, count * each);
  }
};

template <class Body>
void for_pieces(size_t total, size_t most, const Body& body) {
  for (size_t first = 0; first < total; first += most)
    body(Piece{first, std::min(most, total - first), total});
}

// Runs `body`. With a buffer in host memory it waits for the stream first, whose work may still write there,
// and afterwards.
template <class Body>
void in_stream_order(const Steps& steps, std::initializer_list<LuxBuffer> buffers, const Body& body) {
  const bool waits =
      std::ranges::any_of(buffers, [](const LuxBuffer& each) { return each.size != 0 && !on_device(each); });
  if (waits) steps.queue->sync();
  body();
  if (waits) steps.queue->sync();
}

}  // namespace lux::core
