// The tests that cannot run on Windows, or under Wine, each with its reason.

#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace tandem::test {
namespace {

struct Skip {
  std::string_view reason;
  /// Each is a part of "Suite.Test".
  std::vector<std::string_view> names;
};

std::vector<Skip> skips() {
  return {
      {"it tests the scripts that install Linux's packages", {"Systems."}},
  };
}

class Skipper : public testing::EmptyTestEventListener {
  void OnTestStart(const testing::TestInfo& test) override {
    const std::string name = std::string(test.test_suite_name()) + '.' + test.name();
    for (const Skip& skip : skips()) {
      if (std::ranges::any_of(skip.names,
                              [&](std::string_view part) { return name.find(part) != std::string::npos; }))
        GTEST_SKIP() << skip.reason;
    }
  }
};

const bool is_listening = (testing::UnitTest::GetInstance()->listeners().Append(new Skipper), true);

}  // namespace
}  // namespace tandem::test
