#pragma once

#include <optional>
#include <span>
#include <string_view>

namespace tandem {

/// A file compiled into the program by the CMake function `tandem_embed`.
struct EmbeddedFile {
  std::string_view name;      ///< The name that the program asks for it by.
  std::string_view contents;  ///< Its bytes, which live as long as the program.
};

/// Returns the contents of the file called `name`, if `files` has one.
inline std::optional<std::string_view> find_embedded(std::span<const EmbeddedFile> files,
                                                     std::string_view name) {
  for (const EmbeddedFile& file : files) {
    if (file.name == name) return file.contents;
  }
  return std::nullopt;
}

}  // namespace tandem
