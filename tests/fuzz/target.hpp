#pragma once

#include <algorithm>
#include <array>
#include <fstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include <support/scratch.hpp>
#include <tandem/core/embedded_file.hpp>

namespace tandem::fuzz {

/// A family of parsers, with what their results are used for next.
struct Target {
  /// Inputs that `consume` accepts, for a fuzzer to start from.
  std::vector<std::string> (*seeds)();
  /// Returns, or refuses the input with an Error. Any other end is a fault.
  void (*consume)(std::string_view input);
};

Target caches();
Target command_lines();
Target host_limits();
Target kernel_sources();
Target points();
Target settings();
Target shader_sources();
Target traces();
Target volumes();
Target zarr();

/// Stops at a result that breaks a promise, with an exception that cannot pass for a refusal.
inline void require(bool holds, const char* promise) {
  if (!holds) throw std::logic_error(promise);
}

/// Throws for a fault, but not for a refusal.
inline void feed(const Target& target, std::string_view input) {
  try {
    target.consume(input);
  } catch (const Error& refusal) {
    require(refusal.code() != ErrorCode::invalid_argument, "bad input is not blamed on the caller");
  }
}

/// Removes the start of `input` through the first `end`, and returns it without that.
inline std::string_view take_until(char end, std::string_view& input) {
  const std::string_view part = input.substr(0, input.find(end));
  input.remove_prefix(std::min(part.size() + 1, input.size()));
  return part;
}

/// Targets take their options from such lines.
inline std::string take_line(std::string_view& input) { return std::string(take_until('\n', input)); }

/// A source called "main" and its headers "a" and "b/c", which `input` holds with a zero byte between each.
inline std::array<EmbeddedFile, 3> source_files(std::string_view input) {
  std::array<EmbeddedFile, 3> files{{{"main"}, {"a"}, {"b/c"}}};
  for (EmbeddedFile& file : files) file.contents = take_until('\0', input);
  return files;
}

/// Keeps the names of files in `text` from leading to another folder.
inline std::string without_slashes(std::string text) {
  std::ranges::replace_if(text, [](char c) { return c == '/' || c == '\\'; }, '_');
  return text;
}

/// An input as a file, for as long as this lives.
class InputFile {
 public:
  InputFile(std::filesystem::path path, std::string_view contents) : path_(std::move(path)) {
    std::ofstream(path_, std::ios::binary) << contents;
  }
  ~InputFile() {
    std::error_code absent;
    std::filesystem::remove(path_, absent);
  }
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace tandem::fuzz
