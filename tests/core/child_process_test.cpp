#include <tandem/core/detail/child_process.hpp>

#include <gtest/gtest.h>

#include <csignal>
#include <thread>

#include <support/errors.hpp>
#include <support/scratch.hpp>

namespace tandem {
namespace {

TEST(ChildProcess, PassesArgumentsWithNoShellBetween) {
  ChildProcess child({.program = "printf", .arguments = {"%s|", "a b", "$HOME; `id`", ""}});
  EXPECT_TRUE(child.wait().succeeded());
  EXPECT_EQ(child.output(), "a b|$HOME; `id`||");
}

TEST(ChildProcess, KeepsOutputErrorsAndStatusApart) {
  ChildProcess child({.program = "sh",
                      .arguments = {"-c", "echo $GIVEN-$HOME; echo trouble >&2; exit 3"},
                      .environment = {{"GIVEN", "yes"}, {"HOME", std::nullopt}}});
  EXPECT_EQ(child.wait().describe(), "exited with status 3");
  EXPECT_EQ(child.output(), "yes-\n");
  EXPECT_EQ(child.errors(), "trouble\n");
}

TEST(ChildProcess, CarriesMoreThanAPipeHoldsBothWays) {
  const std::string text(3'000'000, 'x');
  ChildProcess child({.program = "cat", .piped_input = true});
  EXPECT_TRUE(child.write(std::as_bytes(std::span(text))));
  EXPECT_TRUE(child.wait().succeeded());
  EXPECT_TRUE(child.output() == text);
}

TEST(ChildProcess, WritingToOneThatHasGoneRaisesNoSignal) {
  const std::string text(3'000'000, 'x');
  ChildProcess child({.program = "true", .piped_input = true});
  EXPECT_FALSE(child.write(std::as_bytes(std::span(text))));
}

TEST(ChildProcess, CanBeKilledAfterADeadline) {
  ChildProcess child({.program = "sleep", .arguments = {"100"}});
  EXPECT_FALSE(child.wait_for(std::chrono::milliseconds(10)));
  child.kill();
  EXPECT_EQ(child.wait().signal, SIGKILL);
  EXPECT_NE(kill(child.id(), 0), 0);
}

TEST(ChildProcess, DiesWithItsParent) {
  std::optional<ChildProcess> child;
  std::thread([&] { child.emplace(ChildOptions{.program = "sleep", .arguments = {"100"}}); }).join();
  EXPECT_EQ(child->wait().signal, SIGKILL);
}

TEST(ChildProcess, NamesAProgramThatCannotRun) {
  const test::Scratch scratch;
  EXPECT_TRUE(test::fails_with(ErrorCode::file_missing, {"'no-such-program'", "PATH"},
                               [] { ChildProcess({.program = "no-such-program"}).wait(); }));
  EXPECT_TRUE(test::fails_with(ErrorCode::file_access, {"plain.txt"},
                               [&] { ChildProcess({.program = scratch.write("plain.txt", "")}).wait(); }));
}

}  // namespace
}  // namespace tandem
