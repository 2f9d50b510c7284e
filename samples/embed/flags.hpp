#pragma once

#include <optional>
#include <string>

#include <tandem/interop/options.hpp>

namespace embed {

struct Flags {
  bool headless = false;
  /// Nothing runs until the window is closed.
  std::optional<int> frames;
  int width = 1280;
  int height = 720;
  std::string screenshot;
  tandem::BridgeOptions bridge;
};

/// Nothing if it has printed the help. Throws `usage`.
std::optional<Flags> parse_flags(int argc, char** argv);

}  // namespace embed
