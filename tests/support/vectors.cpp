#include "support/vectors.hpp"

#include <algorithm>
#include <cstdlib>

namespace lux::test {
namespace {

std::string variable(const char* name, const char* fallback = "") {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? value : fallback;
}

}  // namespace

std::filesystem::path vector_path(const std::string& relative) {
  return std::filesystem::path(variable("LUX_VECTORS", "../shared/vectors")) / relative;
}

bool is_required(const std::string& what) {
  std::string words = " " + variable("LUX_REQUIRE") + " ";
  std::ranges::replace(words, ',', ' ');
  return words.find(" " + what + " ") != std::string::npos;
}

bool long_tests() { return variable("LUX_LONG_TESTS", "0") != "0"; }

}  // namespace lux::test
