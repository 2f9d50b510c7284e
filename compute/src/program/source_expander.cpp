#include "program/source_expander.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <charconv>

#include <tandem/core/files.hpp>
#include <tandem/core/text.hpp>

namespace tandem::detail {
namespace {

std::string line_mark(std::size_t line, std::string name) {
  std::ranges::replace_if(name, [](char c) { return c == '"' || c == '\\' || c == '\n'; }, '_');
  return fmt::format("#line {} \"{}\"\n", line, name);
}

bool ends_in_comment(std::string_view line, bool in_comment) {
  bool in_string = false;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const std::string_view pair = line.substr(i, 2);
    if (in_string) {
      in_string = line[i] != '"';
      if (line[i] == '\\') ++i;
    } else if (pair == (in_comment ? "*/" : "/*")) {
      in_comment = !in_comment;
      ++i;
    } else if (!in_comment) {
      if (pair == "//") break;
      in_string = line[i] == '"';
    }
  }
  return in_comment;
}

// What follows the '#' of a preprocessor line; empty for any other line.
std::string_view directive_of(std::string_view line) {
  line = trim(line);
  return line.starts_with('#') ? trim(line.substr(1)) : std::string_view();
}

std::string_view included_name(std::string_view directive) {
  if (!directive.starts_with("include")) return {};
  const std::string_view rest = trim(directive.substr(std::string_view("include").size()));
  const auto end = rest.find_first_of("\">", 1);
  if (end == std::string_view::npos || (rest[0] != '"' && rest[0] != '<')) return {};
  return rest.substr(1, end - 1);
}

// "file:line" for a line of expanded text, by the last mark before it; nothing if it comes before them all.
std::optional<std::string> origin_of_line(std::string_view expanded, std::size_t wanted) {
  constexpr std::string_view mark = "#line ";
  std::optional<std::string> origin;
  for (std::size_t number = 1; number < wanted && !expanded.empty(); ++number) {
    const std::string_view line = expanded.substr(0, expanded.find('\n'));
    expanded.remove_prefix(std::min(line.size() + 1, expanded.size()));
    const auto quote = line.find('"');
    std::size_t next = 0;
    if (!line.starts_with(mark) || quote == std::string_view::npos) continue;
    std::from_chars(line.data() + mark.size(), line.data() + quote, next);
    origin =
        fmt::format("{}:{}", line.substr(quote + 1, line.rfind('"') - quote - 1), next + wanted - number - 1);
  }
  return origin;
}

}  // namespace

std::string with_real_lines(std::string_view log, std::string_view expanded) {
  constexpr std::string_view whole_text = "<kernel>:";
  std::string result;
  for (auto at = log.find(whole_text); at != std::string_view::npos; at = log.find(whole_text)) {
    std::size_t line = 0;
    const auto end = static_cast<std::size_t>(
        std::from_chars(log.data() + at + whole_text.size(), log.data() + log.size(), line).ptr - log.data());
    result += log.substr(0, at);
    result += origin_of_line(expanded, line).value_or(std::string(log.substr(at, end - at)));
    log.remove_prefix(end);
  }
  return result.append(log);
}

std::string SourceExpander::expand(const ProgramOrigin& origin) {
  for (const auto& [name, value] : options_.defines) text_ += fmt::format("#define {} {}\n", name, value);
  if (const auto* source = std::get_if<SourceText>(&origin)) {
    append(*source);
    return std::move(text_);
  }
  const auto& path = std::get<std::filesystem::path>(origin);
  // A file in the working directory must not replace the program's own.
  std::optional<SourceText> source = load_embedded(path);
  if (!source) source = load_from_disk(path);
  if (!source) {
    // Editors replace a file by removing it first, so it is still worth watching.
    files_.push_back(path);
    throw file_error("read the kernel file", path, ENOENT);
  }
  append(*source);
  return std::move(text_);
}

std::optional<SourceText> SourceExpander::load_from_disk(const std::filesystem::path& path) {
  std::error_code absent;
  if (!std::filesystem::is_regular_file(path, absent)) return std::nullopt;
  const std::filesystem::path normal = path.lexically_normal();
  if (std::ranges::find(files_, normal) == files_.end()) files_.push_back(normal);
  return SourceText{normal.string(), read_text_file(path)};
}

std::optional<SourceText> SourceExpander::load_embedded(const std::filesystem::path& name) const {
  const std::string normal = name.lexically_normal().generic_string();
  const std::optional<std::string_view> text = find_embedded(options_.embedded, normal);
  if (!text) return std::nullopt;
  return SourceText{normal, std::string(text->substr(text->starts_with("\xEF\xBB\xBF") ? 3 : 0))};
}

std::optional<SourceText> SourceExpander::find_include(const std::filesystem::path& name,
                                                       const SourceText& includer) {
  const std::filesystem::path beside = std::filesystem::path(includer.name).parent_path() / name;
  // What an embedded file includes does not depend on the folder that the program happens to run in.
  const bool is_from_disk = std::ranges::find(files_, std::filesystem::path(includer.name)) != files_.end();
  std::optional<SourceText> found = is_from_disk ? load_from_disk(beside) : std::nullopt;
  for (const std::filesystem::path& folder : options_.include_paths) {
    if (!found && folder.is_absolute()) found = load_from_disk(folder / name);
  }
  if (!found) found = load_embedded(beside);
  if (!found) found = load_embedded(name);
  // A relative folder leads into the working directory, so the program's own files come before it.
  for (const std::filesystem::path& folder : options_.include_paths) {
    if (!found) found = load_embedded(folder / name);
  }
  for (const std::filesystem::path& folder : options_.include_paths) {
    if (!found) found = load_from_disk(folder / name);
  }
  return found;
}

void SourceExpander::append(const SourceText& source) {
  // A file that includes itself, by way of others, would be stopped there by its guard.
  if (!open_.insert(source.name).second) return;
  text_ += line_mark(1, source.name);
  bool in_comment = false;
  bool is_guarded = false;
  std::string_view rest = source.text;
  for (std::size_t number = 1; !rest.empty(); ++number) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    const std::string_view directive = in_comment ? std::string_view() : directive_of(line);
    in_comment = ends_in_comment(line, in_comment);

    // An include that is not found is left to the compiler: it may be under an #if that skips it.
    const std::string_view name = included_name(directive);
    if (const std::optional<SourceText> included = name.empty() ? std::nullopt : find_include(name, source)) {
      append(*included);
      text_ += line_mark(in_comment ? number : number + 1, source.name) + (in_comment ? "/*\n" : "");
    } else if (directive.starts_with("pragma once") && !std::exchange(is_guarded, true)) {
      text_ += fmt::format("#ifndef TANDEM_ONCE_{0:X}\n#define TANDEM_ONCE_{0:X}\n",
                           std::hash<std::string>()(source.name));
      text_ += line_mark(number + 1, source.name);
    } else {
      text_.append(line).push_back('\n');
      // The marks around an include in a skipped branch are skipped too, so the count is set right after one.
      const bool ends_branch = directive.starts_with("endif") || directive.starts_with("el");
      if (ends_branch && !in_comment && !trim(line).ends_with('\\'))
        text_ += line_mark(number + 1, source.name);
    }
  }
  if (is_guarded) text_ += "#endif\n";
  open_.erase(source.name);
}

}  // namespace tandem::detail
