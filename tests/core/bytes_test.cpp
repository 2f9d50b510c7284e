#include <tandem/core/bytes.hpp>

#include <support/errors.hpp>

namespace tandem::test {

TEST(Bytes, ReadsSizesAsPeopleTypeThem) {
  EXPECT_EQ(parse_bytes("4096"), 4096U);
  EXPECT_EQ(parse_bytes("512M"), 536870912U);
  EXPECT_EQ(parse_bytes("1.5GiB"), 1610612736U);
  EXPECT_EQ(parse_bytes(" 2 gb "), 2147483648U);
  EXPECT_EQ(parse_bytes("3k"), 3072U);
  EXPECT_EQ(parse_bytes("0"), 0U);
}

TEST(Bytes, RejectsWhatIsNoSizeAndQuotesIt) {
  for (const char* text :
       {"", "M", "-1G", "nan", "inf", "1e400", "1e30T", "12 parsecs", "1,5G", "1Mx", "50%"}) {
    EXPECT_TRUE(fails_with(ErrorCode::usage, {std::string("'") + text + "'"}, [&] { parse_bytes(text); }));
  }
}

TEST(Bytes, FormatsThreeDigits) {
  EXPECT_EQ(format_bytes(0), "0 B");
  EXPECT_EQ(format_bytes(1000), "1000 B");
  EXPECT_EQ(format_bytes(1536), "1.5 KiB");
  EXPECT_EQ(format_bytes(200 * mib), "200 MiB");
  EXPECT_EQ(format_bytes(1000 * mib - 1), "1000 MiB");
  EXPECT_EQ(format_bytes(gib - 1), "1 GiB");
}

TEST(Budget, ResolvesSizesSharesAndAuto) {
  EXPECT_EQ(Budget::parse("60%").resolve(1000), 600U);
  EXPECT_EQ(Budget::parse("1K").resolve(10), 1024U);
  EXPECT_EQ(Budget::parse("Auto").resolve(10), std::nullopt);
  EXPECT_TRUE(fails_with(ErrorCode::usage, {"150%"}, [] { Budget::parse("150%"); }));
}

TEST(Budget, WritesWhatItReads) {
  for (const char* text : {"auto", "60%", "2G", "1536M", "12345", "0"}) {
    EXPECT_EQ(Budget::parse(text).to_string(), text);
  }
}

}  // namespace tandem::test
