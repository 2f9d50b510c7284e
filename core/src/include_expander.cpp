#include <tandem/core/detail/include_expander.hpp>

#include <algorithm>
#include <span>
#include <utility>

#include <tandem/core/bytes.hpp>
#include <tandem/core/detail/make_error.hpp>
#include <tandem/core/detail/text.hpp>

namespace tandem {
namespace {

constexpr std::size_t most_source_lines = 1'000'000;

Error too_much_source(std::string_view file) {
  return make_error(ErrorCode::build_failed, file,
                    "cannot build '{}': it passes the limit of 1,000,000 lines, 64 MiB, or 200 levels of "
                    "#include or #if. Guard each header, and include it outside any #if.",
                    file);
}

enum class Comment { none, line, block };

/// Replaces the comments of one line with spaces, and returns the kind of comment that continues onto the
/// next line.
Comment blank_comments(std::span<char> line, Comment comment) {
  const std::string_view text(line.data(), line.size());
  const bool is_joined = text.ends_with('\\');
  char quote = '\0';
  for (std::size_t i = 0; i < line.size(); ++i) {
    const std::string_view pair = text.substr(i, 2);
    if (quote != '\0') {
      if (line[i] == quote) quote = '\0';
      if (line[i] == '\\') ++i;
    } else if (comment == Comment::none ? pair == "/*" || pair == "//"
                                        : comment == Comment::block && pair == "*/") {
      comment = pair == "/*" ? Comment::block : pair == "//" ? Comment::line : Comment::none;
      line[i++] = ' ';
      line[i] = ' ';
    } else if (comment != Comment::none) {
      line[i] = ' ';
    } else if (line[i] == '"' || line[i] == '\'') {
      quote = line[i];
    }
  }
  return comment == Comment::line && !is_joined ? Comment::none : comment;
}

/// Returns the first two words of a directive, such as "define" and a macro's name. "if !defined(A)" counts
/// as "ifndef A".
std::pair<std::string_view, std::string_view> words_of(std::string_view directive) {
  const std::vector<std::string_view> words = split(directive, " \t()!");
  if (words.size() == 3 && words[0] == "if" && words[1] == "defined" &&
      std::ranges::count(directive, '!') == 1)
    return {"ifndef", words[2]};
  return {words.empty() ? "" : words[0], words.size() < 2 ? "" : words[1]};
}

/// Returns the macro of an include guard that encloses all of `code`, whose lines are `lines`. It is empty if
/// there is none.
std::string_view find_guard(std::string_view code, const std::vector<SourceLine>& lines) {
  std::vector<std::string_view> directives;
  for (const SourceLine& line : lines) {
    if (!line.directive.empty()) directives.push_back(line.directive);
  }
  if (directives.size() < 3 || !trim(code).starts_with('#') || !trim(code).ends_with("endif")) return {};
  const auto [test, macro] = words_of(directives[0]);
  if (test != "ifndef" || words_of(directives[1]) != std::pair(std::string_view("define"), macro)) return {};
  int depth = 0;
  for (const std::string_view directive : std::span(directives).first(directives.size() - 1)) {
    depth += directive.starts_with("if") ? 1 : directive.starts_with("endif") ? -1 : 0;
    if (depth == 0 || (depth == 1 && directive.starts_with("el"))) return {};
  }
  return macro;
}

}  // namespace

std::vector<SourceLine> IncludeExpander::expand(SourceFile main) {
  defined_.assign(1, {});
  bytes_ = 0;
  append(scan(std::move(main)), 0);
  return std::exchange(lines_, {});
}

IncludeExpander::ScannedFile& IncludeExpander::scan(SourceFile source) {
  const auto [place, is_new] = files_.try_emplace({source.name, source.is_on_disk});
  ScannedFile& file = place->second;
  if (!is_new) return file;
  file.source = std::move(source);
  file.code = file.source.text;
  bool needs_guard = once_ == Once::all_files;
  Comment comment = Comment::none;
  for (std::size_t start = 0, end = 0; start < file.code.size(); start = end + 1) {
    if (file.lines.size() == most_source_lines) throw too_much_source(file.source.name);
    end = std::min(file.code.find('\n', start), file.code.size());
    const std::string_view text = std::string_view(file.source.text).substr(start, end - start);
    comment = blank_comments(std::span(file.code).subspan(start, text.size()), comment);
    const std::string_view code = trim(std::string_view(file.code).substr(start, text.size()));
    const bool is_joined = !file.lines.empty() && trim(file.lines.back().text).ends_with('\\');
    file.lines.push_back({.text = text,
                          .code = code,
                          .directive = code.starts_with('#') && !is_joined ? trim(code.substr(1)) : "",
                          .file = file.source.name,
                          .number = file.lines.size() + 1,
                          .continues = comment != Comment::none || trim(text).ends_with('\\')});
    needs_guard = needs_guard || file.lines.back().directive == "pragma once";
  }
  file.guard = needs_guard ? fmt::format("TANDEM_ONCE_{}", files_.size()) : find_guard(file.code, file.lines);
  if (needs_guard) file.added_guard = {"#ifndef " + file.guard, "#define " + file.guard};
  return file;
}

IncludeExpander::ScannedFile* IncludeExpander::included_by(ScannedFile& file, std::string_view directive) {
  const std::size_t open = directive.find_first_of("\"<");
  if (!directive.starts_with("include") || open == std::string_view::npos) return nullptr;
  const std::string_view name =
      directive.substr(open + 1, directive.find_first_of("\">", open + 1) - open - 1);
  const auto [place, is_new] = file.includes.try_emplace(name);
  if (std::optional<SourceFile> found = is_new ? find_(file.source, name) : std::nullopt)
    place->second = &scan(std::move(*found));
  return place->second;
}

void IncludeExpander::append(ScannedFile& file, int depth) {
  // A file that includes itself through other files is skipped, as its guard would make the compiler do.
  if (file.is_open || std::ranges::any_of(defined_, [&](const auto& in) { return in.contains(file.guard); }))
    return;
  if (depth == 200) throw too_much_source(lines_.front().file);
  file.is_open = true;
  if (!file.guard.empty()) defined_.back().insert(file.guard);
  for (const std::string& text : file.added_guard)
    emit({.text = text, .file = file.source.name, .number = 1});

  // The guard's own #ifndef does not count as a branch, because its contents are compiled either here or in
  // an earlier copy.
  const std::size_t outer_branches = defined_.size();
  bool is_before_guard = !file.guard.empty() && file.added_guard.empty();
  bool starts_in_comment = false;
  for (const SourceLine& line : file.lines) {
    ScannedFile* const included = included_by(file, line.directive);
    if (included != nullptr || line.directive == "pragma once") {
      emit({.text = starts_in_comment ? "*/" : "", .file = line.file, .number = line.number});
      if (included != nullptr) append(*included, depth + 1);
      if (line.continues) emit({.text = "/*", .file = line.file, .number = line.number, .continues = true});
    } else {
      emit(line);
    }
    starts_in_comment = line.continues;

    const auto [word, macro] = words_of(line.directive);
    if (word.starts_with("if") && !std::exchange(is_before_guard, false)) defined_.emplace_back();
    if (word.starts_with("el") && defined_.size() > outer_branches) defined_.back().clear();
    if (word.starts_with("endif") && defined_.size() > outer_branches) defined_.pop_back();
    if (word == "define" && !macro.empty()) defined_.back().insert(macro);
    if (word == "undef") std::ranges::for_each(defined_, [name = macro](auto& in) { in.erase(name); });
    if (defined_.size() > 200) throw too_much_source(lines_.front().file);
  }
  if (!file.added_guard.empty())
    emit({.text = "#endif", .directive = "endif", .file = file.source.name, .number = 1});
  file.is_open = false;
}

void IncludeExpander::emit(const SourceLine& line) {
  lines_.push_back(line);
  bytes_ += line.text.size();
  if (lines_.size() > most_source_lines || bytes_ > 64 * mib) throw too_much_source(lines_.front().file);
}

}  // namespace tandem
