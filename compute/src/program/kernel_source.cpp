#include "program/kernel_source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>

#include <tandem/core/detail/files.hpp>
#include <tandem/core/detail/text.hpp>

namespace tandem::detail {
namespace {

std::string line_mark(std::size_t line, std::string name) {
  std::ranges::replace_if(name, [](char c) { return c == '"' || c == '\\' || c == '\n'; }, '_');
  return fmt::format("#line {} \"{}\"\n", line, name);
}

// Returns "file:line" for a line of the expanded text, from the last #line directive before it, or nothing if
// there is none.
std::optional<std::string> origin_of_line(std::string_view expanded, std::size_t wanted) {
  constexpr std::string_view mark = "#line ";
  std::optional<std::string> origin;
  for (std::size_t number = 1; number < wanted && !expanded.empty(); ++number) {
    const std::string_view line = take_line(expanded);
    const auto quote = line.find('"');
    if (!line.starts_with(mark) || quote == std::string_view::npos) continue;
    const auto next =
        parse_number<std::size_t>(trim(line.substr(mark.size(), quote - mark.size()))).value_or(0);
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
    const std::size_t digits = at + whole_text.size();
    const std::size_t end = std::min(log.find_first_not_of("0123456789", digits), log.size());
    const auto line = parse_number<std::size_t>(log.substr(digits, end - digits)).value_or(0);
    result += log.substr(0, at);
    result += origin_of_line(expanded, line).value_or(std::string(log.substr(at, end - at)));
    log.remove_prefix(end);
  }
  return result.append(log);
}

std::string KernelSource::expand(const ProgramOrigin& origin) {
  std::string text;
  for (const auto& [name, value] : options_.defines) text += fmt::format("#define {} {}\n", name, value);
  IncludeExpander expander(
      [this](const SourceFile& from, std::string_view name) { return find_include(from, name); },
      IncludeExpander::Once::guarded_files);
  SourceLine last;
  for (const SourceLine& line : expander.expand(load_main(origin))) {
    // The preprocessor ignores #line directives in a branch that it skips, so a new one follows each branch.
    const bool is_after_branch = last.directive.starts_with("endif") || last.directive.starts_with("el");
    if (!last.continues && (is_after_branch || line.file != last.file || line.number != last.number + 1))
      text += line_mark(line.number, std::string(line.file));
    text.append(line.text).push_back('\n');
    last = line;
  }
  return text;
}

SourceFile KernelSource::load_main(const ProgramOrigin& origin) {
  if (const auto* source = std::get_if<SourceText>(&origin)) return {source->name, source->text};
  const auto& path = std::get<std::filesystem::path>(origin);
  // A file in the working directory must not replace the program's own.
  std::optional<SourceFile> source = load_embedded(path);
  if (!source) source = load_from_disk(path);
  if (!source) {
    // Editors replace a file by removing it first, so it is still worth watching.
    files_.push_back(path);
    throw file_error("read the kernel file", path, ENOENT);
  }
  return std::move(*source);
}

std::optional<SourceFile> KernelSource::load_from_disk(const std::filesystem::path& path) {
  std::error_code absent;
  if (!std::filesystem::is_regular_file(path, absent)) return std::nullopt;
  const std::filesystem::path normal = path.lexically_normal();
  if (std::ranges::find(files_, normal) == files_.end()) files_.push_back(normal);
  return SourceFile{
      .name = normal.generic_string(), .text = read_text_file(path, 64 * mib), .is_on_disk = true};
}

std::optional<SourceFile> KernelSource::load_embedded(const std::filesystem::path& name) const {
  const std::string normal = name.lexically_normal().generic_string();
  const std::optional<std::string_view> text = find_embedded(options_.embedded, normal);
  if (!text) return std::nullopt;
  return SourceFile{.name = normal, .text = decode_text(*text)};
}

std::optional<SourceFile> KernelSource::find_include(const SourceFile& includer,
                                                     const std::filesystem::path& name) {
  const std::filesystem::path beside = std::filesystem::path(includer.name).parent_path() / name;
  // What an embedded file includes does not depend on the folder that the program happens to run in.
  std::optional<SourceFile> found = includer.is_on_disk ? load_from_disk(beside) : std::nullopt;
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

}  // namespace tandem::detail
