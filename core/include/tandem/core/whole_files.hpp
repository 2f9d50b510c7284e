#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include <tandem/core/bytes.hpp>

namespace tandem {

/// Reads a text file as UTF-8, and turns every line ending into "\n". Throws `file_format` if it has more
/// than `limit` bytes.
std::string read_text_file(const std::filesystem::path& path, Bytes limit = 16 * mib);

/// Replaces `path` with `contents`, whole or not at all. The file keeps its mode and owner, and one that is
/// read-only is never replaced.
void write_file(const std::filesystem::path& path, std::string_view contents);

}  // namespace tandem
