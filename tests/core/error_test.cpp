#include <gtest/gtest.h>

#include <string>

#include <tandem/core/error.hpp>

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

TEST(Errors, NoContentsEndAnExcerptEarly) {
  std::string every_byte;
  for (int byte = 1; byte < 256; ++byte) every_byte += static_cast<char>(byte);
  EXPECT_EQ(
      Error(ErrorCode::file_format, "", "<" + excerpt(every_byte + excerpt("x") + "y") + ">").redacted(),
      "<[...]>");
}

}  // namespace
}  // namespace tandem
