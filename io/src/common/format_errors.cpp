#include "common/format_errors.hpp"

#include <fmt/format.h>

namespace tandem::io {

Error format_error(const std::filesystem::path& path, std::string_view sentences) {
  return {ErrorCode::file_format, path.string(), fmt::format("'{}' {}", path.string(), sentences)};
}

Error cut_file(const std::filesystem::path& path, std::string_view evidence) {
  return format_error(path, fmt::format("is cut short: {}. Copy or download it again.", evidence));
}

Error damaged_file(const std::filesystem::path& path, std::string_view evidence) {
  return format_error(path, fmt::format("is damaged: {}. Mend it, or export it again.", evidence));
}

Error over_limit(const std::filesystem::path& path, std::string_view excess) {
  return format_error(path, fmt::format("has {}, which is Tandem's limit. Export it within that.", excess));
}

}  // namespace tandem::io
