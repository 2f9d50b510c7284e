#include <gtest/gtest.h>

#include <string>

#include <tandem/core/error.hpp>
#include <tandem/core/log.hpp>

namespace tandem {
namespace {

TEST(Errors, ShowExcerptsButCanLeaveThemOut) {
  const Error error(ErrorCode::file_format, "a.csv",
                    "line 3 is '" + excerpt("Ada,1815") + "', under '" + excerpt("born") + "'.");
  EXPECT_STREQ(error.what(), "line 3 is 'Ada,1815', under 'born'.");
  EXPECT_EQ(error.redacted(), "line 3 is '[...]', under '[...]'.");
}

TEST(Errors, KeepTheExcerptsOfACause) {
  const Error cause(ErrorCode::usage, "", "not '" + excerpt("secret") + "'");
  const Error error(ErrorCode::usage, "", "a.toml:2: " + cause.marked());
  EXPECT_STREQ(error.what(), "a.toml:2: not 'secret'");
  EXPECT_EQ(error.redacted(), "a.toml:2: not '[...]'");
}

TEST(Errors, AndTheLogLeaveOutTheMiddleOfAHugeMessage) {
  const std::string huge(1'000'000, 's');
  const Error error(ErrorCode::file_format, "",
                    "first " + std::string(20'000, '-') + excerpt(huge) + " last");
  const std::string_view shown = error.what();
  EXPECT_LE(shown.size(), 16 * 1024);
  EXPECT_TRUE(shown.starts_with("first -") && shown.ends_with("s last"));
  EXPECT_TRUE(error.redacted().ends_with("left out] [...] last"));

  std::string logged;
  Logger([&](LogLevel, std::string_view message) { logged = message; }).warning(huge);
  EXPECT_LE(logged.size(), 16 * 1024);
  EXPECT_NE(logged.find("left out"), std::string::npos);
}

TEST(Errors, NoContentsEndAnExcerptEarly) {
  std::string every_byte;
  for (int byte = 1; byte < 256; ++byte) every_byte += static_cast<char>(byte);
  EXPECT_EQ(
      Error(ErrorCode::file_format, "", "<" + excerpt(every_byte + excerpt("x") + "y") + ">").redacted(),
      "<[...]>");
}

}  // namespace
}  // namespace tandem
