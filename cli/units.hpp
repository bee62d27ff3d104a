#pragma once

#include <cstdio>
#include <string>

namespace lux::cli {

// A value to three digits, with an SI prefix before the unit: "1.25 ms", "30.1 M/s".
inline std::string with_prefix(double value, const std::string& unit) {
  static constexpr const char* kPrefixes[] = {"n", "u", "m", "", "k", "M", "G", "T", "P"};
  if (value == 0) return "0 " + unit;
  size_t prefix = 0;
  value *= 1e9;
  for (; value >= 999.5 && prefix + 1 < std::size(kPrefixes); ++prefix) value /= 1000;
  char digits[32];
  std::snprintf(digits, sizeof digits, "%.*f ", value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2, value);
  return digits + (kPrefixes[prefix] + unit);
}

}  // namespace lux::cli
