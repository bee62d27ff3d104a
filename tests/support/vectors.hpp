// The public vectors, in $LUX_VECTORS or ../shared/vectors.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <string>

namespace lux::test {

std::filesystem::path vector_path(const std::string& relative);

// Whether `what` is a word of $LUX_REQUIRE, which turns the skip for its absence into a failure: "vectors",
// a backend, a CPU level, or a tool.
bool is_required(const std::string& what);

// Whether $LUX_LONG_TESTS asks for the long form of the seeded tests.
bool long_tests();

}  // namespace lux::test

// Ends the test, as skipped or, if `what` is required, as failed.
#define LUX_SKIP_WITHOUT(what, why)                                                    \
  do {                                                                                 \
    if (::lux::test::is_required(what)) FAIL() << (what) << " is required: " << (why); \
    GTEST_SKIP() << "no " << (what) << ": " << (why);                                  \
  } while (false)

// Ends the test if this file or folder of the public vectors is absent.
#define LUX_NEED_VECTORS(relative)                                                                         \
  do {                                                                                                     \
    const auto lux_path = ::lux::test::vector_path(relative);                                              \
    if (!std::filesystem::exists(lux_path)) LUX_SKIP_WITHOUT("vectors", lux_path.string() + " is absent"); \
  } while (false)
