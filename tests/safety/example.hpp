// One valid use of each exported call. The tests of this directory replay them: with an argument changed,
// with the data corrupted, with an allocation failing, and from many threads.
#pragma once

#include <string>
#include <vector>

#include "safety/call.hpp"

namespace lux::test {

// As a batch: one item, which takes so long that the quick tests leave the call out.
inline constexpr size_t kSlow = SIZE_MAX;

struct Example {
  std::string name;
  // The items of a call that takes some tens of milliseconds on one core; 0 if it has no batch.
  size_t batch;
  bool is_slow;
  void (*body)(Call&);

  // By name.
  static std::vector<Example>& all();

  Outcome run(const Setting& setting) const;
};

bool add_example(const char* name, size_t batch, void (*body)(Call&));

}  // namespace lux::test

// Starts the body of the example for `function`, which has the Call `c` and makes one call through it.
#define LUX_EXAMPLE(function, batch)                                                            \
  void example_##function(Call& c);                                                             \
  const bool added_##function = ::lux::test::add_example(#function, batch, example_##function); \
  void example_##function(Call& c)

// The same for one of several functions with the same arguments: the body is shape(c, function, ...).
#define LUX_EXAMPLE_LIKE(shape, function, batch, ...) \
  LUX_EXAMPLE(function, batch) { shape(c, function __VA_OPT__(, ) __VA_ARGS__); }
