#include <tandem/core/text.hpp>

#include <algorithm>

namespace tandem {
namespace {
constexpr std::string_view white_space = " \t\r\n\f\v";
}

std::string_view trim(std::string_view text) {
  const auto first = text.find_first_not_of(white_space);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(white_space) - first + 1);
}

std::string to_lower(std::string_view text) {
  std::string result(text);
  for (char& c : result) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return result;
}

std::vector<std::string_view> split_words(std::string_view text) {
  std::vector<std::string_view> words;
  for (auto first = text.find_first_not_of(white_space); first != std::string_view::npos;) {
    const auto end = std::min(text.find_first_of(white_space, first), text.size());
    words.push_back(text.substr(first, end - first));
    first = text.find_first_not_of(white_space, end);
  }
  return words;
}

}  // namespace tandem
