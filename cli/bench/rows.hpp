// Results as JSON. It keeps the JSON library, which is slow to compile, to one file.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace lux::cli {

using Row = std::vector<std::pair<std::string, std::variant<std::string, uint64_t, double>>>;

// Prints a list of objects to standard output.
void print_json(const std::vector<Row>& rows);

}  // namespace lux::cli
