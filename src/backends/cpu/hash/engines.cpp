// The times are those of a Sapphire Rapids core.
#include "backends/cpu/hash/word_engine.hpp"
#include "math/hash/blake3.hpp"
#include "math/hash/keccak.hpp"
#include "math/hash/sha256.hpp"

namespace lux::cpu::LUX_LEVEL {

const Engine& keccak256_engine() {
  static constexpr Engine kEngine =
      word_engine<math::Keccak256>(by_level(400, 330, 330), by_level(700, 550, 380));
  return kEngine;
}

const Engine& blake3_engine() {
  static constexpr Engine kEngine = word_engine<math::Blake3>(by_level(80, 80, 80), by_level(180, 140, 160));
  return kEngine;
}

const Engine& sha256_engine() {
  static constexpr Engine kWords =
      word_engine<math::Sha256>(by_level(250, 200, 200), by_level(500, 420, 320));
  const Engine* instructions = sha256_instruction_engine();
  if (instructions == nullptr) return kWords;
  if (kWords.width < 16) return *instructions;
  // Sixteen lanes outrun the instructions.
  static const Engine both = [&] {
    Engine engine = kWords;
    engine.alone = instructions->alone;
    engine.alone_nanoseconds = instructions->alone_nanoseconds;
    return engine;
  }();
  return both;
}

}  // namespace lux::cpu::LUX_LEVEL
