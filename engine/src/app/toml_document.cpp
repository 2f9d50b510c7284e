#include "app/toml_document.hpp"

#include <algorithm>
#include <map>
#include <sstream>
#include <vector>

#include <tandem/core/detail/make_error.hpp>
#include <tandem/core/detail/text.hpp>

namespace tandem::engine {
namespace {

using KeyPath = std::vector<std::string>;

struct Comment {
  std::size_t line = 0;
  std::string_view text;
};

/// Returns the position just after the TOML string that begins at `start`.
std::size_t string_end(std::string_view text, std::size_t start) {
  const char quote = text[start];
  const std::string closing(text.substr(start, 3) == std::string(3, quote) ? 3 : 1, quote);
  std::size_t at = start + closing.size();
  while (at < text.size() && !text.substr(at).starts_with(closing))
    at += quote == '"' && text[at] == '\\' ? 2 : 1;
  return std::min(text.find_first_not_of(quote, at), text.size());
}

/// Finds the comments by scanning the text, because no TOML library keeps all of them. It also refuses a key
/// with so many dotted parts that toml++ would overflow its stack.
std::vector<Comment> find_comments(std::string_view text, const std::string& file) {
  std::vector<Comment> comments;
  std::size_t line = 1;
  int dots = 0;
  for (std::size_t at = 0, end = 0; at < text.size(); at = end) {
    const char first = text[at];
    end = first == '"' || first == '\'' ? string_end(text, at) : first == '#' ? text.find('\n', at) : at + 1;
    const std::string_view token = text.substr(at, end - at);
    if (first == '#') comments.push_back({line, token});
    line += static_cast<std::size_t>(std::ranges::count(token, '\n'));
    dots = first == '\n' || first == '=' || first == ',' ? 0 : dots + (first == '.' ? 1 : 0);
    if (dots == 16) {
      throw make_error(ErrorCode::usage, file, "{}:{}: a key has at most 16 dotted parts.", file, line);
    }
  }
  return comments;
}

/// Records the path of each key in `table` under its line number. If a line has several keys, the innermost
/// is kept.
void find_keys(const toml::table& table, const KeyPath& path, std::map<std::size_t, KeyPath>& keys) {
  for (const auto& [key, node] : table) {
    KeyPath inner = path;
    inner.emplace_back(key.str());
    keys[node.source().begin.line] = inner;
    if (node.is_table()) find_keys(*node.as_table(), inner, keys);
  }
}

std::size_t line_of(const toml::table& root, const KeyPath& path, std::size_t if_absent) {
  toml::node_view<const toml::node> node(&root);
  for (const std::string& key : path) node = node[key];
  return node ? node.node()->source().begin.line : if_absent;
}

// toml++ would convert bytes that are not UTF-8 into characters, and so save a different name.
void require_utf8(const toml::table& table) {
  const auto require = [](std::string_view text) {
    if (is_utf8(text)) return;
    throw make_error(ErrorCode::file_format, text,
                     "cannot save the settings: '{}' is not UTF-8, which TOML requires. Rename it.", text);
  };
  for (const auto& [key, node] : table) {
    require(key.str());
    require(node.value_or(std::string_view()));
    if (node.is_table()) require_utf8(*node.as_table());
  }
}

}  // namespace

toml::table parse_toml(std::string_view text, const std::string& file) {
  find_comments(text, file);
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    throw make_error(ErrorCode::usage, file,
                     "{}:{}: this is not TOML ({}). Mend the line, or remove the file.", file,
                     error.source().begin.line, excerpt(error.description()));
  }
}

std::string format_toml(const toml::table& table, std::string_view replaced) {
  require_utf8(table);
  std::stringstream plain;
  plain << toml::toml_formatter(table, toml::format_flags::allow_unicode_strings);
  const toml::table written = toml::parse(plain.str());
  std::map<std::size_t, KeyPath> old_keys;
  find_keys(toml::parse(replaced), {}, old_keys);

  constexpr std::size_t at_end = 0;
  std::map<std::size_t, std::string> above;
  std::map<std::size_t, std::string> beside;
  for (const Comment& comment : find_comments(replaced, "")) {
    const auto key = old_keys.lower_bound(comment.line);
    std::size_t line = key != old_keys.end() ? line_of(written, key->second, at_end) : at_end;
    if (key == old_keys.begin() && (old_keys.empty() || key->first != comment.line)) line = 1;
    if (line != at_end && key != old_keys.end() && key->first == comment.line && !beside.contains(line)) {
      beside[line] = fmt::format("  {}", comment.text);
    } else {
      above[line] += fmt::format("{}\n", comment.text);
    }
  }
  std::string text;
  std::size_t number = 1;
  for (std::string line; std::getline(plain, line); ++number)
    text += above[number] + line + beside[number] + '\n';
  return text + above[at_end];
}

}  // namespace tandem::engine
