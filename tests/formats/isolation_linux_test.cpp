#include <csignal>

#include "checks.hpp"
#include "common/isolation.hpp"

namespace tandem::test {

TEST(Isolation, ReturnsAnswersAndErrorsAndSurvivesACrash) {
  EXPECT_EQ(formats::parse_in_isolation("a.h5", [] { return std::string(100'000, 'x'); }),
            std::string(100'000, 'x'));
  try {
    formats::parse_in_isolation(
        "a.h5", []() -> std::string { throw Error(ErrorCode::usage, "", "row " + excerpt("secret")); });
    ADD_FAILURE();
  } catch (const Error& error) {
    EXPECT_EQ(error.code(), ErrorCode::usage);
    EXPECT_EQ(error.redacted(), "row [...]");
  }
  testing::internal::CaptureStderr();
  EXPECT_TRUE(fails_with(ErrorCode::file_format, {"'a.h5' is damaged"}, [] {
    formats::parse_in_isolation("a.h5", [] {
      std::fputs("noise", stderr);
      return std::to_string(std::raise(SIGSEGV));
    });
  }));
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

}  // namespace tandem::test
