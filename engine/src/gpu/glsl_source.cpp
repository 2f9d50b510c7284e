#include "gpu/glsl_source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cerrno>

#include <tandem/core/detail/files.hpp>
#include <tandem/core/detail/text.hpp>

#include "gpu/toolkit.hpp"

namespace tandem::engine {
namespace {

constexpr std::string_view engine_folder = "tandem/";

/// Reads a shader and its includes. Of the engine's own files, a program can include those in
/// `engine_folder`.
struct GlslLoader {
  SourceFile load(const std::filesystem::path& path, bool is_on_disk) const {
    std::string name = path.generic_string();
    if (is_on_disk) {
      if (std::ranges::find(*read, path) == read->end()) read->push_back(path);
      return {.name = std::move(name), .text = read_text_file(path, 64 * mib), .is_on_disk = true};
    }
    std::optional<std::string_view> text = find_embedded(embedded, name);
    if (!text && name.starts_with(engine_folder)) text = find_embedded(shader_files(), name);
    if (!text) throw file_error("read", path, ENOENT);
    return {.name = std::move(name), .text = decode_text(*text)};
  }

  SourceFile operator()(const SourceFile& includer, std::string_view name) const {
    const std::filesystem::path beside =
        (std::filesystem::path(includer.name).parent_path() / name).lexically_normal();
    // The engine's public files include its private ones.
    if (!includer.is_on_disk && !name.starts_with(engine_folder) && !find_embedded(embedded, includer.name))
      return GlslLoader{shader_files(), read}.load(beside, false);
    std::error_code absent;
    const bool is_only_embedded =
        includer.is_on_disk && !std::filesystem::exists(beside, absent) && find_embedded(embedded, name);
    return name.starts_with(engine_folder) || is_only_embedded ? load(name, false)
                                                               : load(beside, includer.is_on_disk);
  }

  std::span<const EmbeddedFile> embedded;
  std::vector<std::filesystem::path>* read;
};

bool has_identifier(std::string_view code, std::string_view name) {
  const auto is_in_identifier = [&](std::size_t at) {
    return at < code.size() && (std::isalnum(static_cast<unsigned char>(code[at])) != 0 || code[at] == '_');
  };
  for (std::size_t at = code.find(name); at != std::string_view::npos; at = code.find(name, at + 1)) {
    if ((at == 0 || !is_in_identifier(at - 1)) && !is_in_identifier(at + name.size())) return true;
  }
  return false;
}

}  // namespace

GlslSource::GlslSource(const GlslFile& file, std::string_view preamble,
                       std::vector<std::filesystem::path>& read)
    : name_(file.path.generic_string()),
      preamble_(preamble),
      expander_(GlslLoader{file.embedded, &read}, IncludeExpander::Once::all_files),
      lines_(expander_.expand(GlslLoader{file.embedded, &read}.load(file.path, file.on_disk))) {}

bool GlslSource::mentions(std::string_view macro) const {
  return std::ranges::any_of(
      lines_, [&](const SourceLine& line) { return line.file == name_ && has_identifier(line.code, macro); });
}

std::string GlslSource::code() const {
  std::string text;
  for (const SourceLine& line : lines_) text.append(line.code).push_back('\n');
  return text;
}

gl::ShaderSource GlslSource::stage(std::string_view stage) const {
  std::string_view version = "version 450 core";
  std::string body;
  for (const SourceLine& line : lines_) {
    // The version must come first. Its line stays, so that the others keep their numbers.
    const bool is_version = line.directive.starts_with("version");
    if (is_version) version = line.directive;
    body.append(!is_version ? line.text : line.continues ? "/*" : "").push_back('\n');
  }
  return {name_, fmt::format("#{}\n#define {} 1\n{}{}", version, stage, preamble_, body)};
}

std::string GlslSource::with_real_lines(std::string_view log) const {
  const auto first = static_cast<std::size_t>(3 + std::ranges::count(preamble_, '\n'));
  const std::string prefix = name_ + ':';
  std::string result;
  while (!log.empty()) {
    std::string_view entry = log.substr(0, std::min(log.find('\n'), log.size() - 1) + 1);
    log.remove_prefix(entry.size());
    const std::size_t end =
        entry.starts_with(prefix) ? entry.find(':', prefix.size()) : std::string_view::npos;
    const auto number = parse_number<std::size_t>(
        end != std::string_view::npos ? entry.substr(prefix.size(), end - prefix.size()) : "");
    if (number && *number >= first && *number - first < lines_.size()) {
      const SourceLine& line = lines_[*number - first];
      result += fmt::format("{}:{}", line.file, line.number);
      entry.remove_prefix(end);
    }
    result += entry;
  }
  return result;
}

}  // namespace tandem::engine
