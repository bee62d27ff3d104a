// Reads the Keccak team's files of known answers.
#pragma once

#include <fstream>
#include <string>
#include <vector>

#include "support/bytes.hpp"
#include "support/vectors.hpp"

namespace lux::test {

struct KnownAnswer {
  Bytes message, output;
};

inline std::vector<KnownAnswer> read_known_answers(const std::string& relative) {
  std::vector<KnownAnswer> answers;
  std::ifstream file(vector_path(relative));
  size_t bits = 0;
  for (std::string line; std::getline(file, line);) {
    const std::string value = line.substr(line.rfind(' ') + 1);
    if (line.starts_with("Len = ")) bits = std::stoul(value);
    if (line.starts_with("Msg = ")) answers.push_back({bits == 0 ? Bytes{} : from_hex(value), {}});
    if (line.starts_with("MD = ") || line.starts_with("Squeezed = ")) answers.back().output = from_hex(value);
  }
  return answers;
}

}  // namespace lux::test
