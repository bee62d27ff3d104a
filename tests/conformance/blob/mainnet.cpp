#include "conformance/blob/mainnet.hpp"

#include <map>

#include "support/json.hpp"

namespace lux::test {

const SetupPoints& SetupPoints::mainnet() {
  static const SetupPoints points = [] {
    const auto json = read_json("kzg4844/trusted_setup.json");
    const auto array = [&](const char* name) {
      std::vector<std::string> digits;
      for (const auto& point : json.at(name)) digits.push_back(point.get<std::string>().substr(2));
      return digits;
    };
    return SetupPoints{array("g1_lagrange"), array("g2_monomial"), array("g1_monomial")};
  }();
  return points;
}

std::string SetupPoints::text(const std::string& line_end) const {
  std::string all = "4096" + line_end + "65" + line_end;
  for (const auto* array : {&g1_lagrange, &g2_monomial, &g1_monomial}) {
    for (const std::string& point : *array) all += point + line_end;
  }
  return all;
}

Bytes joined(const std::vector<std::string>& points) {
  std::string digits;
  for (const std::string& point : points) digits += point;
  return from_hex(digits);
}

void WithSetup::SetUp() {
  OnTarget::SetUp();
  if (gpu == nullptr) return;
  LUX_NEED_VECTORS("kzg4844");
  static auto& setups = *new std::map<LuxBackend, LuxEthSetup*>;
  LuxEthSetup*& shared = setups[backend()];
  if (shared == nullptr) {
    const std::string text = SetupPoints::mainnet().text();
    ASSERT_OK(lux_eth_setup_parse(gpu, text.data(), text.size(), &shared));
  }
  setup = shared;
}

}  // namespace lux::test
