#include <gmock/gmock.h>

#include <tandem/core/files.hpp>

namespace tandem::test {

TEST(Headers, EachPublicOneIsAmongThoseUsed) {
  const std::filesystem::path root = TANDEM_SOURCE_DIR;
  int headers = 0;
  for (const std::string module : {"core", "compute", "interop", "io", "engine"}) {
    const std::string uses = read_file(root / "tests/api" / ("uses_" + module + ".cpp"));
    const std::filesystem::path folder = root / module / "include";
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
      if (entry.path().extension() != ".hpp" || entry.path().parent_path().filename() == "detail") continue;
      const std::string name = entry.path().lexically_relative(folder).string();
      EXPECT_NE(uses.find("#include <" + name + ">"), std::string::npos) << name;
      ++headers;
    }
  }
  EXPECT_GE(headers, 61);
}

}  // namespace tandem::test
