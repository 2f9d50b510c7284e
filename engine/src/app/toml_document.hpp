#pragma once

#include <string>
#include <string_view>

// Without this, toml++ writes 0.1 with seventeen digits.
#define TOML_FLOAT_CHARCONV 1  // NOLINT(modernize-macro-to-enum)
#include <toml++/toml.h>

namespace tandem::engine {

/// Throws `usage`, naming `file` and the line, for text that is not TOML or has a key of over 16 dotted
/// parts.
toml::table parse_toml(std::string_view text, const std::string& file);

/// Returns `table` as text, with all the comments of the document `replaced`. A comment stays above or beside
/// its key, or moves to the end if that key is gone. Throws `file_format` if a key or a value is not UTF-8.
std::string format_toml(const toml::table& table, std::string_view replaced);

}  // namespace tandem::engine
