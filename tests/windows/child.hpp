#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <string>
#include <vector>

#include <support/programs.hpp>

namespace tandem::test {

/// How to start windows-child.
inline ChildOptions child_with(std::vector<std::string> arguments) {
  return {.program = executable_directory() / "windows-child", .arguments = std::move(arguments)};
}

/// Waits for the child's first line, and returns it without its ending.
inline std::string first_line(ChildProcess& child) {
  EXPECT_TRUE(eventually([&] { return child.output().ends_with('\n') || child.wait_for({}); }));
  return child.output().substr(0, child.output().find('\n'));
}

inline std::vector<std::string> names_in(const std::filesystem::path& folder) {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(folder))
    names.push_back(entry.path().filename().string());
  std::ranges::sort(names);
  return names;
}

}  // namespace tandem::test
