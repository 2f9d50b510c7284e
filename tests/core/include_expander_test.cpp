#include <tandem/core/detail/include_expander.hpp>

#include <gtest/gtest.h>

#include <algorithm>

#include <support/errors.hpp>

namespace tandem {
namespace {

struct Includes : testing::Test {
  /// How many copies of the line "body" the expansion of `main` holds.
  std::ptrdiff_t bodies(const std::string& main,
                        IncludeExpander::Once once = IncludeExpander::Once::guarded_files) {
    IncludeExpander expander(
        [&](const SourceFile&, std::string_view name) -> std::optional<SourceFile> {
          const auto found = headers.find(std::string(name));
          return found != headers.end() ? std::optional(SourceFile{found->first, found->second})
                                        : std::nullopt;
        },
        once);
    return std::ranges::count(expander.expand({"main", main}), "body", &SourceLine::text);
  }

  /// Sixty headers, each of which includes all the earlier ones. '@' in `before` stands for a header's
  /// number.
  void chain(const std::string& before, const std::string& after) {
    std::string includes;
    for (int i = 0; i < 60; ++i) {
      std::string text;
      for (const char c : before) text += c == '@' ? std::to_string(i) : std::string(1, c);
      headers[std::to_string(i)] = text.append(includes).append("body\n").append(after);
      includes.insert(0, "#include \"" + std::to_string(i) + "\"\n");
    }
  }

  std::map<std::string, std::string> headers;
};

TEST_F(Includes, AGuardedHeaderIsExpandedOnce) {
  for (const char* guard : {"// Why.\n#ifndef H@\n#define H@\n", "#if !defined(H@)\r\n# define H@ 1\r\n",
                            "#if !defined H@\n#define H@\n", "#if ! defined ( H@ )\n#define H@\n"}) {
    chain(guard, "#endif /* H */\n");
    EXPECT_EQ(bodies("#include \"59\"\n#include <59>"), 60);
  }
  chain("#pragma once\n", "");
  EXPECT_EQ(bodies("#ifdef A\n#include \"59\"\n#endif"), 60);
  chain("", "");
  EXPECT_EQ(bodies("#include \"59\"", IncludeExpander::Once::all_files), 60);
}

TEST_F(Includes, AHeaderComesAgainWhereTheCompilerMayNotHaveSeenIt) {
  headers["a"] = "#ifndef A\n#define A\nbody\n#endif\n";
  EXPECT_EQ(bodies("#if X\n#include <a>\n#else\n#include <a>\n#endif\n#include <a>\n#include <a>"), 3);
  EXPECT_EQ(bodies("#include <a>\n#if X\n#undef A\n#endif\n#include <a>"), 2);
  EXPECT_EQ(bodies("/*\n#include <a>\n*/\n// \\\n#include <a>\n"), 0);

  for (const char* unguarded :
       {"body\n", "#ifndef A\n#define A\n#endif\nbody\n", "body\n#ifndef A\n#define A\n#endif\n",
        "#ifndef A\n#define A\n#else\nbody\n#endif\n",
        "#ifndef A\n#define A\n#endif\n#if X\nbody\n#endif\n"}) {
    headers["a"] = unguarded;
    EXPECT_EQ(bodies("#include <a>\n#include <a>"), 2) << unguarded;
  }
}

TEST_F(Includes, AnExpansionPastTheLimitIsRefused) {
  chain("", "");
  EXPECT_TRUE(
      test::fails_with(ErrorCode::build_failed, {"'main'", "1,000,000"}, [&] { bodies("#include <59>"); }));
  for (int i = 0; i < 300; ++i) headers[std::to_string(i)] = "#include <" + std::to_string(i + 1) + ">";
  EXPECT_TRUE(test::fails_with(ErrorCode::build_failed, {"'main'", "200"}, [&] { bodies("#include <0>"); }));
}

}  // namespace
}  // namespace tandem
