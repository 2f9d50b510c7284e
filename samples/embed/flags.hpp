#pragma once

#include <optional>
#include <string>

#include <array>
#include <tandem/interop/options.hpp>

namespace embed {

struct Flags {
  bool headless = false;
  /// Without it, the program runs until the window is closed.
  std::optional<int> frames;
  /// Width and height.
  std::array<int, 2> size{1280, 720};
  std::string screenshot;
  tandem::BridgeOptions bridge;
};

/// Returns nothing if it has printed the help. Throws `usage` for wrong flags.
std::optional<Flags> parse_flags(int argc, char** argv);

}  // namespace embed
