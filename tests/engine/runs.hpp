#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include <support/programs.hpp>
#include <support/studio.hpp>

namespace tandem::test {

/// Calls `tandem::run` as a program's `main` does, in a working directory of its own.
class Runs : public testing::Test {
 protected:
  using Body = std::function<void(App&)>;

  Runs() { std::filesystem::current_path(scratch.path()); }
  ~Runs() override { std::filesystem::current_path(earlier_directory_); }

  Outcome run_with(const std::vector<std::string>& flags, const Body& body) const {
    std::vector<const char*> words{"tested", "--headless", "--size=32x32", "--background=#000000"};
    for (const std::string& flag : flags) words.push_back(flag.c_str());
    testing::internal::CaptureStdout();
    testing::internal::CaptureStderr();
    const int status = run(info, static_cast<int>(words.size()), words.data(), body);
    return {status, testing::internal::GetCapturedStdout(), testing::internal::GetCapturedStderr()};
  }

  /// Fills all but the edges of the picture.
  static void paint(App& app, Frame& frame, Color color) {
    const auto cell = app.buffer<std::uint32_t>("cell", 1);
    cell.fill(color.packed());
    frame.draw(Field{.colors = cell, .size = {1, 1}});
  }

  static Body painting(Color color) {
    return [color](App& app) {
      for (Frame& frame : app.frames()) paint(app, frame, color);
    };
  }

  static Pixel paint_in(const std::filesystem::path& png) { return read_png(png).at(16, 6); }

  /// The names in a folder, sorted.
  static std::vector<std::string> files(const std::filesystem::path& folder = ".") {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(folder))
      names.push_back(entry.path().filename().string());
    std::ranges::sort(names);
    return names;
  }

  AppInfo info{.name = "tested", .arguments = {{.name = "file"}}};
  Scratch scratch;

 private:
  std::filesystem::path earlier_directory_ = std::filesystem::current_path();
};

}  // namespace tandem::test
