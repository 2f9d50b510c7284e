#include "viewer_window.hpp"

#include <fmt/format.h>

namespace tandem::test {

void ViewerWindow::answer_dialog(const std::vector<std::filesystem::path>& paths) {
  std::string answer;
  for (const std::filesystem::path& path : paths) answer += (answer.empty() ? "" : "//") + path.string();
  scratch.write("dialog.answer", answer + '\n');
  if (path_) return;
  const std::filesystem::path zenity = scratch.write("zenity", R"sh(#!/bin/sh
here=$(dirname "$0")
printf '%s\n' "$@" >"$here/dialog.arguments"
cat "$here/dialog.answer"
)sh");
  std::filesystem::permissions(zenity, std::filesystem::perms::owner_all);
  const char* const programs = std::getenv("PATH");
  path_.emplace("PATH", fmt::format("{}:{}", scratch.path().string(), programs != nullptr ? programs : ""));
}

}  // namespace tandem::test
