#include <tandem/core/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include <tandem/core/bytes.hpp>
#include <tandem/core/detail/text.hpp>

namespace tandem {
namespace {

constexpr char excerpt_start = '\x02';
constexpr char excerpt_end = '\x03';

std::string without_marks(std::string text) {
  std::erase_if(text, [](char c) { return c == excerpt_start || c == excerpt_end; });
  return text;
}

}  // namespace

std::string excerpt(std::string_view contents) {
  return excerpt_start + without_marks(std::string(contents)) + excerpt_end;
}

std::string abridged(std::string_view message) {
  if (message.size() <= 16 * kib) return std::string(message);
  const std::size_t from = character_start(message, 12 * kib);
  const std::size_t to = character_start(message, message.size() - 3 * kib);
  // The last mark in the omitted part is kept, because it says whether the rest begins within an excerpt.
  const std::string_view middle = message.substr(from, to - from);
  const std::size_t mark =
      std::min(middle.find_last_of(std::string{excerpt_start, excerpt_end}), middle.size());
  return fmt::format("{} [{} left out] {}{}", message.substr(0, from), format_bytes(middle.size()),
                     middle.substr(mark, 1), message.substr(to));
}

Error::Error(ErrorCode code, std::string resource, const std::string& message)
    : std::runtime_error(without_marks(abridged(message))),
      code_(code),
      resource_(std::move(resource)),
      marked_(abridged(message)) {}

std::string Error::redacted() const {
  std::string text;
  bool is_in_excerpt = false;
  for (const char c : marked_) {
    if (c == excerpt_start || c == excerpt_end) {
      is_in_excerpt = c == excerpt_start;
      if (is_in_excerpt) text += "[...]";
    } else if (!is_in_excerpt) {
      text += c;
    }
  }
  return text;
}

std::string_view to_string(ErrorCode code) {
  // The names are in the order of the enumerators.
  constexpr std::array<std::string_view, static_cast<std::size_t>(ErrorCode::corrupt_spill) + 1> names = {
      "usage",       "invalid_argument", "closed",        "wrong_thread",      "no_driver",
      "no_device",   "unsupported",      "build_failed",  "argument_mismatch", "access_violation",
      "too_large",   "over_budget",      "out_of_memory", "device_lost",       "contents_lost",
      "driver",      "graphics",         "transport",     "file_missing",      "file_access",
      "file_format", "disk_full",        "corrupt_spill"};
  return names.at(static_cast<std::size_t>(code));
}

}  // namespace tandem
