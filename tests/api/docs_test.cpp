// The docs' lists are those of the product, and their links lead somewhere.

#include <gmock/gmock.h>

#include <set>

#include <support/studio.hpp>
#include <tandem/core/detail/text.hpp>
#include <tandem/interop/detail/workarounds.hpp>

namespace tandem::test {

class Docs : public testing::Test {
 protected:
  /// Each run of `text` that follows `open` and ends before any character of `close`.
  static std::set<std::string> between(std::string_view text, std::string_view open, std::string_view close) {
    std::set<std::string> found;
    for (std::size_t at = text.find(open); at != std::string::npos; at = text.find(open, at)) {
      at += open.size();
      found.emplace(text.substr(at, text.find_first_of(close, at) - at));
    }
    return found;
  }

  /// The names by which a link reaches a page's headings.
  static std::set<std::string> anchors(const std::filesystem::path& page) {
    std::set<std::string> names;
    for (const std::string& heading : between(read_file(page), "# ", "\n")) {
      std::string name = to_lower(heading);
      std::erase_if(name, [](char c) { return std::string_view(",.:`'()").find(c) != std::string::npos; });
      std::ranges::replace(name, ' ', '-');
      names.insert(name);
    }
    return names;
  }

  std::string section(const std::string& page, const std::string& heading) const {
    const std::string text = read_file(root / "docs" / page);
    const std::size_t start = text.find("\n## " + heading + '\n');
    return text.substr(start, text.find("\n## ", start + 1) - start);
  }

  const std::filesystem::path root = TANDEM_SOURCE_DIR;
};

TEST_F(Docs, EveryLinkLeadsToAFileAndItsHeadingAndTheReadmeListsEveryPage) {
  std::vector<std::filesystem::path> pages{root / "README.md", root / "CONTRIBUTING.md"};
  for (const auto& entry : std::filesystem::directory_iterator(root / "docs")) {
    if (entry.path().extension() != ".md") continue;
    pages.push_back(entry.path());
    EXPECT_THAT(read_file(pages.front()), testing::HasSubstr("](docs/" + entry.path().filename().string()));
  }
  for (const std::filesystem::path& page : pages) {
    for (const std::string& link : between(read_file(page), "](", ")")) {
      if (link.starts_with("https://") || link.find_first_of(" &:") != std::string::npos)
        continue;  // or a lambda
      const std::string file = link.substr(0, link.find('#'));
      const std::filesystem::path target = file.empty() ? page : page.parent_path() / file;
      ASSERT_TRUE(std::filesystem::exists(target)) << page << " links to " << link;
      if (file == link) continue;
      EXPECT_THAT(anchors(target), testing::Contains(link.substr(file.size() + 1))) << page;
    }
  }
}

TEST_F(Docs, TheFlagsAreThoseOfHelp) {
  const std::array words{"docs", "--help"};
  testing::internal::CaptureStdout();
  EXPECT_EQ(run("docs", 2, words.data(), [](App&) {}), 0);
  const std::set<std::string> offered = between(testing::internal::GetCapturedStdout(), "\n  --", " \n");
  EXPECT_GT(offered.size(), 20U);
  EXPECT_EQ(between(section("engine.md", "Flags"), "`--", " `"), offered);
}

TEST_F(Docs, TheWorkaroundsAreThoseOfTheRegister) {
  std::set<std::string> registered;
  for (const detail::Workaround& workaround : detail::workarounds()) registered.emplace(workaround.name);
  EXPECT_EQ(between(section("drivers.md", "Workarounds"), "\n| `", "`"), registered);
}

}  // namespace tandem::test
