// JSON files of the public vectors. The library is slow to compile, so few files include this.
#pragma once

#include <fstream>
#include <nlohmann/json.hpp>

#include "support/vectors.hpp"

namespace lux::test {

inline nlohmann::json read_json(const std::string& relative) {
  return nlohmann::json::parse(std::ifstream(vector_path(relative)));
}

}  // namespace lux::test
