#include <tandem/io/detail/parts.hpp>

#include <algorithm>
#include <map>

#include <tandem/core/detail/make_error.hpp>
#include <tandem/io/detail/text.hpp>

namespace tandem::io {

PartChoice choose_part(const std::filesystem::path& path, std::vector<std::string> names,
                       std::string_view wanted, std::size_t preferred) {
  PartChoice choice{.index = preferred};
  if (!wanted.empty()) {
    auto found = std::ranges::find(names, wanted);
    if (found == names.end()) found = std::ranges::find(names, fmt::format("/{}", wanted));
    if (found == names.end()) {
      throw make_error(ErrorCode::usage, "--part", "'{}' has no part '{}'. Give --part one of {}.",
                       path.string(), wanted, list_of_parts(names));
    }
    choice.index = static_cast<std::size_t>(found - names.begin());
  } else if (names.size() > 1) {
    choice.note = fmt::format("The file has {} parts: {}. This is '{}', and --part chooses another.",
                              names.size(), list_of_parts(names), short_excerpt(names[preferred]));
  }
  choice.names = std::move(names);
  return choice;
}

std::vector<std::string> distinct_names(std::vector<std::string> names) {
  std::map<std::string, int> uses;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (names[i].empty()) names[i] = std::to_string(i);
    if (const int use = ++uses[names[i]]; use > 1) names[i] += fmt::format(" ({})", use);
  }
  return names;
}

std::string list_of_parts(std::span<const std::string> names) {
  constexpr std::size_t most_listed = 20;
  std::string list;
  for (const std::string& name : names.first(std::min(names.size(), most_listed)))
    list += fmt::format("{}'{}'", list.empty() ? "" : ", ", short_excerpt(name));
  return names.size() > most_listed ? fmt::format("{} and {} more", list, names.size() - most_listed) : list;
}

}  // namespace tandem::io
