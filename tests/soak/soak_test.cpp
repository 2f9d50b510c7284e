#include <gmock/gmock.h>

#include <support/programs.hpp>
#include <support/virtual_display.hpp>

namespace tandem::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::EndsWith;
using testing::HasSubstr;

Outcome run_soak(std::vector<std::string> arguments) {
  arguments.insert(arguments.end(), {"--seconds", "0", "--set", "data=4M", "--set", "height=120"});
  return run_to_end({.program = sample_path("soak"), .arguments = arguments});
}

TEST(Soak, KeepsContentsAndStaysFlatInAWindow) {
  const VirtualDisplay display;
  std::vector<std::string> arguments{"--vsync", "off", "--set", "round=40"};
  // A sanitizer's records, and the freed memory that it holds back, grow by hundreds of mebibytes.
  if (TANDEM_SANITIZED != 0) arguments.insert(arguments.end(), {"--set", "allowance=2G"});
  const Outcome outcome = run_soak(arguments);
  EXPECT_EQ(outcome.status, 0) << outcome.output << outcome.errors;
  EXPECT_THAT(
      outcome.output,
      AllOf(ContainsRegex("160 frames, [1-9][0-9]* budgets, [1-9][0-9]* resizes, [1-9]"),
            ContainsRegex("[1-9][0-9]* voxels"), ContainsRegex("[1-9][0-9]* evictions"), EndsWith("flat\n")));
}

TEST(Soak, NoticesALeak) {
  const Outcome outcome = run_soak({"--headless", "--set", "round=2", "--set", "leak=24M"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.errors, HasSubstr("rows in the ledger grew by 2"));
  EXPECT_THAT(outcome.errors, HasSubstr("bytes in the ledger grew by 50331648"));
}

}  // namespace
}  // namespace tandem::test
