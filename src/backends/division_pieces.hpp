// The division of a polynomial that a GPU cannot use where it lies.
#pragma once

#include "backends/field_vectors.hpp"

namespace lux {

inline constexpr size_t kDividedBytes = size_t{64} << 20;

inline size_t piece_room(const LuxBuffer& coefficients) {
  return std::min(coefficients.size, kDividedBytes) + LUX_SCALAR_BYTES;
}

// From the top piece down. Each takes the remainder of those above as one more coefficient. `room` has
// piece_room() bytes. It is device memory, as are the point and the values of `piece`.
template <size_t Length, class Copy, class Divide>
void divide_in_pieces(LuxBuffer coefficients, HornerRuns<Length> piece, LuxBuffer quotient, uint8_t* room,
                      const Copy& copy, const Divide& divide) {
  constexpr size_t kBytes = LUX_SCALAR_BYTES;
  const auto staged = [&](size_t offset, size_t size) {
    return describe(room + offset, size, LUX_MEMORY_DEVICE);
  };
  piece.coefficients = room;
  piece.quotient = quotient.size != 0 ? room : nullptr;
  for (size_t index = divide_up(coefficients.size, kDividedBytes); index-- > 0;) {
    const size_t offset = index * kDividedBytes, size = std::min(kDividedBytes, coefficients.size - offset);
    const bool top = offset + size == coefficients.size;
    copy(staged(0, size), slice(coefficients, offset, size));
    if (!top) copy(staged(size, kBytes), describe(piece.values, kBytes, LUX_MEMORY_DEVICE));
    piece.count = size / kBytes + (top ? 0 : 1);
    divide(piece);
    const size_t found = (piece.count - 1) * kBytes;
    if (quotient.size != 0 && found != 0) copy(slice(quotient, offset, found), staged(0, found));
  }
}

}  // namespace lux
