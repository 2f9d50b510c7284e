#include <support/errors.hpp>
#include <support/scoped_variable.hpp>
#include <support/scratch.hpp>

#include "child.hpp"

namespace tandem::test {

TEST(Children, GetTheirArgumentsUnchanged) {
  const std::vector<std::string> words{"a b",          "",  R"(say "hi")", R"(C:\folder\)", R"(\\"\)",
                                       "%PATH% & dir", "*", "Жук 日本 😀"};
  ChildOptions options = child_with({"arguments"});
  std::string expected;
  for (const std::string& word : words) {
    options.arguments.push_back(word);
    expected += word + '|';
  }
  EXPECT_EQ(run_to_end(options).output, expected);
}

TEST(Children, HaveTheirOwnVariablesOutputErrorsAndStatus) {
  const ScopedVariable kept("TANDEM_KEPT", "kept");
  const ScopedVariable removed("TANDEM_REMOVED", "here");
  ChildOptions options = child_with({"variables", "TANDEM_KEPT", "TANDEM_GIVEN", "TANDEM_REMOVED"});
  options.environment = {{"TANDEM_GIVEN", "Жук"}, {"tandem_removed", std::nullopt}};
  ChildProcess child(options);
  EXPECT_EQ(child.wait().describe(), "exited with status 3");
  EXPECT_EQ(child.output(), "kept\nЖук\nnone\n");
  EXPECT_EQ(child.errors(), "trouble\n");
}

TEST(Children, TakeAndGiveMoreThanAPipeHolds) {
  const std::string text(3'000'000, 'x');
  ChildOptions options = child_with({"copy"});
  options.piped_input = true;
  ChildProcess child(options);
  EXPECT_TRUE(child.write(std::as_bytes(std::span(text))));
  EXPECT_TRUE(child.wait().succeeded());
  EXPECT_TRUE(child.output() == text);
  EXPECT_FALSE(child.write(std::as_bytes(std::span(text))));
}

TEST(Children, ThatStopReadingEndAWrite) {
  const std::string text(3'000'000, 'x');
  ChildOptions options = child_with({"arguments"});
  options.piped_input = true;
  EXPECT_FALSE(ChildProcess(options).write(std::as_bytes(std::span(text))));
}

TEST(Children, CanBeKilledAfterADeadline) {
  ChildProcess child(child_with({"wait"}));
  EXPECT_FALSE(child.wait_for(std::chrono::milliseconds(10)));
  child.kill();
  EXPECT_EQ(child.wait().describe(), "was ended from outside");
}

TEST(Children, DieWithAParentThatIsKilled) {
  ChildProcess parent(child_with({"start-child"}));
  const int child = std::stoi(first_line(parent));
  ASSERT_EQ(kill(child, 0), 0);
  // This ends the parent alone, as the Task Manager does.
  ASSERT_EQ(kill(parent.id(), SIGKILL), 0);
  EXPECT_TRUE(eventually([&] { return kill(child, 0) != 0; }));
}

TEST(Children, AreNeverBatchFilesNorFoundInTheWorkingDirectory) {
  const Scratch scratch;
  scratch.write("tool.bat", "exit 0");
  std::filesystem::copy_file(executable_directory() / "windows-child.exe", scratch / "here.exe");
  {
    const ScopedVariable path("PATH", "C:\\absent;\"" + scratch.path().string() + '"');
    EXPECT_EQ(find_program("here"), scratch / "here.exe");
    EXPECT_EQ(find_program("tool"), std::nullopt);
    EXPECT_EQ(find_program("tool.bat"), std::nullopt);
  }
  const ScopedVariable path("PATH", ".;");
  const std::filesystem::path earlier = std::filesystem::current_path();
  std::filesystem::current_path(scratch.path());
  EXPECT_TRUE(fails_with(ErrorCode::file_missing, {"'here'", "PATH"},
                         [] { ChildProcess({.program = "here"}).wait(); }));
  std::filesystem::current_path(earlier);
}

}  // namespace tandem::test
