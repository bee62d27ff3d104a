#pragma once

#include "safety/example.hpp"
#include "support/target.hpp"

namespace lux::test {

// The examples that $LUX_EXAMPLES, a regular expression, finds; by default all, but for the slow ones in a
// quick run.
std::vector<Example> chosen_examples();

// Says where the program was, if it crashes.
void note_progress(const std::string& step);

class OnExamples : public OnTarget {
 protected:
  // Skips a quick run below the widest CPU level.
  void SetUp() override;

  // The host's, and on a GPU the device's too.
  std::vector<LuxMemory> memories() const;
  // Of the target's pool and the CPU's.
  uint64_t pool_bytes() const;
  // Prints a count for the record.
  static void report(size_t count, const char* what);
};

// That the call succeeded and broke no rule.
testing::AssertionResult is_clean(const Outcome& outcome);

}  // namespace lux::test
