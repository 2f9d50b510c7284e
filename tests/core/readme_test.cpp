#include <gmock/gmock.h>

#include <algorithm>

#include <tandem/core/detail/files.hpp>

namespace tandem::test {

TEST(Readme, ShowsTheHelloSampleWhole) {
  const std::filesystem::path root = TANDEM_SOURCE_DIR;
  const std::string hello = read_file(root / "samples/hello/hello.cpp");
  EXPECT_THAT(read_file(root / "README.md"), testing::HasSubstr("```cpp\n" + hello + "```"));
  EXPECT_LE(std::ranges::count(hello, '\n'), 30);
}

}  // namespace tandem::test
