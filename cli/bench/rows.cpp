#include "bench/rows.hpp"

#include <cstdio>
#include <nlohmann/json.hpp>

namespace lux::cli {

void print_json(const std::vector<Row>& rows) {
  auto list = nlohmann::ordered_json::array();
  for (const Row& row : rows) {
    auto& object = list.emplace_back();
    for (const auto& field : row) {
      std::visit([&](const auto& value) { object[field.first] = value; }, field.second);
    }
  }
  std::puts(list.dump(2).c_str());
}

}  // namespace lux::cli
