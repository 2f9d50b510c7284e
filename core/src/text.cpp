#include <tandem/core/detail/text.hpp>

#include <unicode/ucnv.h>
#include <unicode/ustring.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <new>

#include <tandem/core/bytes.hpp>
#include <tandem/core/error.hpp>

namespace tandem {
namespace {
constexpr std::string_view white_space = " \t\r\n\f\v";

struct Encoding {
  const char* name = nullptr;
  std::int32_t mark_size = 0;
};

Encoding marked_encoding(std::string_view bytes) {
  const std::string start(bytes.substr(0, 5));
  Encoding encoding;
  UErrorCode status = U_ZERO_ERROR;
  encoding.name = ucnv_detectUnicodeSignature(start.data(), static_cast<std::int32_t>(start.size()),
                                              &encoding.mark_size, &status);
  return encoding;
}

}  // namespace

std::string_view byte_order_mark(std::string_view bytes) {
  return bytes.substr(0, marked_encoding(bytes).mark_size);
}

std::string decode_text(std::string_view bytes) {
  const Encoding encoding = marked_encoding(bytes);
  if (encoding.name == nullptr) return std::string(bytes);
  bytes.remove_prefix(encoding.mark_size);
  if (bytes.size() > 512 * mib) {
    throw Error(ErrorCode::file_format, {},
                "the limit for text with a byte order mark is 512 MiB. Save it as UTF-8 without one.");
  }
  // At worst each byte is invalid, and becomes a replacement character of three bytes.
  std::string text(3 * bytes.size(), '\0');
  UErrorCode status = U_ZERO_ERROR;
  text.resize(ucnv_convert("UTF-8", encoding.name, text.data(), static_cast<std::int32_t>(text.size()),
                           bytes.data(), static_cast<std::int32_t>(bytes.size()), &status));
  if (status == U_MEMORY_ALLOCATION_ERROR) throw std::bad_alloc();
  return text;
}

bool is_utf8(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  u_strFromUTF8(nullptr, 0, nullptr, text.data(), static_cast<std::int32_t>(text.size()), &status);
  return status != U_INVALID_CHAR_FOUND;
}

std::size_t character_start(std::string_view text, std::size_t position) {
  if (position >= text.size()) return text.size();
  for (int back = 0; back < 3 && position > 0 && U8_IS_TRAIL(text[position]); ++back) --position;
  return position;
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
