#include <tandem/core/embedded_file.hpp>

namespace tandem {

std::optional<std::string_view> find_embedded(std::span<const EmbeddedFile> files, std::string_view name) {
  for (const EmbeddedFile& file : files) {
    if (file.name == name) return file.contents;
  }
  return std::nullopt;
}

}  // namespace tandem
