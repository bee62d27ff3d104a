// Runs the tests, printing only failures, each reason for a skip once, and the counts.
#include <gtest/gtest.h>

#include <iostream>
#include <map>
#include <string>

namespace {

constexpr int kAllSkipped = 77;

class Summary : public testing::EmptyTestEventListener {
  void OnTestPartResult(const testing::TestPartResult& part) override {
    if (part.skipped()) ++skips_[part.message()];
    if (!part.failed()) return;
    std::cout << (part.file_name() != nullptr ? part.file_name() : "") << ':' << part.line_number() << ": "
              << part.message() << '\n';
  }

  void OnTestEnd(const testing::TestInfo& test) override {
    if (test.result()->Failed())
      std::cout << "FAILED " << test.test_suite_name() << '.' << test.name() << '\n';
  }

  void OnTestProgramEnd(const testing::UnitTest& all) override {
    for (const auto& [reason, count] : skips_) std::cout << "skipped " << count << ": " << reason << '\n';
    std::cout << all.successful_test_count() << " passed, " << all.failed_test_count() << " failed, "
              << all.skipped_test_count() << " skipped\n";
  }

  std::map<std::string, int> skips_;
};

}  // namespace

// With --verbose, GoogleTest's own report is printed instead.
int main(int argc, char** argv) {
  std::cout << std::unitbuf;  // A crash must not lose the failures before it.
  testing::InitGoogleTest(&argc, argv);
  testing::UnitTest& all = *testing::UnitTest::GetInstance();
  if (argc < 2 || std::string(argv[1]) != "--verbose") {
    delete all.listeners().Release(all.listeners().default_result_printer());
    all.listeners().Append(new Summary);
  }
  const int status = RUN_ALL_TESTS();
  return status == 0 && all.successful_test_count() == 0 && all.skipped_test_count() > 0 ? kAllSkipped
                                                                                         : status;
}
