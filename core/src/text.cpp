#include <tandem/core/detail/text.hpp>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/endian/conversion.hpp>
#include <boost/locale/utf.hpp>

#include <algorithm>
#include <iterator>

namespace tandem {
namespace {

using namespace std::string_view_literals;
using Utf8 = boost::locale::utf::utf_traits<char>;

constexpr std::string_view white_space = " \t\r\n\f\v";

/// `bytes` must start with a byte order mark. Each code unit that is not valid becomes one replacement
/// character.
template <class Unit>
std::string to_utf8(std::string_view bytes) {
  std::vector<Unit> units(bytes.size() / sizeof(Unit));
  bytes.copy(reinterpret_cast<char*>(units.data()), units.size() * sizeof(Unit));
  if (units.front() != 0xFEFF)
    std::ranges::for_each(units, [](Unit& unit) { boost::endian::endian_reverse_inplace(unit); });
  std::string text;
  for (auto at = units.begin() + 1; at != units.end();) {
    auto next = at;
    const auto character = boost::locale::utf::utf_traits<Unit>::decode(next, units.end());
    const bool is_valid = boost::locale::utf::is_valid_codepoint(character);
    Utf8::encode(is_valid ? character : 0xFFFD, std::back_inserter(text));
    at = is_valid ? next : at + 1;
  }
  return text;
}

}  // namespace

std::string_view byte_order_mark(std::string_view bytes) {
  for (const std::string_view mark :
       {"\xFF\xFE\0\0"sv, "\0\0\xFE\xFF"sv, "\xEF\xBB\xBF"sv, "\xFF\xFE"sv, "\xFE\xFF"sv}) {
    if (bytes.starts_with(mark)) return mark;
  }
  return {};
}

std::string decode_text(std::string_view bytes) {
  const std::size_t mark = byte_order_mark(bytes).size();
  if (mark == 2) return to_utf8<std::uint16_t>(bytes);
  return mark == 4 ? to_utf8<std::uint32_t>(bytes) : std::string(bytes.substr(mark));
}

bool is_utf8(std::string_view text) {
  for (const char *at = text.data(), *end = at + text.size(); at != end;) {
    if (!boost::locale::utf::is_valid_codepoint(Utf8::decode(at, end))) return false;
  }
  return true;
}

std::size_t character_start(std::string_view text, std::size_t position) {
  if (position >= text.size()) return text.size();
  for (int back = 0; back < 3 && position > 0 && Utf8::is_trail(text[position]); ++back) --position;
  return position;
}

std::string_view trim(std::string_view text) {
  const auto first = text.find_first_not_of(white_space);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(white_space) - first + 1);
}

std::string to_lower(std::string_view text) {
  return boost::to_lower_copy(std::string(text), std::locale::classic());
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line(text.begin(),
                              std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; }));
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
  return line;
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> words;
  for (std::size_t begin = text.find_first_not_of(separators); begin != std::string_view::npos;) {
    const std::size_t end = text.find_first_of(separators, begin);
    words.push_back(text.substr(begin, end - begin));
    begin = text.find_first_not_of(separators, end);
  }
  return words;
}

std::vector<std::string_view> split_words(std::string_view text) { return split(text, white_space); }

}  // namespace tandem
