#pragma once

#include <filesystem>

namespace tandem {

/// While an InputWatch exists, the process remembers the files that Tandem reads, so that no output replaces
/// an input. Any thread may use it.
class InputWatch {
 public:
  InputWatch();
  ~InputWatch();
  InputWatch(const InputWatch&) = delete;
  InputWatch& operator=(const InputWatch&) = delete;

  /// Whether the file was read, under any of its names.
  bool has_seen(const std::filesystem::path& path) const;

  /// Each reader calls this with the descriptor of a file that it has opened.
  static void note(int descriptor);
};

}  // namespace tandem
